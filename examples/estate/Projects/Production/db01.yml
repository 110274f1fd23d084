# yaml-language-server: $schema=../../../../module/Schemas/layer.schema.json

Role: Database
Backup: true

variables:
  Cores: 8
