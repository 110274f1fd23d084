# Run.ps1 runs a file in which the named resources have drifted, and A and R ask for a restart. It tells the
# Sets and the outcomes, with a * where a restart is awaited. Boot.ps1 puts the records into an earlier boot.
# No scenario may say Reboot: Restart.
- name: a restart stays due until the machine is in another boot
  config: &three |
    resources:
      - { type: T/B, name: b, properties: {} }
      - { type: T/A, name: a, properties: { Level: 1 }, tags: a }
      - { type: T/C, name: c, properties: {} }
  files: &helpers
    Run.ps1: |
      param($Mode, $Drifted, $Other = @{}, $Path = 'node.yml')
      $sets = [Collections.Generic.List[string]]::new()
      $global:last = Start-DscRunner $Path -Mode $Mode @Other -ErrorAction Ignore -EngineAction {
          $call = $args[0]
          if ($call.Method -eq 'Set') { $sets.Add($call.Name) }
          @{ InDesiredState = $call.Name -notin $Drifted; RebootRequired = $call.Method -eq 'Set' -and $call.Name -in 'A', 'R' }
      }
      "[$sets] $($last.Results.ForEach({ $_.Outcome + ($_.AwaitsRestart ? '*' : '') })) $($last.RestartDue)"
    Boot.ps1: |
      Get-ChildItem .state -Recurse -Filter restart-*.json | ForEach-Object {
          (Get-Content $_.FullName) -replace '"Boot":"', '$0earlier ' | Set-Content $_.FullName
      }
  run: |
    ./Run.ps1 Set A, C; ./Run.ps1 Set B, C; $last.Results[1].ErrorMessage
    ./Run.ps1 Test; ./Run.ps1 Set -Other @{ WhatIf = $true }
    ./Boot.ps1; ./Run.ps1 Test; ./Run.ps1 Set C
    @(Get-ChildItem .state -Recurse -Filter restart-*).Count
  output:
    - '[A] Unchanged Error* Skipped* True'
    - '[B] Changed Error* Skipped* True'
    - "Resource [T/A/a] requires a reboot to complete, and the local host cannot…automatically. A restart has been due since [T/A/a] asked for it in an earlier run. To go on without one, delete '…restart-….json' on the runner."
    - '[] Unchanged Drifted* Unchanged True'
    - '[] Unchanged Drifted* Unchanged True'
    - '[] Unchanged Unchanged Unchanged False'
    - '[C] Unchanged Unchanged Changed False'
    - '0'

- name: leaving out, renaming or removing the resource that asked does not lift it
  config: *three
  files: *helpers
  run: |
    ./Run.ps1 Set A; ./Run.ps1 Set C -Other @{ SkipTag = 'a' }
    $text = Get-Content node.yml
    $text -replace 'name: a', 'name: z' | Set-Content node.yml; ./Run.ps1 Set B, C
    $text[0..2] | Set-Content node.yml; ./Run.ps1 Set -Other @{ SkipTag = 'a' }; "$($last.Results[-1])"
  output:
    - '[A] Unchanged Error* Skipped* True'
    - '[] Unchanged Skipped Error* True'
    - '[] Error* Skipped* Skipped* True'
    - '[] Unchanged Skipped Drifted* True'
    - Restart/T/A/a

- name: Ignore goes on, and every run tells of the restart
  config: *three
  files: *helpers
  run: |
    $ignoring = @{ RunnerSettings = @{ Reboot = 'Ignore' } }
    ./Run.ps1 Set A, C $ignoring; ./Run.ps1 Set C $ignoring; ./Run.ps1 Test -Other $ignoring; ./Run.ps1 Set C
  output:
    - '[A C] Unchanged Changed Changed True'
    - '[C] Unchanged Unchanged Changed True'
    - '[] Unchanged Unchanged Unchanged True'
    - '[] Unchanged Error* Skipped* True'

- name: Defer says why the node waits
  config: *three
  mode: Set
  settings: { Reboot: Defer }
  engine: { Test A: $drift, Set A: $reboot }
  status: StoppedByRequest
  records:
    - OK b
    - "FAIL a: Resource [T/A/a] requires a reboot to complete, and PipelineRunnerSettings.Reboot is 'Defer'. Restart the computer, and run again."
    - 'SKIP c: Resource skipped because a restart is due.'

