# Run.ps1 runs a file with the named resources drifted or failing in Set, and tells its Sets and outcomes.
- name: refreshOnly is no drift, and is set only when notified
  config: &service |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/B, name: b, properties: {}, notify: T/R/r }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
  files: &helper
    Run.ps1: &script |
      param($Mode, $Drifted, $Failing, $Path = 'node.yml', $Other = @{})
      $sets = [Collections.Generic.List[string]]::new()
      $result = Start-DscRunner $Path -Mode $Mode @Other -ErrorAction Ignore -EngineAction {
          $call = $args[0]
          if ($call.Method -eq 'Set') { $sets.Add($call.Name); if ($call.Name -in $Failing) { throw 'no' } }
          @{ InDesiredState = $call.Name -notin $Drifted }
      }
      "[$sets] $($result.Results.Outcome) $($result.Results[-1].ErrorMessage)".Trim()
  run: ./Run.ps1 Test R; ./Run.ps1 Set R; ./Run.ps1 Set A, B, R; ./Run.ps1 Set R
  output:
    - '[] Unchanged Unchanged Unchanged'
    - '[] Unchanged Unchanged Unchanged'
    - '[A B R] Changed Changed Changed'
    - '[] Unchanged Unchanged Unchanged'

- name: a refresh that failed is drift until a later run delivers it
  config: *service
  files: *helper
  run: &redelivered ./Run.ps1 Set A -Failing R; ./Run.ps1 Test; ./Run.ps1 Set; ./Run.ps1 Test
  output: &delivered
    - '[A R] Changed Unchanged Error no'
    - '[] Unchanged Unchanged Drifted Notified by [T/A/a] in an earlier run, and not set since.'
    - '[R] Unchanged Unchanged Changed'
    - '[] Unchanged Unchanged Unchanged'

- name: so is that of an ordinary resource
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/B, name: b, properties: {} }
      - { type: T/R, name: r, properties: {} }
  files: *helper
  run: *redelivered
  output: *delivered

- name: refreshOnly waits while one of its notifiers has failed
  config: *service
  files: *helper
  run: ./Run.ps1 Set A, B -Failing B; ./Run.ps1 Set
  output:
    - '[A B] Changed Error Drifted Notified by [T/A/a], [T/B/b], and waits because [T/B/b] failed.'
    - '[R] Unchanged Unchanged Changed'

- name: an ordinary resource is held back by a notifier that failed, and is set in the next run
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/B, name: b, properties: {}, notify: T/R/r }
      - { type: T/R, name: r, properties: {} }
  files: *helper
  run: ./Run.ps1 Set A, B -Failing B; ./Run.ps1 Set; ./Run.ps1 Set
  output: ['[A B] Changed Error Skipped …[T/B/b] failed.', '[R] Unchanged Unchanged Changed', '[] Unchanged Unchanged Unchanged']

- name: refreshOnly passes its Set on
  config: |
    resources:
      - { type: T/Unit, name: unit, properties: {}, notify: T/Reload/reload }
      - { type: T/Reload, name: reload, properties: {}, refreshOnly: true, notify: T/R/r }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
  files: *helper
  run: ./Run.ps1 Set Unit -Failing Reload; ./Run.ps1 Set
  output:
    - '[Unit Reload] Changed Error Drifted Notified by [T/Reload/reload], and waits because [T/Reload/reload] failed.'
    - '[Reload R] Unchanged Changed Changed'

- name: a notification outlasts a skip of either end
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r, tags: file }
      - { type: T/R, name: r, properties: {}, refreshOnly: true, tags: restart }
  files: *helper
  run: ./Run.ps1 Set A -Other @{ SkipTag = 'restart' }; ./Run.ps1 Set -Other @{ Tag = 'restart' }
  output: ['[A] Changed Skipped …', '[R] Skipped Changed']

