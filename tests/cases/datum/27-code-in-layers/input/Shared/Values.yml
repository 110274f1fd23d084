Resources:
  - {name: motd, type: Os/File, properties: {Text: hello}}
  - {name: exporter, type: Os/Service, properties: {Port: 1}}
