# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  - name: Data
    type: Builtin/Directory
    properties:
      Path: $Machine/srv/data

  - name: Connections
    type: Builtin/File
    dependsOn: Builtin/Directory/Settings
    notify: [Builtin/File/Pool, Builtin/Command/Database server]
    properties:
      Path: $Machine/etc/database.conf
      Content: |
        max_connections = $(mul (variables 'Cores') 25)

  # A resource may read the state of one that notifies it.
  - name: Pool
    type: Builtin/File
    properties:
      Path: $Machine/etc/pool.conf
      Content: |
        include $((using 'Builtin/File/Connections').Path)
