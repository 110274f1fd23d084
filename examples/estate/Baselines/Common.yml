# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

parameters:
  LogLevel:
    defaultValue: warning

variables:
  # Handlers run at compile time, once for each node. This folder stands in for its disk.
  Machine: '[x="scratch/$($Node.Project)"=]'
  Fqdn: '[x="$($Node.Project).$($Node.ProjectPresence.ToLower()).example.test"=]'
  Maintenance: false
  Network:
    Dns: [192.0.2.53]

resources:
  - name: Settings
    type: Builtin/Directory
    properties:
      Path: $Machine/etc

  - name: Resolver
    type: Builtin/File
    dependsOn: Builtin/Directory/Settings
    properties:
      Path: $Machine/etc/network.conf
      Content: dns = $((variables 'Network').Dns)

  - name: Log level
    type: Builtin/File
    dependsOn: Builtin/Directory/Settings
    properties:
      Path: $Machine/etc/log-level
      Content: <params=LogLevel>

  - name: No telnet
    type: Builtin/File
    properties:
      Path: $Machine/etc/telnet.conf
      Ensure: Absent
