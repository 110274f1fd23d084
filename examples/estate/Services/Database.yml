# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  - name: Database server
    type: Builtin/Command
    refreshOnly: true
    dependsOn: Builtin/Directory/Data
    preCondition: not (variables 'Maintenance')
    postCondition: not (result().RebootRequired)
    properties:
      Directory: $Machine
      Run: cat etc/database.conf >> database.log
