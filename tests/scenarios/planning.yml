- name: under Set, a cycle in the last node stops the run before the first change
  files: &nodes
    nodes/a.yml: 'resources: [{ type: T/A, name: a, properties: {} }]'
    nodes/z.yml: |
      resources:
        - { type: T/Y, name: y, properties: {}, dependsOn: T/Z/z }
        - { type: T/Z, name: z, properties: {}, dependsOn: T/Y/y }
  engine: { Test A: $drift }
  run: |
    try { Invoke-DscRunner -ConfigurationDirectory nodes -Mode Set -EngineAction $engine -ReportPath reports }
    catch { $_.FullyQualifiedErrorId }
    $report = Get-Content reports/report.json | ConvertFrom-Json
    "$($report.Status) $($report.NotRun) $($report.Configurations.NodeName) $($report.Configurations.Status)"
  calls: []
  output: [CircularDependency, Aborted a z AbortedByException]

- name: under Test, the nodes before the one with a cycle are still tested
  files: *nodes
  run: Invoke-DscRunner -ConfigurationDirectory nodes -EngineAction $engine
  calls: [Test A, Get A]
  throws: CircularDependency z.yml:2 …

- name: under Set, every fault that needs no call is found first
  files:
    nodes/a.yml: 'resources: [{ type: T/A, name: a, properties: {} }]'
  run: |
    $faults = @(
        'resources: [',
        'resources: [{ type: T/Z, name: z, properties: {}, dependsOn: T/Z/gone }]',
        'resources: [{ type: T/Z, name: z, properties: {}, target: { action: SSH, computerName: h, port: abc } }]',
        'resources: [{ type: T/Z, name: z, properties: {}, timeoutSeconds: 30s }]',
        'resources: [{ type: T/Z, name: z, properties: {}, preExecutionScript: x }]',
        'resources: [{ type: Z, name: z, properties: {} }]',
        '{ variables: { Host: h }, resources: [{ type: T/Z, name: z, properties: {} }] }'
    )
    foreach ($fault in $faults) {
        Set-Content nodes/z.yml $fault
        try { Invoke-DscRunner -ConfigurationDirectory nodes -Mode Set -EngineAction $engine } catch { $_.FullyQualifiedErrorId }
    }
  calls: []
  output: […, UnknownDependency, InvalidResourceKey, InvalidResourceKey, ExecutionScriptsNotAllowed, MalformedResource, ReservedVariableName]

- name: a value of the wrong kind is found by the check, a dry run and a test alike
  config: |
    resources:
      - type: T/A
        name: a
        properties: {}
        target: { action: SSH, computerName: h, port: abc }
      - { type: T/B, name: b, properties: {} }
  run: |
    Test-DscRunnerConfiguration node.yml | Where-Object Code -EQ InvalidResourceKey | ForEach-Object { "$($_.Line) $($_.Message)" }
    (Start-DscRunner @start -Mode DryRun).Results[0].Status
    (Start-DscRunner @start).Results.Outcome -join ' '
  calls: [Test B, Get B]
  errors: [TargetFailed node.yml:5 …]
  output:
    - 5 The 'target.port' of resource [T/A/a] must be a whole number from 1 to 65535.
    - FAIL
    - Error Unchanged

- name: a near miss of a key that guards, orders or directs refuses the file
  run: |
    foreach ($key in 'precondtion: $false', 'dependOn: T/A/b', 'traget: {}', 'notfy: T/A/b', 'target: { acton: SSH }') {
        Set-Content node.yml "resources: [{ type: T/A, name: a, properties: {}, $key }]"
        try { Start-DscRunner node.yml -EngineAction $engine } catch { "$($_.TargetObject.Line) $($_.TargetObject.Help)" }
    }
  calls: []
  output:
    - 1 Did you mean 'preCondition'?
    - 1 Did you mean 'dependsOn'?
    - 1 Did you mean 'target'?
    - 1 Did you mean 'notify'?
    - 1 Did you mean 'action'?

- name: two resources of one identity that differ refuse the file
  config: |
    resources:
      - { type: T/A, name: a, properties: { Port: 80 } }
      - { type: T/A, name: a, properties: { Port: 81 } }
  calls: []
  throws: DuplicateResource node.yml:3 …node.yml:2 and again at …node.yml:3, and the two differ…

- name: two that are equal are one
  config: |
    resources:
      - { type: T/A, name: a, properties: { Port: 80 } }
      - { name: a, properties: { port: 80 }, type: T/A }
  records: [OK a]

- name: a computer without an action is refused where the runner would be changed
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, target: { computerName: web01 } }
  calls: []
  throws: TargetWithoutAction node.yml:2 …'web01'…

