Roles: [Web, Cache]
Place: {City: OSLO}
variables:
  Path: [/opt/shop, /usr/bin]
  Frozen: {Args: [--fast, --quiet]}
  Packages:
    - {Name: nginx, Version: 2, Pinned: true}
    - {Name: --telnet, Version: 1}
resources:
  - name: SITE
    properties:
      Bindings:
        - {Protocol: https, Port: '443', Host: shop}
        - {Protocol: --ftp, Port: 0}
      Limits: {--Rate: , Body: 20}
  - name: --Debug
