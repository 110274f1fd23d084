# yaml-language-server: $schema=../../../../module/Schemas/layer.schema.json

Role: Web