- name: a resource that asks in three boots in a row fails, until it is changed
  config: *three
  files: *helpers
  run: |
    ./Run.ps1 Set A; ./Boot.ps1; ./Run.ps1 Set A; ./Run.ps1 Set A; ./Boot.ps1
    ./Run.ps1 Set A, C; ./Run.ps1 Set; $last.Results[1].ErrorMessage
    (Get-Content node.yml) -replace 'Level: 1', 'Level: 2' | Set-Content node.yml
    ./Run.ps1 Set A; ./Boot.ps1; ./Run.ps1 Set A
  output:
    - '[A] Unchanged Error* Skipped* True'
    - '[A] Unchanged Error* Skipped* True'
    - '[] Unchanged Error* Skipped* True'
    - '[A C] Unchanged Error Changed True'
    - '[] Unchanged Error Unchanged True'
    - It has asked for a restart in three boots in a row, so restarting does not help.…
    - '[] Unchanged Error* Skipped* True'
    - '[A] Unchanged Error* Skipped* True'

- name: each of three releases in a row may ask for a restart
  config: *three
  files: *helpers
  run: |
    1..3 | ForEach-Object {
        (Get-Content node.yml) -replace 'name: b, properties: {.*?}', "name: b, properties: { Release: $_ }" | Set-Content node.yml
        ./Run.ps1 Set A; ./Boot.ps1
    }
  output: [&asks '[A] Unchanged Error* Skipped* True', *asks, *asks]

- name: a boot in which it does not ask starts the count again
  config: *three
  files: *helpers
  run: 1..3 | ForEach-Object { ./Run.ps1 Set A; ./Boot.ps1; $null = ./Run.ps1 Set }
  output: [&waits '[A] Unchanged Error* Skipped* True', *waits, *waits]

- name: the restart delivers a notification, and what the resource notifies follows it
  config: |
    resources:
      - { type: T/B, name: b, properties: {}, notify: T/R/r }
      - { type: T/R, name: r, properties: {}, refreshOnly: true, notify: T/C/c }
      - { type: T/C, name: c, properties: {}, refreshOnly: true }
  files: *helpers
  run: ./Run.ps1 Set B; ./Run.ps1 Set; ./Boot.ps1; ./Run.ps1 Set; ./Run.ps1 Set
  output:
    - '[B R] Changed Error* Skipped* True'
    - '[] Unchanged Error* Skipped* True'
    - '[C] Unchanged Unchanged Changed False'
    - '[] Unchanged Unchanged Unchanged False'

- name: a restart in a stage is made once for a change
  config: |
    resources:
      - { type: Builtin/Reboot, name: before, properties: {}, stage: BeforeChange }
      - { type: Builtin/File, name: file, properties: { Path: a } }
      - { type: Builtin/Reboot, name: after, properties: {}, stage: AfterChange }
      - { type: Builtin/File, name: in, properties: { Path: b }, stage: AfterChange }
  files: *helpers
  run: |
    1..4 | ForEach-Object {
        $result = Start-DscRunner node.yml -Mode Set
        "$($result.Results.Where({ $_.SetInvoked }).InstanceName) $($result.RestartDue) $($result.FailCount)"
        ./Boot.ps1
    }
  output: [before True 1, file after True 1, in False 0, ' False 0']

- name: another configuration with a node of that name is not held up
  config: *three
  files: *helpers
  run: ./Run.ps1 Set A; $null = New-Item -ItemType Directory other; Copy-Item node.yml other; ./Run.ps1 Set C -Path other/node.yml
  output: ['[A] Unchanged Error* Skipped* True', '[C] Unchanged Unchanged Changed False']

- name: the views name the restart, and no stop by request
  config: *three
  engine: { Test A: $drift, Set A: $reboot }
  run: |
    $settings = @{ Report = @{ Reporters = 'Summary', 'JUnit' } }
    $summary = Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -EngineAction $engine -ReportPath reports -RunnerSettings $settings
    ($summary | Out-String) -split '\r?\n' -match 'restart$|restart:|REBOOT |STOP' -notmatch '^ {9}'
    (Get-Content reports/node.summary.md, reports/node.junit.xml) -match 'Stop-?Task|Stop\\|StoppedBy'
    (Get-Content reports/node.summary.md) -match '^\*\*|^\| SKIP'
    $merged = Merge-DscRunnerResult -Path reports
    "$($merged.Configurations.RestartDue) $($merged.FailedResources.AwaitsRestart)"
  output:
    - 'Failed: The node waits for a restart'
    - '1 node needs a restart: node'
    - '  REBOOT T/A/a'
    - '**Waiting for a restart** in Set mode…'
    - '| SKIP | T/C/c |  | no | It was not run, because a restart is due. | Skipped |'
    - True True
