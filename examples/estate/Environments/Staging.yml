# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

parameters:
  LogLevel:
    defaultValue: debug
