red:
  Overrides:
    variables: {Quota: {Disk: 0}}
  conditions: {Red: true}
  variables:
    Quota: &quota {Disk: 10, Files: 1000}
    Spare: *quota
    Groups: [ops, red]