- name: the record is there before the notifier's Set, and gone after the delivery
  config: *service
  mode: Set
  env: &own { PIPELINERUNNER_STATE_DIRECTORY: state }
  engine: { Test A: $drift, Set A: 'Write-Information (Get-Content state/notifications/*.json); @{}' }
  run: Start-DscRunner @start; @(Get-ChildItem state -Recurse -File -Force).Count
  log: ['{"Version":1,"Node":"node","Resource":"T/R/r","Notifiers":["T/A/a"]}']
  output: ['0']

- name: Test, a preview and a file without notify leave no trace
  config: *service
  files: { plain.yml: 'resources: [{ type: T/A, name: a, properties: {} }]' }
  env: *own
  engine: { Test A: $drift }
  run: |
    Start-DscRunner node.yml -EngineAction $engine
    Start-DscRunner node.yml -EngineAction $engine -Mode Set -WhatIf
    Start-DscRunner plain.yml -EngineAction $engine -Mode Set
    Test-Path state
  output: ['False']

- name: nothing is set when the record cannot be written
  config: *service
  files: { state: a file }
  mode: Set
  env: *own
  engine: { Test A: $drift }
  calls: [Test A, Get A, Test B, Get B, Test R, Get R]
  errors:
    - NotificationFailed node.yml:2 … Notifications cannot be kept in … Set PIPELINERUNNER_STATE_DIRECTORY to …

- name: a damaged record is delivered, and one of a later release is left alone
  config: *service
  files: *helper
  env: *own
  run: |
    foreach ($text in '{"Vers', '{"Version":2}') {
        $null = ./Run.ps1 Set A -Failing R
        Set-Content state/notifications/*.json $text
        ./Run.ps1 Set
    }
    Get-Content state/notifications/*.json
  output:
    - '[R] Unchanged Unchanged Changed'
    - '[] Error Error Error The notification of [T/R/r] in … has version 2, which this release cannot read.'
    - '{"Version":2}'

- name: another node, or another folder's, does not get it
  config: *service
  files: *helper
  run: |
    $null = ./Run.ps1 Set A -Failing R
    Copy-Item node.yml (New-Item other -ItemType Directory)
    ./Run.ps1 Set -Path other/node.yml
    ./Run.ps1 Set -Other @{ NodeName = 'second' }
    ./Run.ps1 Set -Path ./other/../node.yml
  output: ['[] Unchanged Unchanged Unchanged', '[] Unchanged Unchanged Unchanged', '[R] Unchanged Unchanged Changed']

- name: a parallel run delivers what a serial one left, also from another checkout
  files:
    one/.git/HEAD: &head 'ref: refs/heads/main'
    one/.git/config: &origin |
      [remote "origin"]
          url = https://example.test/ops/estate.git
    one/Datum.yml: &datum |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    one/Projects/Prod/web.yml: *service
    two/.git/HEAD: *head
    two/.git/config: *origin
    two/Datum.yml: *datum
    two/Projects/Prod/web.yml: *service
  engine: { Test A: $drift, Set R: throw 'no' }
  run: |
    $null = Invoke-DscRunner -ConfigurationSourcePath one -Mode Set -EngineAction $engine -ErrorAction Ignore
    Invoke-DscRunner -ConfigurationSourcePath two -Mode Set -EngineAction { @{ InDesiredState = $true } } -ThrottleLimit 2 |
        ForEach-Object { $_.Configurations.Results.Outcome }
  output: [Unchanged, Unchanged, Changed]

- name: a target whose session is a stand-in has its records on the runner
  config: |
    defaultTarget: { action: Fake, computerName: web01 }
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/B, name: b, properties: {} }
      - { type: T/R, name: r, properties: {} }
  files:
    Run.ps1: *script
    team/Actions/Target/Fake.ps1: |
      param($Context)
      @{ ComputerName = $Context.ComputerName; IsRemote = $true }
  env: { PIPELINERUNNER_ACTION_PATH: team }
  run: *redelivered
  output: *delivered

- name: refreshOnly that nothing notifies is a warning
  config: 'resources: [{ type: T/R, name: r, properties: {}, refreshOnly: true }]'
  warnings: ['… Resource [T/R/r] is refreshOnly and nothing notifies it, so it is never set.…']
