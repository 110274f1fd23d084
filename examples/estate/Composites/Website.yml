# yaml-language-server: $schema=../../../module/Schemas/composite.schema.json

description: A folder with a home page in it.

parameters:
  Folder:
    description: The site's folder under srv.
  Title:
    defaultValue: Welcome

resources:
  - name: Root
    type: Scratch/Folder
    properties:
      Path: $Machine/srv/<composite=Folder>
      Ensure: Present

  - name: Home page
    type: Scratch/TextFile
    dependsOn: Scratch/Folder/Root
    properties:
      Path: $Machine/srv/<composite=Folder>/index.txt
      Content: <composite=Title> at $Fqdn
