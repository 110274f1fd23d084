Features: [Backup, Metrics]
Size: large
Cores: 8
variables:
  Unreached: 1
  Ports: [5432, '[x={ 6000 + $Node.Cores }=]']
