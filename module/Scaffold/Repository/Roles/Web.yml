# yaml-language-server: $schema=../.schemas/layer.schema.json

variables:
  Port: 443

resources:
  - name: Pages
    type: Builtin/Directory
    properties:
      Path: out/$(nodeName)/pages
      Source: files/pages

  - name: Site
    type: Builtin/File
    dependsOn: Builtin/Directory/Root
    notify: Builtin/Command/Reload
    properties:
      Path: out/$(nodeName)/site.conf
      Content: $(template 'files/site.conf.j2')

  # Runs only when the site has changed.
  - name: Reload
    type: Builtin/Command
    refreshOnly: true
    properties:
      Directory: out/$(nodeName)
      Run: echo reloaded >> reload.log

  - name: Domain
    type: Starter/JsonValue # a resource of this repository's own, in Modules/Starter
    dependsOn: Builtin/Directory/Root
    properties:
      Path: out/$(nodeName)/app.json
      Key: domain
      Value: $Domain
