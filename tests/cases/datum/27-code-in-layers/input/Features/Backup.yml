variables:
  Ports: [873, 5432]
resources: '[x={ 1..2 | ForEach-Object { @{ name = "job$_"; type = "Os/Job"; properties = @{ Hour = $_ * $Node.Cores } } } }=]'
