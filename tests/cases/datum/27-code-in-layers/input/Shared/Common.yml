resources: '[x={ $Datum.Shared.Values.Resources }=]'
variables:
  Unreached: '[x={ throw "a higher layer overrides this" }=]'
  Half: '[x={ $Node.Cores / 2 }=]'
  Third: '[x={ $Node.Cores / 7 }=]'
  Range: '[x={ 1..$Node.Cores }=]'
  Joined: '[x={ $Node.Features -join "+" }=]'
  Padded: '[x={ "{0}-{1:d3}" -f $Node.Project, $Node.Cores }=]'
  Parts: '[x={ $Node.Project -replace "\d+", "" -split "b" }=]'
  Table: '[x={ $n = $Node.Cores; @{ Twice = $n * 2; Many = $n -gt 4 } }=]'
  Spliced: [first, '[x={ $Node.Features }=]', '[x={ if ($Node.Cores -gt 4) { "big" } }=]', last]
  Again: '[x={ "[x={ 40 + 2 }" + "=]" }=]'
  Literal: "[X= 'as written' =]"
