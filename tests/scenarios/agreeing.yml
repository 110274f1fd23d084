# Cases on which the check, a dry run and a run could disagree. tests/suites/agreement searches for more.
- name: a condition that reads a secret through a parameter is deferred
  config: |
    parameters: { Token: { defaultValue: "$(secret 'APP_TOKEN')" } }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: startsWith (parameters 'Token') 'live' }
  env: { APP_TOKEN: live-ZEBRA }
  run: Start-DscRunner @start -Mode DryRun
  records: [OK a]
  log: ['[1/1] OK T/A/a (dry run; deferred: preCondition)']

- name: a file that only defaultTarget reads is embedded
  files:
    repo/Datum.yml: &datum |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/host.txt: web01.example.test
    repo/Projects/Prod/web.yml: |
      defaultTarget: { action: Named, computerName: $(fileText 'host.txt') }
      resources: [{ type: T/A, name: a, properties: {} }]
    team/Actions/Target/Named.ps1: 'param($Context) @{ ComputerName = $Context.ComputerName; IsRemote = $true }'
  run: |
    $null = Build-DatumConfiguration (New-Item compiled -ItemType Directory) repo -AllowedRoot .
    Remove-Item repo -Recurse
    (Invoke-DscRunner -ConfigurationDirectory compiled -ActionPath team -EngineAction $engine).Configurations.Results.ComputerName
  output: [web01.example.test]

- name: a target that cannot be used refuses the file before its first change
  mode: Set
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, target: { action: SSH, computerName: web01.invalid, connectTimeoutSeconds: 7200 } }
  calls: []
  throws: '… node.yml:3 …connectTimeoutSeconds…3600…'

- name: a key that its target does not honour is an error
  run: |
    $login = 'credential: { UserNameVariable: U, PasswordVariable: P }'
    $targets = "Process, $login", "SSH, computerName: a.invalid, $login", 'WinRM, computerName: a.invalid, subsystem: a', 'WinRM, computerName: a.invalid, userName: ops'
    foreach ($target in $targets) {
        Set-Content node.yml "resources: [{ type: T/A, name: a, properties: {}, target: { action: $target } }]"
        (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'Direct' }).Where{ $_.Severity -eq 'Error' }.Message
        try { Start-DscRunner @start -Mode Set } catch { $_.FullyQualifiedErrorId }
    }
  calls: []
  output:
    - …Process…does not honour the key 'credential'…
    - TargetKeyIgnored
    - …SSH…does not honour the key 'credential'…
    - TargetKeyIgnored
    - …WinRM…does not honour the key 'subsystem'…
    - TargetKeyIgnored
    - …WinRM…does not honour the key 'userName'…
    - TargetKeyIgnored

- name: another tool's key is an error that names ours
  run: |
    foreach ($key in 'when', 'onlyif', 'unless', 'require', 'become', 'loop', 'PsDscRunAsCredential') {
        Set-Content node.yml "resources: [{ type: T/A, name: a, properties: {}, ${key}: x }]"
        try { Start-DscRunner @start -Mode Set } catch { "$($_.FullyQualifiedErrorId) $_ $(@($_.TargetObject)[0].Help)" }
    }
  calls: []
  output:
    - ForeignKey …'when'…preCondition…
    - ForeignKey …'onlyif'…preCondition…
    - ForeignKey …'unless'…preCondition…
    - ForeignKey …'require'…dependsOn…
    - ForeignKey …'become'…sudo…
    - ForeignKey …'loop'…composite…
    - ForeignKey …'PsDscRunAsCredential'…resourceCredential…

- name: the check holds resources to the modules that it can see, and names the others
  files: &modules
    Modules/Acme/Acme.psd1: "@{ RootModule = 'Acme.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Site' }"
    Modules/Acme/Acme.psm1: |
      [DscResource()] class Site {
          [DscProperty(Key)] [string] $Name
          [DscProperty()] [bool] $Enabled
          [Site] Get() { return $this }
          [bool] Test() { return $true }
          [void] Set() {}
      }
    Modules/Torn/Torn.psd1: "@{ RootModule = 'Torn.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Page' }"
    Modules/Torn/Torn.psm1: '[DscResource()] class Page { [DscProperty(Key)] [string] $Name'
  config: |
    defaultTarget: { action: SSH, computerName: web01.invalid }
    resources:
      - { type: Acme/Gadget, name: a, properties: {} }
      - { type: Acm/Site, name: b, properties: { Name: b } }
      - { type: Torn/Page, name: c, properties: { Name: c } }
      - { type: Acme/Site, name: d, properties: { Name: d, Enabled: yes } }
      - { type: Acme/Site, name: e, properties: { Name: e }, resourceCredential: { UserNameVariable: U, PasswordVariable: P, propertyName: Login } }
      - { type: Elsewhere/Thing, name: f, properties: {} }
  env: &restored { PSModulePath: unused }
  run: |
    $env:PSModulePath = "$PWD/Modules"
    (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'Direct' }).ForEach({ "$($_.Severity) $($_.Line) $($_.Message) $($_.Help)" })
  output:
    - Error 3 Resource [Gadget] was not found in module [Acme]…
    - Error 4 …Did you mean 'Acme/Site'?…
    - Error 5 Module [Torn] does not parse…
    - Error 6 Property [Enabled]…expected true or false…
    - Error 7 …Login…
  log: ['…not installed here…Elsewhere…']

