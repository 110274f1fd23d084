Team: red
variables:
  no_Proxy:
  --Flag: kept
  Groups: [no_GUESTS, ops, dev]
resources:
  - {name: no_audit}
  - {name: own, type: A/B, properties: {N: 1}}
