variables:
  Ports: [9100, 9101]
resources:
  - {name: exporter, type: Os/Service, properties: {Port: 9100}}
  - {name: job2, type: Os/Job, properties: {Hour: 0}}
