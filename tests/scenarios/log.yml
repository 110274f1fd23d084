- name: the log says what each documented line leaves open, and ends with a verdict on the node
  mode: Set
  config: |
    resources:
      - { name: a, type: Acme/Changing, notify: Acme/Told/b, properties: {} }
      - { name: b, type: Acme/Told, properties: {} }
      - { name: c, type: Acme/Doubted, postCondition: 1 -eq 2, properties: {} }
  engine:
    Test Changing: $drift
  log:
    - '[1/3] OK Acme/Changing/a (ms)'
    - '    Changed. It was not in the desired state.'
    - '[2/3] FAIL Acme/Doubted/c (ms)'
    - '    Failed. Resource failed postCondition {1 -eq 2}.'
    - '[3/3] OK Acme/Told/b (ms)'
    - '    Changed. Set because it was notified.'
    - 'Run Status: Completed'
    - 'Node node has failed: 1 resource failed, 2 changed.'

- name: a cause outside the resources is said once, and each record keeps it
  config: |
    resources:
      - { name: a, type: Acme/One, properties: { Text: $(secret 'NOT_SET') } }
      - { name: b, type: Acme/Two, properties: { Text: $(secret 'NOT_SET') } }
      - { name: c, type: Acme/Two, properties: { Text: $(secret 'NOR_THIS') } }
  records:
    - "FAIL a: The environment variable 'NOT_SET' is not set, or is empty."
    - "FAIL b: The environment variable 'NOT_SET' is not set, or is empty."
    - "FAIL c: The environment variable 'NOR_THIS' is not set, or is empty."
  errors:
    - PropertiesUnresolved node.yml:2 …[Acme/One/a]…NOT_SET…
    - PropertiesUnresolved node.yml:4 …[Acme/Two/c]…NOR_THIS…
  log:
    - '[2/3] FAIL Acme/Two/b (ms) - The same cause as for [Acme/One/a].'
    - '  Acme/Two/b […] - The same cause as for [Acme/One/a].'

- name: resources that throw the same words each write their error
  config: |
    resources:
      - { name: a, type: Acme/Throwing, properties: {} }
      - { name: b, type: Acme/Throwing, properties: {} }
  engine:
    Test Throwing: throw 'Denied.'
  errors:
    - TestFailed node.yml:2 …Denied.…
    - TestFailed node.yml:3 …Denied.…

- name: a module that is missing is one error, whatever the type
  config: |
    resources:
      - { name: first, type: Builtin/Directory, properties: { Path: made } }
      - { name: a, type: Absent/One, properties: {} }
      - { name: b, type: Absent/Two, properties: {} }
  run: (Start-DscRunner node.yml -Engine Direct).FailCount
  output: ['3']
  errors:
    - TestFailed node.yml:3 …Module [Absent] is not installed…

- name: a record keeps an error's lines without their colours, and the log has them on one
  env: { TOKEN: hunter22 }
  config: |
    resources:
      - { name: a, type: Acme/Throwing, properties: { Text: $(secret 'TOKEN') } }
  engine:
    Test Throwing: throw "It failed:`r`n::stop`n`e[31mhun`e[0mter22 is wrong`n"
  run: |
    $null = Start-DscRunner @start -ReportPath reports
    (Get-Content reports/node.report.json | ConvertFrom-Json).Results.ErrorMessage -split "`n"
  output: ['It failed:', '\::stop', '[REDACTED] is wrong']
  errors:
    - TestFailed node.yml:2 …It failed:\r\n::stop\n[REDACTED] is wrong…
  log:
    - '[1/1] FAIL Acme/Throwing/a (ms) - It failed:\n\::stop\n[REDACTED] is wrong'
  hidden: [hunter22, ter22]

- name: the summary keeps the end of a long error, and shows it for one node
  files:
    nodes/a1.yml: 'resources: [{ name: a, type: Acme/Throwing, properties: {} }]'
    nodes/b1.yml: 'resources: [{ name: a, type: Acme/Throwing, properties: {} }]'
  engine:
    Test Throwing: throw ((1..20).ForEach({ "Step $_ of many" }) + 'disk full' -join "`n")
  run: |
    $summary = Invoke-DscRunner -ConfigurationDirectory nodes -EngineAction $engine 2>$null
    ("$summary" -split "`n").Trim() -match 'Step (1|19) |more|full|same'
  output: [Step 1 of many, '... 12 more lines, which ErrorMessage has ...', Step 19 of many, disk full, The same error as on a1.]

- name: a node that cannot start has the reason in its reports
  config: |
    resources: [{ name: a, type: Absent/One, properties: {} }]
  run: |
    try { Invoke-DscRunner -ConfigurationFile node.yml -Engine Direct -ReportPath reports } catch { }
    $report = Get-Content reports/report.json | ConvertFrom-Json
    $report.ErrorMessage, $report.Configurations.ErrorMessage | ForEach-Object { ($_ -split "`n")[1] }
  output: ['Module [Absent] is not installed…node.yml:1)', 'Module [Absent] is not installed…node.yml:1)']

- name: the run that tags keep from delivering a notification says so
  mode: Set
  config: |
    resources:
      - { name: a, type: Acme/Changing, notify: Acme/Told/b, properties: {} }
      - { name: b, type: Acme/Told, tags: later, properties: {} }
  engine:
    Test Changing: $drift
  run: $null = Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -Mode Set -SkipTag later
  log: ['[2/2] SKIP Acme/Told/b (tags; its notification stays due)']

- name: a retry does not show what it has kept as its own change
  config: |
    resources: [{ name: a, type: Builtin/File, properties: { Path: made } }]
  run: |
    $run = @{ ConfigurationFile = 'node.yml'; Mode = 'Set'; ReportPath = 'reports' }
    $null = Invoke-DscRunner @run
    "$(Invoke-DscRunner @run -RetryFrom reports)" -split "`n" | Select-Object -Skip 2
  output: [That includes 1 node kept from an earlier run.]