- name: an explicit Local may name a computer
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, target: { action: Local, computerName: web01 } }
  records: [OK a]

- name: a link in the form of a PowerShell configuration names the resource that fits
  config: |
    resources:
      - { type: M/Shelf, name: a, properties: {} }
      - { type: M/Box, name: a, properties: {} }
      - { type: M/Book, name: b, properties: {}, dependsOn: '[Shelf]a' }
  throws: UnknownDependency node.yml:4 …Did you mean 'M/Shelf/a'?…

- name: DependsOn among the properties is refused
  config: |
    resources:
      - { type: M/Shelf, name: a, properties: {} }
      - type: M/Book
        name: b
        properties: { DependsOn: ['[Shelf]a'] }
  throws: "MisplacedDependency node.yml:5 …'dependsOn: M/Shelf/a'…"

- name: a property that is only called DependsOn is passed on
  config: 'resources: [{ type: M/Service, name: web, properties: { DependsOn: [Tcpip] } }]'
  records: [OK web]

- name: text in brackets is text in a file of ours
  config: |
    resources: [{ type: T/A, name: a, properties: { Text: "[concat('a', 'b')]" } }]
  properties: { A: { Text: "String [concat('a', 'b')]" } }

- name: Source and Connect are no settings
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  settings: { Source: Git, Connect: None }
  warnings:
    - 'PipelineRunnerSettings.Source is ignored: it is a parameter. Pass -Source to Invoke-DscRunner.'
    - 'PipelineRunnerSettings.Connect is ignored: it is a parameter. Pass -Connect to Invoke-DscRunner.'

- name: an instance passes its timeout on, and its members may link in any case
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/Composites/Site.yml: |
      resources:
        - { type: T/Late, name: late, properties: {}, dependsOn: t/early/EARLY, timeoutSeconds: 5 }
        - { type: T/Early, name: early, properties: {} }
    repo/Projects/Prod/web.yml: 'resources: [{ type: Composite/Site, name: shop, timeoutSeconds: 60 }]'
  run: |
    $null = New-Item compiled -ItemType Directory
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -CacheDirectory compiled -EngineAction $engine
    ((Get-Content compiled/web.yml) -match 'timeoutSeconds').Trim()
  calls: [Test Early, Get Early, Test Late, Get Late]
  output: ['timeoutSeconds: 5', 'timeoutSeconds: 60']

- name: defaultTarget serves each resource that does not say otherwise
  files: &far
    team/Actions/Target/Far.ps1: |
      param($Context)
      Write-Information "open $($Context.ComputerName) $($Context.UserName) $($Context.Port)"
      @{ IsRemote = $true; ComputerName = $Context.ComputerName; PSSession = [IO.MemoryStream]::new() }
  config: |
    variables: { Domain: example.test, Port: 2222 }
    defaultTarget: { action: Far, computerName: '$(nodeName).$Domain', userName: deploy, port: $Port }
    resources:
      - { type: T/A, name: default, properties: {} }
      - { type: T/B, name: changed, properties: {}, target: { userName: root$x } }
      - { type: T/C, name: replaced, properties: {}, target: { action: Far, computerName: db } }
      - { type: T/D, name: local, properties: {}, target: { action: Local } }
  run: |
    foreach ($mode in 'Test', 'DryRun') {
        (Start-DscRunner @start -Mode $mode -ActionPath team).Results.ForEach{ "$($_.Target):$($_.ComputerName)" } -join ' '
    }
  log: [open node.example.test deploy 2222, open node.example.test root$x 2222, open db…]
  output:
    - 'Far:node.example.test Far:node.example.test Far:db Local:'
    - 'Far:node.example.test Far:node.example.test Far:db Local:'

- name: a defaultTarget with an undefined name reaches no host
  files: *far
  config: |
    defaultTarget: { action: Far, computerName: web$Numbr }
    resources: [{ type: T/A, name: a, properties: {} }]
  run: Start-DscRunner @start -ActionPath team
  calls: []
  errors: [TargetFailed node.yml:1 …Numbr…]

- name: a misspelt defaultTarget, or one without an action, never leaves the work to the runner
  run: |
    foreach ($line in 'defaultTraget: { action: SSH }', 'defaultTarget: { computerName: web }', 'defaultTarget: web') {
        Set-Content node.yml $line, 'resources: [{ type: T/A, name: a, properties: {} }]'
        try { Start-DscRunner node.yml -EngineAction $engine } catch { $_.FullyQualifiedErrorId }
    }
  calls: []
  output: [MisspeltKey, TargetWithoutAction, InvalidResourceKey]
