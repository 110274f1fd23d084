# Run.ps1 runs a file with the named resources drifted or failing in Set, and tells its calls and outcomes.
# Out and In are drifted unless they are named as right.
- name: the stages run around the first Set, and not at all without one
  config: &pool |
    resources:
      - { type: T/In, name: in, properties: {}, stage: AfterChange, dependsOn: T/Healthy/healthy }
      - { type: T/Healthy, name: healthy, properties: {}, stage: AfterChange }
      - { type: T/A, name: a, properties: {}, tags: a }
      - { type: T/B, name: b, properties: {}, tags: b }
      - { type: T/Out, name: out, properties: {}, stage: beforechange, tags: pool }
  files: &helper
    Run.ps1: |
      param($Mode, $Drifted, $Failing, $Other = @{})
      $calls = [Collections.Generic.List[string]]::new()
      $result = Start-DscRunner node.yml -Mode $Mode @Other -ErrorAction Ignore -EngineAction {
          $call = $args[0]
          if ($call.Method -ne 'Get') { $calls.Add(($call.Method -eq 'Set' ? '!' : '') + $call.Name) }
          if ($call.Method -eq 'Set' -and $call.Name -in $Failing) { throw 'no' }
          @{ InDesiredState = $call.Name -notin @($Drifted) + 'Out', 'In' }
      }
      "[$calls] $($result.Results.ForEach({ "$($_.InstanceName):$($_.Outcome)" }))"
  run: ./Run.ps1 Set B; ./Run.ps1 Set; ./Run.ps1 Test; ./Run.ps1 Test B
  output:
    - '[A B Out !Out !B Healthy In !In] a:Unchanged out:Changed b:Changed healthy:Unchanged in:Changed'
    - &idle '[A B] a:Unchanged b:Unchanged out:Unchanged healthy:Unchanged in:Unchanged'
    - *idle
    - '[A B] a:Unchanged b:Drifted out:Unchanged healthy:Unchanged in:Unchanged'

- name: nothing else is set when BeforeChange fails, whatever the setting for dependencies
  config: *pool
  files: *helper
  run: ./Run.ps1 Set A, B -Failing Out -Other @{ RunnerSettings = @{ OnDependencyFailure = 'Continue' } }; ./Run.ps1 Set; ./Run.ps1 Set
  output:
    - '[A Out !Out B] out:Error a:Skipped b:Skipped healthy:Skipped in:Skipped'
    - &returned '[A B Healthy In !In] a:Unchanged b:Unchanged out:Unchanged healthy:Unchanged in:Changed'
    - *idle

- name: AfterChange stays due across runs, as drift, until all of it has passed
  config: *pool
  files: *helper
  run: ./Run.ps1 Set A -Failing A; ./Run.ps1 Test; ./Run.ps1 Set Healthy -Failing Healthy; ./Run.ps1 Set; ./Run.ps1 Test
  output:
    - '[A Out !Out !A B] out:Changed a:Error b:Unchanged healthy:Skipped in:Skipped'
    - '[A B] a:Unchanged b:Unchanged out:Unchanged healthy:Drifted in:Drifted'
    - '[A B Healthy !Healthy] a:Unchanged b:Unchanged out:Unchanged healthy:Error in:Skipped'
    - *returned
    - *idle

- name: a stage that was removed while it was due fails the node
  config: *pool
  files: *helper
  run: |
    $null = ./Run.ps1 Set A -Failing A
    (Get-Content node.yml) -notmatch 'AfterChange' | Set-Content node.yml
    ./Run.ps1 Set
  output: ['[A B] a:Unchanged b:Unchanged out:Unchanged T/Healthy/healthy:Error']

- name: tags do not leave the stages out
  config: *pool
  files: *helper
  run: ./Run.ps1 Set A, B -Other @{ Tag = 'b'; SkipTag = 'pool' }; "$((Get-DscRunnerPlan node.yml -Tag b).ForEach{ "$($_.InstanceName):$($_.Stage)" })"
  output:
    - '[B Out !Out !B Healthy In !In] a:Skipped out:Changed b:Changed healthy:Unchanged in:Changed'
    - 'out:BeforeChange b: healthy:AfterChange in:AfterChange'

- name: AfterChange waits while tags leave out the resource that failed, and no longer
  config: *pool
  files: *helper
  run: $null = ./Run.ps1 Set A, B -Failing B; 'a', 'a', 'b' | ForEach-Object { ./Run.ps1 Set -Other @{ Tag = $_ } }
  output:
    - &waiting '[A] a:Unchanged b:Skipped out:Unchanged healthy:Drifted in:Skipped'
    - *waiting
    - '[B Healthy In !In] a:Skipped b:Unchanged out:Unchanged healthy:Unchanged in:Changed'

