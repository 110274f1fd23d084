- name: Debug
  type: Os/Service
  properties: {State: running}
- name: site
  type: web/site
  dependsOn: [Os/Folder/Root, Os/Time/Clock]
  properties:
    Limits: {Rate: 5, Idle: 60}
    Bindings:
      - {Protocol: HTTPS, Port: 443, Host: any}
      - {Protocol: ftp, Port: 21}
      - {Protocol: http, Port: 80}
- name: Clock
  type: Os/Time
  properties: {Zone: UTC}
