Resources:
  - {name: motd, type: Os/File, properties: {Text: hello}}
  - {name: exporter, type: Os/Old, properties: {Port: 1}}
