# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

resources:
  # With no Content, the file only has to exist.
  - name: Web settings
    type: Builtin/File
    dependsOn: Builtin/Directory/Settings
    properties:
      Path: $Machine/etc/web.conf

  # One line of it. The others are left alone.
  - name: Port
    type: Builtin/Line
    dependsOn: Builtin/File/Web settings
    notify: Builtin/Command/Web server
    properties:
      Path: $Machine/etc/web.conf
      Match: '^port\b'
      Line: port = 443

  # Becomes the resources Shop::Root and Shop::Home page.
  - name: Shop
    type: Composite/Website
    notify: Builtin/Command/Web server
    properties:
      Folder: shop
      Title: The shop
