parameters:
  Retry: {defaultValue: 5}
variables:
  Label: '[x="$($Node.Project) in $($Node.Place.City)"=]'