- name: a missing module is named, with where it was looked for
  config: 'resources: [{ type: Elsewhere/Thing, name: a, properties: {} }]'
  env: { PSModulePath: unused, PATH: unused }
  run: |
    $env:PSModulePath = "$PWD/Modules"
    try { Start-DscRunner node.yml -Engine Direct } catch { 'refused' }
  output: [refused]
  log: ['…Module [Elsewhere] is not installed…PSModulePath: <dir>/Modules…']

- name: two instances that undo each other are a warning
  files: *modules
  config: |
    resources:
      - { type: Acme/Site, name: stop, properties: { Name: shop, Enabled: false } }
      - { type: Acme/Site, name: other, properties: { Name: blog, Enabled: true } }
      - { type: Acme/Site, name: start, properties: { Name: shop, Enabled: true } }
  env: *restored
  run: |
    $env:PSModulePath = "$PWD/Modules"
    (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'Direct' }).ForEach({ "$($_.Severity) $($_.Code) $($_.Line) $($_.Message)" })
  output: ['Warning ConflictingResources 4 …Acme/Site/stop…Enabled…']

- name: a template's mistakes are found though it reads a fact
  files: { filter.j2: '{{ Facts.Cores | tpyo }}', name.j2: '{{ Facts.Cores }} {{ Stie }}' }
  config: |
    resources:
      - { type: T/A, name: a, properties: { Text: $(template filter.j2) } }
      - { type: T/B, name: b, properties: { Text: $(template name.j2) } }
  run: |
    (Test-DscRunnerConfiguration node.yml).Where{ $_.Severity -eq 'Error' }.Line
    Start-DscRunner @start -Mode DryRun
  output: ['2', '3']
  records: ['FAIL a: …tpyo…', 'FAIL b: …Stie…']

- name: a map keeps its written order as text, in a template and for the engine
  files: { keys.j2: '{% for key in Limits %}{{ key }} {% endfor %}' }
  config: |
    variables: { Limits: { zeta: 1, Alpha: 2, mid: 3, beta: 4, omega: 5, gamma: 6 } }
    parameters: { Given: { defaultValue: { zeta: 1, Alpha: { mid: 3, beta: 4 } } } }
    resources:
      - type: T/A
        name: a
        properties:
          Keys: $($Limits.Keys -join ' ')
          Piped: $(($Limits.GetEnumerator() | ForEach-Object Value) -join '')
          Template: $(template keys.j2)
          Map: { zeta: 1, Alpha: 2, mid: 3, beta: 4 }
          Given: <params=Given>
  properties:
    A:
      Keys: String zeta Alpha mid beta omega gamma
      Piped: String 123456
      Template: String zeta Alpha mid beta omega gamma
      Map: 'Hashtable {"zeta":1,"Alpha":2,"mid":3,"beta":4}'
      Given: 'Hashtable {"zeta":1,"Alpha":{"mid":3,"beta":4}}'

- name: a handler's .NET call reads the repository's folder
  files:
    old/Datum.yml: &handlers |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
      DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
    old/Projects/Prod/web.yml: &reading |
      resources: [{ type: T/A, name: a, properties: { Text: "[x={ [IO.File]::ReadAllText('files/a.bin') }=]" } }]
    old/files/a.bin: one
    new/Datum.yml: *handlers
    new/Projects/Prod/web.yml: *reading
    new/files/a.bin: two
  run: |
    $folder = [Environment]::CurrentDirectory
    (Compare-DscRunnerConfiguration old new).Properties.ForEach({ "$($_.Before) $($_.After)" })
    $folder -eq [Environment]::CurrentDirectory
  output: [one two, 'True']

