conditions: {Default: true}
variables:
  Proxy: proxy.example.test
  Quota: {Disk: 1, Mail: 5}
  Groups: [guests, all]
resources:
  - {name: audit, type: A/B, properties: {N: 2}}
  - {name: own, type: A/C, properties: {N: 3}}
