# yaml-language-server: $schema=../../../module/Schemas/layer.schema.json

parameters:
  LogLevel:
    defaultValue: warning

variables:
  # Handlers run at compile time, once for each node.
  Machine: '[x={ $Node.Project }=]'
  Fqdn: '[x="$($Node.Project).$($Node.ProjectPresence.ToLower()).example.test"=]'
  Maintenance: false
  Network:
    Dns: [192.0.2.53]

resources:
  - name: Resolver
    type: Scratch/Setting
    properties:
      Path: $Machine/etc/network.conf
      Name: dns
      Value: $((variables 'Network').Dns)

  - name: Log level
    type: Scratch/Setting
    properties:
      Path: $Machine/etc/logging.conf
      Name: level
      Value: <params=LogLevel>

  - name: No telnet
    type: Scratch/TextFile
    properties:
      Path: $Machine/etc/telnet.conf
      Ensure: Absent
