# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

variables:
  Network:
    Dns: [198.51.100.53]
