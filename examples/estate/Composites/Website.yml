# yaml-language-server: $schema=../../../module/Schemas/composite.schema.json

description: A folder with the shared files and a home page, and nothing else.

parameters:
  Folder:
    description: The site's folder under srv.
  Title:
    defaultValue: Welcome

resources:
  - name: Root
    type: Builtin/Directory
    properties:
      Path: $Machine/srv/<composite=Folder>
      Source: files/site
      Purge: true

  - name: Home page
    type: Builtin/File
    dependsOn: Builtin/Directory/Root
    properties:
      Path: $Machine/srv/<composite=Folder>/index.html
      Content: $(template 'files/index.html.j2' @{ Title = '<composite=Title>' })
