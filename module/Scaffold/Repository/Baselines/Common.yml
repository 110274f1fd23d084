# yaml-language-server: $schema=../.schemas/layer.schema.json

# What holds for every node, unless a higher layer says otherwise.
variables:
  LogLevel: warning

resources:
  - name: Root
    type: Builtin/Directory # <module>/<resource>; those of Builtin need nothing installed
    properties:
      Path: out/$(nodeName)

  - name: Logging
    type: Builtin/File
    dependsOn: Builtin/Directory/Root
    properties:
      Path: out/$(nodeName)/logging.conf
      Content: level=$LogLevel
