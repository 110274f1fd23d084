# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

# A command is code, so it is kept out of the web team's role.
resources:
  # Stands in for a restart: it runs only when a resource that notifies it had to be changed.
  - name: Web server
    type: Builtin/Command
    refreshOnly: true
    preCondition: not (variables 'Maintenance')
    properties:
      Directory: $Machine
      Run: cat etc/web.conf >> web.log
