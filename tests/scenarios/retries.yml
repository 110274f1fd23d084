- name: an error is repeated from Test, and only the last one counts
  config: &flaky |
    resources:
      - { type: T/A, name: a, properties: {}, retries: 2, retryDelaySeconds: 0, notify: T/B/b }
      - { type: T/B, name: b, properties: {} }
  mode: Set
  engine:
    Test A: |
      if ($seen.calls.Count -eq 1) { throw 'busy' }
      @{ InDesiredState = $seen.calls.Count -gt 5 }
    Set A: if ($seen.calls.Count -eq 3) { throw 'locked' }; @{}
  run: &attempts ($result = Start-DscRunner @start); $result.Results.ForEach({ "$($_.Outcome) $($_.Attempts)" })
  calls: [Test A, Test A, Set A, Test A, Set A, Test A, Get A, Test B, Set B, Get B]
  output: [Changed 3, Changed 1]
  records: [OK a, OK b]
  log:
    - Attempt 1 of 3 at [T/A/a] failed; the next is in 0 s. busy
    - Attempt 2 of 3 at [T/A/a] failed; the next is in 0 s. locked

- name: when the retries run out there is one error
  config: *flaky
  engine: { Test A: throw 'busy' }
  run: *attempts
  calls: [Test A, Test A, Test A, Test B, Get B]
  output: [Error 3, Unchanged 1]
  errors: ['TestFailed node.yml:2 … busy']

- name: drift in Test mode is no error, and is not repeated
  config: *flaky
  engine: { Test A: $drift }
  run: *attempts
  output: [Drifted 1, Unchanged 1]

- name: a Set that threw and took effect all the same still notifies
  config: *flaky
  mode: Set
  engine: { Test A: '@{ InDesiredState = $seen.calls.Count -gt 1 }', Set A: throw 'late' }
  calls: [Test A, Set A, Test A, Get A, Test B, Set B, Get B]

- name: a health check is waited for, and the scripts run once
  config: |
    resources:
      - type: T/A
        name: a
        properties: {}
        retries: 9
        retryDelaySeconds: 0
        preExecutionScript: $script:Runs += 'pre'
        postExecutionScript: '"$script:Runs post"'
  mode: Set
  settings: { AllowExecutionScripts: true }
  engine: { Test A: '@{ InDesiredState = $seen.calls.Count -gt 6 }' }
  run: *attempts
  output: [Changed 3]
  log: ["Attempt 2 of 10 … After Set, it is still not in the desired state.", pre post]

- name: a postCondition is waited for without a second refresh
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: {}, refreshOnly: true, retries: 5, retryDelaySeconds: 0, postCondition: result().Message -eq 'up' }
  mode: Set
  engine: { Test A: $drift, Test B: '@{ InDesiredState = $false; Message = $seen.calls.Count -gt 6 ? "up" : "down" }' }
  calls: [Test A, Set A, Get A, Test B, Set B, Test B, Test B, Get B]
  records: [OK a, OK b]

- name: a refresh that fails is repeated, though Test passes
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: {}, retries: 1, retryDelaySeconds: 0 }
  mode: Set
  engine: { Test A: $drift, Set B: "if ($seen.calls.Count -eq 5) { throw 'busy' }; @{}" }
  calls: [Test A, Set A, Get A, Test B, Set B, Test B, Set B, Test B, Get B]
  records: [OK a, OK b]

- name: a restart that is due is not retried
  config: *flaky
  mode: Set
  engine: { Test A: $drift, Set A: $reboot }
  calls: [Test A, Set A, Get A]
  status: StoppedByRequest

- name: the keys are checked
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, retries: -1 }
      - { type: T/A, name: b, properties: {}, retryDelaySeconds: 5s }
      - { type: T/A, name: c, properties: {}, refreshOnly: always }
  calls: []
  records:
    - "FAIL a: The 'retries' of resource [T/A/a] must be a whole number from 0 to 1000."
    - "FAIL b: The 'retryDelaySeconds' of resource [T/A/b] must be a whole number from 0 to 3600."
    - "FAIL c: The 'refreshOnly' of resource [T/A/c] must be true or false."
  errors: […, …, …]

