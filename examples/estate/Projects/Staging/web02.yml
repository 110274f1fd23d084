# yaml-language-server: $schema=../../../../module/Schemas/layer.schema.json

Role: Web

resources:
  - name: Port
    properties:
      Line: port = 8443
