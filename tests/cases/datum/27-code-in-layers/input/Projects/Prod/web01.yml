Features: [Metrics, Absent]
Size: small
Cores: 3
variables:
  Unreached: 2
