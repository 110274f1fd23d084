# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  - name: Data
    type: Scratch/Folder
    properties:
      Path: $Machine/srv/data
      Ensure: Present

  - name: Connections
    type: Scratch/Setting
    notify: Scratch/Service/Database server
    properties:
      Path: $Machine/etc/database.conf
      Name: max_connections
      Value: $(mul (variables 'Cores') 25)

  - name: Database server
    type: Scratch/Service
    dependsOn: Scratch/Folder/Data
    preCondition: not (variables 'Maintenance')
    postCondition: not (result().RebootRequired)
    properties:
      Path: $Machine/run/database.log
      Arguments: --connections $((using 'Scratch/Setting/Connections').Value)