- name: a resource that failed may be the one that tags leave out under another name
  config: *pool
  files: *helper
  run: |
    $null = ./Run.ps1 Set B -Failing B
    Set-Content node.yml (Get-Content node.yml -Raw).Replace('name: b,', 'name: c,')
    ./Run.ps1 Set -Other @{ Tag = 'a' }; ./Run.ps1 Set
  output:
    - '[A] a:Unchanged c:Skipped out:Unchanged healthy:Drifted in:Skipped'
    - '[A B Healthy In !In] a:Unchanged c:Unchanged out:Unchanged healthy:Unchanged in:Changed'

- name: a preview shows them without calling them, and leaves nothing due
  config: *pool
  files: *helper
  run: ./Run.ps1 Set B -Other @{ WhatIf = $true }; ./Run.ps1 Set -Other @{ WhatIf = $true }
  log:
    - 'What if: [T/Out/out] would run before the change.'
    - 'What if: [T/B/b] would be set.'
    - 'What if: [T/In/in] would run after the change.'
  output: ['[A B] a:Unchanged out:Drifted b:Drifted healthy:Drifted in:Drifted', *idle]

- name: a notification from an earlier run is a change, and a stop leaves the node red
  config: |
    resources:
      - { type: T/Out, name: out, properties: {}, stage: BeforeChange }
      - { type: T/A, name: a, properties: {}, notify: T/R/r, postCondition: (result).InDesiredState -or (stopProcessing) }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
      - { type: T/In, name: in, properties: {}, stage: AfterChange }
  files: *helper
  run: ./Run.ps1 Set A; ./Run.ps1 Set
  output:
    - '[A Out !Out !A] out:Changed a:Changed r:Skipped in:Drifted'
    - '[A R Out !Out !R In !In] a:Unchanged out:Changed r:Changed in:Changed'

- name: the resource that was interrupted for BeforeChange keeps its name, its facts and its secret
  config: |
    resources:
      - { type: T/Out, name: out, properties: { Cores: $($Facts.Cores) }, stage: BeforeChange }
      - type: T/A
        name: a
        properties: { Password: hunter2-of-a }
        postExecutionScript: '"$script:currentResourceKey $($Facts.Cores -gt 0) hunter2-of-a"'
  mode: Set
  settings: { AllowExecutionScripts: true }
  engine: { Test A: $drift }
  log: ['[1/2] OK T/Out/out (ms)', 'T/A/a True [REDACTED]', '[2/2] OK T/A/a (ms)']
  hidden: [hunter2-of-a]

- name: an instance gives its stage to its members, and the two stages may undo each other
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/Composites/Return.yml: 'resources: [{ type: T/Healthy, name: healthy, properties: {} }, { type: T/In, name: in, properties: {} }]'
    repo/Projects/Prod/web.yml: 'resources: [{ type: Composite/Return, name: back, stage: AfterChange }, { type: T/A, name: a, properties: {} }]'
  engine: { Test A: $drift }
  run: Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set -EngineAction $engine
  calls: [Test A, Set A, Get A, Test Healthy, Get Healthy, Test In, Get In]

- name: a link against the order of the stages, or a stage that is none, is found by the check
  config: |
    resources:
      - { type: T/Out, name: out, properties: {}, stage: BeforeChange, dependsOn: T/A/a }
      - { type: T/Log, name: log, properties: {}, stage: BeforeChange, notify: T/A/a }
      - { type: T/A, name: a, properties: {}, dependsOn: T/In/in }
      - { type: T/In, name: in, properties: {}, stage: AfterChange }
      - { type: T/B, name: b, properties: {}, stage: Before, notify: T/In/in }
      - { type: T/C, name: c, properties: {}, stages: AfterChange }
      - { type: T/D, name: d, properties: { Was: $((reference 'log').State) }, stage: AfterChange }
  run: (Test-DscRunnerConfiguration node.yml).Where({ $_.Severity -eq 'Error' -and $_.Code -ne 'CircularDependency' }).ForEach({ "$($_.Line) $($_.Message)" })
  output:
    - 2 Resource [T/Out/out] has the stage BeforeChange, so it cannot depend on [T/A/a], which has no stage.
    - 3 Resource [T/Log/log] has the stage BeforeChange, so it cannot notify [T/A/a], which has no stage.
    - 4 Resource [T/A/a] has no stage, so it cannot depend on [T/In/in], which has the stage AfterChange.
    - 6 The 'stage' of resource [T/B/b] must be BeforeChange or AfterChange.
    - 7 …unknown key 'stages'.
    - 8 Resource [T/D/d] calls reference 'log', which has the stage BeforeChange, and so may not have run.