- name: shards that saw different lists of nodes are not merged
  files:
    repo/Datum.yml: *datum
    repo/Projects/Prod/b.yml: &node 'resources: [{ type: T/A, name: a, properties: {} }]'
    repo/Projects/Prod/c.yml: *node
  run: |
    $run = @{ ConfigurationSourcePath = 'repo'; EngineAction = $engine }
    $null = Invoke-DscRunner @run -Shard 1/2 -ReportPath first
    $null = Invoke-DscRunner @run -Shard 2/2 -ReportPath second
    "$((Merge-DscRunnerResult -Path first, second).Status)"
    Copy-Item repo/Projects/Prod/b.yml repo/Projects/Prod/a.yml
    $null = Invoke-DscRunner @run -Shard 2/2 -ReportPath second
    Merge-DscRunnerResult -Path first, second
  output: [Completed]
  throws: ShardMismatch …The shards differ in their list of nodes…

- name: a global variable of the caller's reaches a worker
  files:
    nodes/a.yml: &staged |
      resources: [{ type: T/A, name: a, properties: { Text: "$(coalesce $Stage 'dev') $($global:Site.City)" } }]
    nodes/b.yml: *staged
  run: |
    $global:Stage, $global:Site = 'prod', @{ City = 'oslo' }
    $echo = { @{ InDesiredState = $false; Message = $args[0].Property.Text } }
    (Invoke-DscRunner -ConfigurationDirectory nodes -ThrottleLimit 2 -EngineAction $echo).FailedResources.ErrorMessage
    Remove-Variable Stage, Site -Scope Global
  output: [prod oslo, prod oslo]

- name: a retry whose tags leave a failure out does not forget it
  config: |
    resources:
      - { type: T/Web, name: web, properties: {}, tags: web }
      - { type: T/Db, name: db, properties: {} }
  engine: { Test Db: $drift }
  run: |
    $run = @{ ConfigurationFile = 'node.yml'; EngineAction = $engine; ReportPath = 'reports' }
    foreach ($more in @{}, @{ RetryFrom = 'reports'; Tag = 'web' }, @{ RetryFrom = 'reports' }) {
        "$((Invoke-DscRunner @run @more).Status)"
    }
  output: [Failed, Failed, Failed]

- name: a fact that does not exist is an error on every path
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: $Facts.Distro -eq 'debian' }
      - { type: T/B, name: b, properties: { Path: "/srv/$($Facts['Coress'])/$(Get-Date -Format yyyy)" } }
      - { type: T/C, name: c, properties: { Text: "$($Facts.ContainsKey('x')) $($Facts.Keys.Count) $($Facts.system.Length) $($Facts.FullName)" } }
  run: |
    (Test-DscRunnerConfiguration node.yml).ForEach({ "$($_.Severity) $($_.Line) $($_.Help)" })
    Start-DscRunner @start -Mode DryRun
    Start-DscRunner @start
  output: [Error 2 …Distribution…, "Error 3 Did you mean 'Cores'?"]
  records: ["FAIL a: …no fact 'Distro'.", 'FAIL b: …Coress…', OK c, "FAIL a: …no fact 'Distro'.", 'FAIL b: …Coress…', OK c]
  errors: [FactsFailed …, FactsFailed …]

- name: what only another kind of host would evaluate is a warning
  config: |
    resources:
      - type: T/A
        name: a
        preCondition: $Facts.System -eq 'Plan9'
        properties: { Name: $OnlyThere, Caption: $(Get-NineInstance) }
  run: |
    (Test-DscRunnerConfiguration node.yml).Severity -join ' '
    Start-DscRunner @start -Mode DryRun
  output: [Warning Warning]
  records: [OK a]
  warnings: [ …OnlyThere…, …Get-NineInstance… ]

- name: a condition that a preCondition puts out of action is a warning
  config: 'resources: [{ type: T/A, name: a, properties: {}, preCondition: $true, condition: $false }]'
  run: (Test-DscRunnerConfiguration node.yml).Message
  output: ["…its 'condition' is ignored."]

- name: nothing that is meant for another host is applied to the runner
  files:
    repo/Datum.yml: *datum
    repo/Composites/Site.yml: 'resources: [{ type: T/A, name: root, properties: {}, target: { sudo: false } }]'
    repo/Projects/Prod/web.yml: |
      resources: [{ type: Composite/Site, name: shop, target: { action: SSH, computerName: web01.invalid, sudo: true } }]
    repo/Projects/Prod/db.yml: |
      target: { action: SSH, computerName: db01.invalid }
      resources: [{ type: T/A, name: a, properties: {} }]
  run: |
    (Invoke-DscRunner -ConfigurationSourcePath repo -Node web -Mode DryRun -EngineAction $engine).Configurations.Results.ComputerName
    (Test-DscRunnerConfiguration repo -Node db).ForEach({ "$($_.Severity) $($_.Line) $($_.Help)" })
  output: [web01.invalid, "Error 1 Did you mean 'defaultTarget'?"]
