# The second run starts inside the first one's engine or Connect action, so their order is certain.
- name: a second Set run fails the node with the holder's details, while Test and a preview do not wait
  files:
    .git/HEAD: 0123456789abcdef0123456789abcdef01234567
    other.yml: &two 'resources: [{ type: T/A, name: a, properties: {} }, { type: T/B, name: b, properties: {} }]'
  config: *two
  run: |
    $second = { param($More) Start-DscRunner node.yml @More -LockTimeoutSeconds 1 -EngineAction { @{ InDesiredState = $true } } -ErrorAction Ignore }
    $seen = [Collections.Generic.List[object]]::new()
    $null = Start-DscRunner node.yml -Mode Set -EngineAction {
        if (-not $seen.Count) { (@{ Mode = 'Set' }, @{ Mode = 'Test' }, @{ Mode = 'Set'; WhatIf = $true }, @{ Mode = 'Set'; NodeName = 'other' }).ForEach({ $seen.Add((& $second $_)) }) }
        @{ InDesiredState = $true }
    }
    foreach ($result in $seen) { "$($result.Results.Outcome)" }
    $seen[0].Results[0].ErrorMessage.Replace([Environment]::UserName + ' on', '<user> on')
    "$((& $second @{ Mode = 'Set' }).Results.Outcome)"
  output:
    - Error Skipped
    - Unchanged Unchanged
    - Unchanged Unchanged
    - Unchanged Unchanged
    - 'Another run has locked the node on the runner: <user> on …, with commit 0123456789abcdef0123456789abcdef01234567, started at 20…Z. It was not freed within 1 s.'
    - Unchanged Unchanged

- name: the runner and its child PowerShell share a lock within a run, and keep each other out between runs
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, target: { action: Process } }
  files:
    here.yml: 'resources: [{ type: T/A, name: a, properties: {} }]'
    child.yml: 'resources: [{ type: T/A, name: a, properties: {}, target: { action: Process } }]'
  run: |
    $run = @{ NodeName = 'node'; Mode = 'Set'; LockTimeoutSeconds = 0; ErrorAction = 'Ignore' }
    "$((Start-DscRunner node.yml @run -EngineAction $engine).Results.Outcome)"
    foreach ($pair in @('here.yml', 'child.yml'), @('child.yml', 'here.yml')) {
        $null = Start-DscRunner $pair[0] @run -EngineAction {
            if ($args[0].Method -eq 'Test') { Set-Content told (Start-DscRunner $pair[1] @run -EngineAction $engine).Results.ErrorMessage }
            @{ InDesiredState = $true }
        }
        Get-Content told
    }
  output: [Unchanged Unchanged, 'Another run has locked the node on [localhost]: …', 'Another run has locked the node on the runner: …']

- name: a run does not overwrite what one that started later has set
  config: *two
  engine: { Test A: $drift, Test B: $drift }
  run: &overtaken |
    Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -EngineAction $engine -ConnectAction {
        Start-Sleep -Milliseconds 20
        $null = Start-DscRunner node.yml -Mode Set -EngineAction { @{ InDesiredState = $false } }
    }
  status: Failed
  calls: [Test A, Get A]
  records: ['FAIL a: A run that started later has been applied to the node on the runner in the meantime: … This run does not overwrite it.', 'SKIP b: … the node is left to another run.']
  errors: [NodeSuperseded …]

- name: it passes where there is nothing to overwrite
  config: *two
  run: *overtaken
  status: Completed

- name: nor does it run a script there
  config: 'resources: [{ type: T/A, name: a, properties: {}, preExecutionScript: Set-Content ran yes }]'
  files: { later.yml: *two }
  run: |
    Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -EngineAction $engine -RunnerSettings @{ AllowExecutionScripts = $true } -ConnectAction {
        Start-Sleep -Milliseconds 20
        $null = Start-DscRunner later.yml -NodeName node -Mode Set -EngineAction $engine
    }
    Test-Path ran
  output: ['False']
  errors: [NodeSuperseded …]

- name: a later run of another configuration in the repository keeps none out
  files: { .git/HEAD: 'ref: refs/heads/main', prod/localhost.yml: *two, stage/localhost.yml: *two }
  engine: { Test A: $drift }
  run: |
    Invoke-DscRunner -ConfigurationDirectory prod -Mode Set -EngineAction $engine -ConnectAction {
        Start-Sleep -Milliseconds 20
        $null = Start-DscRunner stage/localhost.yml -Mode Set -EngineAction $engine
    }
  status: Completed
