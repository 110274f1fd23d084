# yaml-language-server: $schema=../../module/Schemas/policy.schema.json

PolicyVersion: 1
Default: Deny

# A file belongs to the first layer that matches it.
Layers:
  # The web team edits its role. It may use these types and files, on this machine, and no code.
  - Name: web-team
    Paths: [Roles/Web]
    Capabilities:
      Resources: [Builtin/Directory, Builtin/File, Builtin/Line]
      Files: [files/*]
      Engines: [Direct]
      Targets: [Local]
      Notify: true

  - Name: platform
    Paths: ['*']
    Capabilities:
      Resources: ['*']
      Files: ['*']
      Engines: ['*']
      Targets: ['*']
      Notify: true
      DatumScriptBlocks: true

Settings:
  AllowExecutionScripts: [false]
