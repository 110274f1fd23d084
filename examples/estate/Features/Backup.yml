# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  # Skipped for as long as there is no data folder to back up.
  - name: Nightly backup
    type: Builtin/File
    dependsOn: [Builtin/Directory/Data, Builtin/Directory/Settings]
    preCondition: equals (reference 'Data').Ensure 'Present'
    properties:
      Path: $Machine/etc/backup.cron
      Content: |
        30 2 * * * backup /srv/data