- name: VerifySet fails a Set that did not work, which then notifies nobody
  config: &plain |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: {} }
  mode: Set
  settings: { VerifySet: true }
  engine: { Test A: $drift }
  calls: [Test A, Set A, Test A, Get A, Test B, Get B]
  records: ['FAIL a: After Set, it is still not in the desired state. drifted', OK b]
  errors: [SetUnverified node.yml:2 …]

- name: VerifySet passes a Set that worked
  config: *plain
  mode: Set
  settings: { VerifySet: true }
  engine: { Test A: '@{ InDesiredState = $seen.calls.Count -gt 1 }' }
  calls: [Test A, Set A, Test A, Get A, Test B, Set B, Test B, Get B]
  records: [OK a, OK b]

- name: VerifySet spares a resource that awaits a restart
  config: *plain
  mode: Set
  settings: { VerifySet: true, Reboot: Ignore }
  engine: { Test A: $drift, Set A: $reboot }
  calls: [Test A, Set A, Get A, Test B, Set B, Test B, Get B]
  records: [OK a, OK b]

- name: a resource's verifySet wins over the setting and over its retries
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, verifySet: false, retries: 1 }
      - { type: T/B, name: b, properties: {} }
  mode: Set
  settings: { VerifySet: true }
  engine: { Test A: $drift, Test B: $drift }
  calls: [Test A, Set A, Get A, Test B, Set B, Test B, Get B]
  errors: [SetUnverified node.yml:3 …verifySet…]

- name: a Set that does nothing ends a rollout at its canary
  files: &idle
    nodes/a.yml: 'resources: [{ type: T/A, name: a, properties: {} }]'
    nodes/b.yml: 'resources: [{ type: T/B, name: b, properties: {} }]'
  run: |
    $run = Invoke-DscRunner -ConfigurationDirectory nodes -Mode Set -Canary a -EngineAction $engine
    $run.Status; $run.NotRun
  engine: { Test A: $drift }
  calls: [Test A, Set A, Test A, Get A]
  output: [Failed, b]
  errors: [SetUnverified …]

- name: VerifySet false leaves a rollout with the documented calls
  files: *idle
  run: (Invoke-DscRunner -ConfigurationDirectory nodes -Mode Set -Batch 1 -EngineAction $engine -RunnerSettings @{ VerifySet = $false }).Status
  engine: { Test A: $drift }
  calls: [Test A, Set A, Get A, Test B, Get B]
  output: [Completed]

- name: Direct verifies a Set unasked
  config: |
    resources:
      - { type: Idle/Thing, name: a, properties: { Name: a } }
      - { type: Idle/Thing, name: b, properties: { Name: b }, verifySet: false }
  files:
    modules/Idle/Idle.psd1: "@{ RootModule = 'Idle.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Thing' }"
    modules/Idle/Idle.psm1: |
      [DscResource()] class Thing {
        [DscProperty(Key)] [string] $Name
        [Thing] Get() { return $this }
        [bool] Test() { return $false }
        [void] Set() { }
      }
  run: |
    $path, $env:PSModulePath = $env:PSModulePath, "$PWD/modules"
    try { Start-DscRunner node.yml -Mode Set -Engine Direct } finally { $env:PSModulePath = $path }
  records: ['FAIL a: After Set, it is still not in the desired state.', OK b]
  errors: [SetUnverified node.yml:2 …]

- name: a refreshOnly resource is verified when it asks to be
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: {}, refreshOnly: true, verifySet: true }
  mode: Set
  engine: { Test A: $drift, Test B: $drift }
  records: [OK a, 'FAIL b: After Set, it is still not in the desired state. drifted']
  errors: [SetUnverified …]
