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
  engine: { Test A: $drift, Set A: 'Write-Information (Get-ChildItem state -Recurse -Filter notified-* | Get-Content); @{}' }
  run: Start-DscRunner @start; @(Get-ChildItem state -Recurse -Filter notified-*).Count
  log: ['{"Version":2,"Node":"node","Resource":"T/R/r","Notifiers":["T/A/a"],…}']
  output: ['0']

- name: Test and a preview leave no trace
  config: *service
  env: *own
  engine: { Test A: $drift }
  run: |
    Start-DscRunner node.yml -EngineAction $engine
    Start-DscRunner node.yml -EngineAction $engine -Mode Set -WhatIf
    Test-Path state
  output: ['False']

- name: nothing is called when the node's state cannot be kept
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  files: { state: a file }
  mode: Set
  env: *own
  calls: []
  errors:
    - NodeStateFailed node.yml:1 … The node's state cannot be kept in … PIPELINERUNNER_STATE_DIRECTORY on that machine …

- name: a record that is damaged, or of a later release, fails the node and is left alone
  config: *service
  files: *helper
  env: *own
  run: |
    $null = ./Run.ps1 Set A -Failing R
    $record = Get-ChildItem state -Recurse -Filter notified-*
    foreach ($text in (Get-Content $record).Replace('"Version":2', '"Version":3'), '{"Vers') {
        Set-Content $record $text
        ./Run.ps1 Set
    }
    Get-Content $record
  output:
    - &unreadable "[] Unchanged Unchanged Unchanged Error A notification is damaged, or was written by a later release. … delete '…notified-….json' on the runner."
    - *unreadable
    - '{"Vers'

- name: it follows its resource into another case, and to a new name
  config: *service
  files: *helper
  run: |
    foreach ($name in 'R', 'restart') {
        $null = ./Run.ps1 Set A -Failing R
        (Get-Content node.yml) -creplace '(?<=T/R/|T/R, name: )\w+', $name | Set-Content node.yml
        ./Run.ps1 Set; ./Run.ps1 Set
    }
  output: [&once '[R] Unchanged Unchanged Changed', &settled '[] Unchanged Unchanged Unchanged', *once, *settled]

- name: one whose resource is gone fails every run, until its file is deleted
  config: *service
  files: *helper
  run: |
    $null = ./Run.ps1 Set A -Failing R
    Set-Content node.yml 'resources: [{ type: T/A, name: a, properties: {} }]'
    ./Run.ps1 Test
    ($told = ./Run.ps1 Set)
    Remove-Item $told.Split("'")[-2]
    ./Run.ps1 Set
  output:
    - &gone "[] Unchanged Error Resource [T/R/r] was notified by [T/A/a] in an earlier run, and the configuration no longer has it. … To drop it, delete '…' on the runner."
    - *gone
    - '[] Unchanged'

- name: a new name is not guessed among several
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: [T/R/r, T/S/s] }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
      - { type: T/S, name: s, properties: {}, refreshOnly: true }
  files: *helper
  run: |
    $null = ./Run.ps1 Set A -Failing R
    (Get-Content node.yml) -notmatch 'T/R, name' -replace 'T/R/r, ' | Set-Content node.yml
    ./Run.ps1 Set
  output: ['[] Unchanged Unchanged Error Resource [T/R/r] was notified …']

- name: a run whose tags leave the resource out is not green
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
      - { type: T/B, name: b, properties: {}, tags: other }
  files: *helper
  run: $null = ./Run.ps1 Set A -Failing R; ./Run.ps1 Set -Other @{ Tag = 'other' }; ./Run.ps1 Set
  output: ['[] Skipped Unchanged Skipped Drifted Resource [T/R/r] … -Tag or -SkipTag leaves it out. …', *once]

- name: a notifier that failed keeps its notification, while another's is delivered
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, notify: T/R/r }
      - { type: T/B, name: b, properties: {}, notify: T/R/r }
      - { type: T/R, name: r, properties: {} }
  files: *helper
  run: |
    $going = @{ RunnerSettings = @{ OnDependencyFailure = 'Continue' } }
    ./Run.ps1 Set A, B -Failing B -Other $going; ./Run.ps1 Set B -Failing B -Other $going; ./Run.ps1 Set; ./Run.ps1 Set
  output: ['[A B R] Changed Error Changed', '[B] Unchanged Error Unchanged', *once, *settled]

