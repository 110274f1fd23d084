- name: Set runs on drift only, with no second Test
  config: &two |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {} }
  mode: Set
  engine: { Test A: $drift, Set A: '@{ InDesiredState = $false }' }
  calls: [Test A, Set A, Get A, Test B, Get B]
  records: [OK a, OK b]

- name: a Test that throws ends that resource only
  config: *two
  mode: Set
  engine: { Test A: throw 'no access' }
  calls: [Test A, Test B, Get B]
  records: ['FAIL a: no access', OK b]
  log: ['[1/2] FAIL T/A/a (ms) - no access']
  errors: ["TestFailed node.yml:2 [Start-DscRunner] 'Test' method failed for resource [T/A/a]: no access"]

- name: errors stay non-terminating under ErrorAction Stop, and are collected once
  config: *two
  engine: { Test A: throw 'no' }
  run: Start-DscRunner @start -ErrorAction Stop -ErrorVariable failures; $failures.Count
  records: ['FAIL a: no', OK b]
  errors: [TestFailed …]
  output: ['1']

- name: a Set that throws goes on to Get
  config: *two
  mode: Set
  engine: { Test A: $drift, Set A: throw 'disk full' }
  calls: [Test A, Set A, Get A, Test B, Get B]
  records: ['FAIL a: disk full', OK b]
  errors: ["SetFailed node.yml:2 [Start-DscRunner] Failed to apply changes with 'Set' method: [T/A/a]: disk full"]

- name: a Get that throws changes no status
  config: *two
  engine: { Get A: throw 'gone' }
  records: [OK a, OK b]
  errors: ["GetFailed node.yml:2 [Start-DscRunner] 'Get' method failed for resource [T/A/a]: gone"]

- name: a missing verdict counts as true, with one warning
  config: *two
  engine: { Test A: '@{}', Test B: '@{}' }
  records: [OK a, OK b]
  warnings: ["…[T/A/a] has no 'InDesiredState'…"]

- name: an engine that calls exit fails its resource only
  config: *two
  engine: { Test A: exit 3 }
  records: ['FAIL a: The script called exit…', OK b]
  errors: [TestFailed …]

- name: an unknown engine fails each resource
  config: *two
  run: Start-DscRunner node.yml -Engine Nope
  records:
    - "FAIL a: [Invoke-Action] Action 'Nope' for hook 'Engine' was not found at: …"
    - 'FAIL b: …'
  errors: [TestFailed …, TestFailed …]

- name: a change refreshes the notified resource once, and does not cascade
  config: &notify |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/C/c }
      - { type: T/B, name: b, properties: {}, notify: [T/C/c] }
      - { type: T/C, name: c, properties: {}, notify: T/D/d }
      - { type: T/D, name: d, properties: {} }
  mode: Set
  engine: { Test A: $drift, Test B: $drift }
  calls: [Test A, Set A, Get A, Test B, Set B, Get B, Test C, Set C, Get C, Test D, Get D]

- name: Test mode never refreshes
  config: *notify
  engine: { Test A: $drift }
  calls: [Test A, Get A, Test B, Get B, Test C, Get C, Test D, Get D]

- name: a failed Set refreshes nothing
  config: *notify
  mode: Set
  engine: { Test A: $drift, Set A: throw 'no' }
  calls: [Test A, Set A, Get A, Test B, Get B, Test C, Get C, Test D, Get D]
  errors: [SetFailed …]

- name: a failed postCondition withdraws no refresh, and a preCondition still gates one
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: [T/B/b, T/C/c], postCondition: $false }
      - { type: T/B, name: b, properties: {} }
      - { type: T/C, name: c, properties: {}, preCondition: $false }
  mode: Set
  settings: { OnDependencyFailure: Continue }
  engine: { Test A: $drift }
  calls: [Test A, Set A, Get A, Test B, Set B, Get B]

- name: a local reboot fails the resource and stops the file
  config: *two
  mode: Set
  engine: { Test A: $drift, Set A: $reboot }
  calls: [Test A, Set A, Get A]
  status: StoppedByRequest
  records:
    - 'FAIL a: Resource [T/A/a] requires a reboot to complete, and the local host cannot safely restart itself mid-run. Set PipelineRunnerSettings.Reboot: Ignore to continue without restarting, or target this resource at a remote computer … to have the runner restart it and wait automatically.'
    - "SKIP b: Resource skipped due to 'Stop-TaskProcessing' cmdlet."
  log: ['[2/2] SKIP T/B/b (stopped by request)']