- name: many notifiers share one record, also along a link between two instances
  files:
    repo/Datum.yml: &datum |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/Composites/Files.yml: 'resources: [{ type: T/A, name: a, properties: {} }, { type: T/A, name: b, properties: {} }, { type: T/A, name: c, properties: {} }]'
    repo/Composites/Services.yml: 'resources: [{ type: T/R, name: r, properties: {} }, { type: T/R, name: s, properties: {} }]'
    repo/Projects/Prod/web.yml: |
      resources:
        - { type: Composite/Files, name: files, notify: Composite/Services/services }
        - { type: Composite/Services, name: services, refreshOnly: true }
  env: *own
  engine: { Test A: $drift, Set R: throw 'no' }
  run: |
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set -EngineAction $engine -ErrorAction Ignore
    @(Get-ChildItem state -Recurse -Filter notified-*).Count
    "$((Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set -EngineAction { @{ InDesiredState = $true } }).Configurations.Results.Outcome)"
  output: ['2', Unchanged Unchanged Unchanged Changed Changed]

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
  warnings: ["Resource [T/R/r] is still due for the configuration '…node.yml', and is left to it. … delete '…'."]

- name: a folder that is gone hands it on to a copy, and to nothing else
  files: { old/web.yml: *service, copy/web.yml: *service, app/web.yml: 'resources: [{ type: T/App, name: app, properties: {} }]', Run.ps1: *script }
  run: $null = ./Run.ps1 Set A -Failing R -Path old/web.yml; Remove-Item old -Recurse; ./Run.ps1 Set -Path app/web.yml; ./Run.ps1 Set -Path copy/web.yml
  output: ['[] Unchanged', *once]

- name: a parallel run delivers what a serial one left, also from another checkout
  files:
    one/.git/HEAD: &head 'ref: refs/heads/main'
    one/.git/config: &origin |
      [remote "origin"]
          url = https://example.test/ops/estate.git
    one/Datum.yml: *datum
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

- name: two configurations of one repository each get their own, from compiled files and from a fork too
  files: &twins
    one/.git/HEAD: *head
    one/.git/config: *origin
    one/prod/Datum.yml: *datum
    one/prod/Projects/Live/localhost.yml: *service
    one/stage/Datum.yml: *datum
    one/stage/Projects/Live/localhost.yml: *service
  engine: &breaking { Test A: $drift, Set R: throw 'no' }
  run: |
    Copy-Item one fork -Recurse -Force
    Copy-Item one/prod, one/stage (New-Item export -ItemType Directory) -Recurse
    (Get-Content one/.git/config) -replace 'ops/', 'me/' | Set-Content fork/.git/config
    'prod', 'stage' | ForEach-Object { Build-DatumConfiguration -ConfigurationPath one/$_ -OutputPath (New-Item out/$_ -ItemType Directory) -AllowedRoot . }
    foreach ($way in @('ConfigurationSourcePath', 'one'), @('ConfigurationSourcePath', 'fork'), @('ConfigurationDirectory', 'out'), @('ConfigurationSourcePath', 'export')) {
        $null = Invoke-DscRunner -ConfigurationSourcePath one/prod -Mode Set -EngineAction $engine -ErrorAction Ignore
        $changes = foreach ($name in 'stage', 'prod', 'prod') {
            $source = @{ $way[0] = "$($way[1])/$name" }
            $run = Invoke-DscRunner @source -Mode Set -EngineAction { @{ InDesiredState = $true } }
            "$($run.Status) $($run.ChangeCount)"
        }
        $changes -join ', '
    }
  output: [&theirs 'Completed 0, Completed 1, Completed 0', *theirs, *theirs, *theirs]
  warnings: [&unsure "Resource [T/R/r] is still due for the configuration 'prod/Datum.yml', …", *unsure]

- name: it is delivered through a link, and after its configuration has moved
  unix: It makes a symbolic link.
  files: *twins
  engine: *breaking
  run: |
    $null = New-Item link -ItemType SymbolicLink -Target "$PWD/one/prod"
    foreach ($path in 'link', 'one/live') {
        $null = Invoke-DscRunner -ConfigurationSourcePath one/prod -Mode Set -EngineAction $engine -ErrorAction Ignore
        if ($path -ne 'link') { Rename-Item one/prod live }
        (Invoke-DscRunner -ConfigurationSourcePath $path -Mode Set -EngineAction { @{ InDesiredState = $true } }).ChangeCount
    }
  output: ['1', '1']

- name: another repository that configures the same node is not held to it
  files:
    one/.git/HEAD: *head
    one/.git/config: *origin
    one/web.yml: *service
    app/.git/HEAD: *head
    app/.git/config: "[remote \"origin\"]\nurl = https://example.test/app.git"
    app/web.yml: 'resources: [{ type: T/App, name: app, properties: {} }]'
    Run.ps1: *script
  run: $null = ./Run.ps1 Set A -Failing R -Path one/web.yml; ./Run.ps1 Set -Path app/web.yml; ./Run.ps1 Set -Path one/web.yml
  output: ['[] Unchanged', *once]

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
  warnings: ['Resource [T/R/r] is refreshOnly and nothing notifies it, so it is never set.…']