- name: Reboot Ignore goes on
  config: *two
  mode: Set
  settings: { Reboot: ignore }
  engine: { Test A: $drift, Set A: $reboot }
  run: ($result = Start-DscRunner @start); $result.Results.RebootRequired
  records: [OK a, OK b]
  output: ['True', 'False']
  log: ["Resource [T/A/a] requires a reboot; PipelineRunnerSettings.Reboot is 'Ignore', continuing without restarting."]

- name: a reboot that only Test reports is not acted on
  config: *two
  mode: Set
  engine: { Test A: '@{ InDesiredState = $true; RebootRequired = $true }' }
  records: [OK a, OK b]

- name: reference gives the very object that Get returned
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - type: T/B
        name: b
        properties: { Year: $((reference 'A').Year), Type: $((reference 'a').GetType().Name) }
  engine: { Get A: '@{ Raw = [datetime]::new(2001, 2, 3) }' }
  properties: { B: { Year: String 2001, Type: String DateTime } }

- name: using reads a notifier, and nothing else
  config: |
    resources:
      - { type: T/Db, name: main, properties: { Port: 5432 }, notify: T/B/b }
      - { type: T/B, name: b, properties: { Port: "$((using 't/db/MAIN').Port)" } }
      - { type: T/C, name: c, properties: { Port: "$((using 'T/Db/main').Port)" }, dependsOn: T/B/b }
      - { type: T/D, name: d, properties: { Port: "$((using 'T/B/b').Port)" }, dependsOn: T/B/b }
  properties: { B: { Port: String 5432 } }
  records:
    - OK main
    - OK b
    - 'FAIL c: [using] Resource [T/Db/main] does not notify [T/C/c]. …'
    - "FAIL d: [using] Resource [T/B/b] has no 'notify' declaration, or does not exist. …"
  errors:
    - 'PropertiesUnresolved node.yml:4 [Start-DscRunner] Could not resolve the properties of resource [T/C/c]: [using] …'
    - PropertiesUnresolved node.yml:5 …

- name: using a resource whose Get threw
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: { X: "$((using 'T/A/a').X)" } }
  engine: { Get A: throw 'gone' }
  records: [OK a, 'FAIL b: [using] Resource [T/A/a] has not produced Get() output yet. …']
  errors: [GetFailed …, PropertiesUnresolved …]

- name: GetPolicy WhenNeeded skips a Get that nothing can read
  config: *two
  settings: { GetPolicy: WhenNeeded }
  calls: [Test A, Test B]

- name: GetPolicy WhenNeeded keeps Get for a reference behind a parameter
  config: |
    parameters: { Port: { defaultValue: "$((reference 'a').Port)" } }
    resources:
      - { type: T/A, name: a, properties: { Port: 80 } }
      - { type: T/B, name: b, properties: { Port: <params=Port> } }
  settings: { GetPolicy: WhenNeeded }
  calls: [Test A, Get A, Test B, Get B]
  properties: { B: { Port: String 80 } }

- name: CurrentState stands in for Get, unless a script may have changed things
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: { Size: $((reference 'a').Size) }, postExecutionScript: $null = 1 }
  settings: { AllowExecutionScripts: true }
  engine:
    Test A: &state '@{ InDesiredState = $true; CurrentState = @{ Size = 3 } }'
    Test B: *state
  calls: [Test A, Test B, Get B]
  properties: { B: { Size: String 3 } }

- name: drift says what differs, from Get
  config: 'resources: [{ type: T/A, name: a, properties: { Port: 80, Host: web } }]'
  engine: { Test A: $drift, Get A: '@{ Raw = @{ Port = 8080; Host = "web" } }' }
  run: |
    $record = (Start-DscRunner @start).Results[0]
    "$($record.Drifted) $($record.SetInvoked)"
    $record.Differences.ForEach({ "$($_.Property) $($_.Desired) $($_.Actual)" })
  output: [True False, Port 80 8080]
  log: ['[1/1] FAIL T/A/a (ms)', '…Port…80…']

- name: a bad timeout or target fails its resource
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, timeoutSeconds: soon }
      - { type: T/B, name: b, properties: {}, target: web01 }
  calls: []
  records:
    - "FAIL a: The 'timeoutSeconds' of resource [T/A/a] must be a whole number …"
    - "FAIL b: The 'target' of resource [T/B/b] must be a mapping (action, computerName, credential), not a String."
  errors:
    - PropertiesUnresolved node.yml:2 …
    - "TargetFailed node.yml:3 [Start-DscRunner] Could not establish the 'Local' target for resource [T/B/b]: …"
