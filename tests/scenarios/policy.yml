- name: a rule's change is judged too, and a file that complies says so
  files:
    repo/Datum.yml: &definition |
      ResolutionPrecedence: ['Projects/$($Node.ProjectPresence)/$($Node.Project)', Platform/Base]
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
      lookup_options: { variables: deep }
    repo/Policy.yml: &policy |
      PolicyVersion: 1
      Default: Deny
      Layers:
        - Name: team
          Paths: [Projects/*]
          Capabilities: { Resources: [T/*], Engines: ['(inline*'], Targets: [Local, Far], RemoteTargets: ['*.team'], Environment: [Shared] }
        - Name: platform
          Paths: ['*']
          Capabilities: { Resources: ['*'], Engines: ['*'], Targets: ['*'], RemoteTargets: ['*'], DefaultTarget: true }
    repo/Projects/Live/web.yml: &node 'resources: [{ type: T/A, name: a, properties: {} }]'
    repo/Platform/Base.yml: ''
    rules/Pipeline Rules/Format/Add-Root.ps1: |
      param($PipelineResources)
      $PipelineResources
      @{ type = 'Root/B'; name = 'b'; properties = @{} }
  run: |
    (Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine).Status
    Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -ActionPath rules
  calls: [Test A, Get A]
  output: [Completed]
  log: ["Capability policy: 2 layer(s) from '…Policy.yml', default Deny.", 'Capability policy: the file complies (policy …).']
  throws: "PolicyViolation …Capability policy: 1 violation(s) in node 'web'; no resource was run. Policy: …Resource [Root/B/b] uses the type 'Root/B', which is not allowed for layer(s) team…"

- name: a worker holds a rule's change to the policy
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *node
    repo/Platform/Base.yml: ''
    rules/Pipeline Rules/PreParse/Add-Sudo.ps1: |
      param($PipelineResources)
      $PipelineResources[0].target = @{ sudo = $true }
  run: |
    try { Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction { throw 'called' } -ActionPath rules -ThrottleLimit 2 }
    catch { "$_" -like '*uses sudo, which is not allowed for layer(s) team*' }
  output: ['True']

- name: the engine is judged before any node runs
  files: &repo
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *node
    repo/Platform/Base.yml: ''
  run: Invoke-DscRunner -ConfigurationSourcePath repo -Engine DscV3
  throws: "PolicyViolation …[Capability policy] 1 violation(s); nothing was compiled or run:…uses the engine 'DscV3'…"

- name: no command takes a ready-made file from a governed repository
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *node
    repo/Platform/Base.yml: ''
    repo/Projects/Live/inner/Datum.yml: ''
    repo/Projects/Live/inner/x.yml: *node
    free.yml: *node
  run: |
    $commands = { Start-DscRunner repo/Projects/Live/web.yml -EngineAction $engine },
        { Start-DscRunner repo/Projects/Live/inner/x.yml -EngineAction $engine -PolicyBypassed },
        { Invoke-DscRunner -ConfigurationDirectory repo/Projects/Live -EngineAction $engine },
        { Invoke-DscRunner -ConfigurationFile free.yml -EngineAction $engine -RequirePolicy },
        { Get-DscRunnerPlan repo/Projects/Live/web.yml },
        { Test-DscRunnerConfiguration free.yml -PolicyPath repo/Policy.yml }
    ($commands | ForEach-Object { try { & $_ } catch { $_.TargetObject.Code } }) -join ' ' -replace 'PolicyRefusesPassthrough', 'x'
  calls: []
  output: [x x x x x x]

- name: a compiled file is held to a policy by its provenance
  files: *repo
  run: |
    Build-DatumConfiguration (New-Item out -ItemType Directory) repo $PWD
    $written = Get-Content out/web.provenance.json | ConvertFrom-Json
    "$($written.Node) $($written.SettingsLayer) $($written.Resources.'T/A/a') $($written.Layers.Layer)"
    $layer = @{ Name = 'team'; Paths = @('*'); Capabilities = @{ Resources = @('T/*') } }
    $policy = @{ PolicyVersion = 1; Default = 'Allow'; Layers = @($layer); Path = 'Policy.yml'; Sha256 = (Get-FileHash repo/Policy.yml).Hash }
    function Get-Status { try { (Start-DscRunner out/web.yml -EngineAction $engine -Policy $policy).Status } catch { $_.TargetObject.Code } }
    Get-Status
    $layer.Capabilities.Resources = @('Other/*')
    Get-Status
    $policy.Sha256 = '0' * 64
    Get-Status
  calls: [Test A, Get A]
  output: [web platform team team platform, Completed, PolicyViolation, InvalidProvenance]

- name: a layer without code exports only the variables that it is allowed
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Platform/Base.yml: ''
    repo/Projects/Live/web.yml: |
      variables: { Shared: yes1, DOTNET_STARTUP_HOOKS: /tmp/x }
      resources: [{ type: T/A, name: a, properties: { Seen: $DOTNET_STARTUP_HOOKS } }]
  run: |
    $look = { param($Context) Set-Content seen "$env:Shared|$env:DOTNET_STARTUP_HOOKS|$($Context.Property.Seen)"; @{ InDesiredState = $true } }
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $look
    Get-Content seen
    Build-DatumConfiguration (New-Item out -ItemType Directory) repo $PWD
    $null = Invoke-DscRunner -ConfigurationDirectory out -EngineAction $look
    Get-Content seen
  output: [yes1||/tmp/x, yes1||/tmp/x]

- name: a computed host and a restart are judged at use
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Platform/Base.yml: 'defaultTarget: { action: Far, computerName: $(toLower $Where) }'
    repo/Projects/Live/web.yml: '{ variables: { Where: DC.core }, resources: [{ type: T/A, name: a, properties: {} }] }'
    repo/Projects/Live/app.yml: '{ variables: { Where: APP.team }, resources: [{ type: T/B, name: b, properties: {} }] }'
    own/Actions/Target/Far.ps1: |
      param($Context)
      @{ IsRemote = $true; ComputerName = $Context.ComputerName }
  engine: { Test B: $drift, Set B: $reboot }
  run: (Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -ActionPath own -Mode Set).Configurations.Results.ErrorMessage
  calls: [Test B, Set B, Get B]
  output:
    - 'Capability policy: resource [T/B/b] uses a restart of its target, which is not allowed for layer(s) team.'
    - "Capability policy: resource [T/A/a] uses the computer 'dc.core', which is not allowed for layer(s) team."
  errors: [SetFailed…, TargetFailed…]

- name: the report runs nothing, and says what each declaration comes to
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *node
    repo/Platform/Base.yml: ''
    repo/Projects/Live/db.yml: |
      Role: '[x={ throw 1 }=]'
      resources: [{ type: Root/B, name: b }]
    repo/Platform/Broken.yml: '{'
  run: |
    $report = Get-DscCapabilityPolicyReport repo
    "$($report.Default) $($report.HasError) $($report.Layers.FileCount) $($report.Layers[0].Capabilities.Sudo)"
    $report.Resources.ForEach({ "$($_.Name) $($_.Layer) $($_.Allowed)" })
    "$($report.Findings.Code)"
    (Get-DscCapabilityPolicyReport repo -AsText) -match '^REFUSED'
    ($report | Out-String) -match '2 declared, 1 refused'
  output:
    - Deny True 2 3 False
    - b team False
    - a team True
    - DefinitionFileOwner PreCompileRefusal UnreadableFile DeclarationRefused
    - REFUSED Root/B/b in Projects/Live/db.yml (team)
    - 'True'

- name: a ciphertext that an expression puts together is not opened
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Platform/Base.yml: ''
    repo/Projects/Live/web.yml: |
      variables: { Start: AGE, Rest: (YWdlAAAA) }
      resources: [{ type: T/A, name: a, properties: { Stolen: $Start$Rest } }]
  run: (Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine).Configurations.Results.ErrorMessage
  calls: []
  output: ['Capability policy: resource [T/A/a] uses an encrypted value, which is not allowed for layer(s) team.']
  errors: [PropertiesUnresolved…]

- name: a layer may not read what another's script has made of a secret
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: |
      PolicyVersion: 1
      Default: Allow
      Layers:
        - { Name: team, Paths: [Projects/*], Capabilities: { Secrets: [], DatumScriptBlocks: false, ExecutionScripts: false } }
        - { Name: platform, Paths: ['*'] }
    repo/Projects/Live/web.yml: |
      defaultTarget: { action: SSH, computerName: $Started, userName: $Header }
    repo/Platform/Base.yml: |
      resources:
        - type: T/A
          name: a
          preExecutionScript: $script:Header = (secret 'TOKEN').ToUpper()
          postExecutionScript: $script:Started = Get-Date
  run: (Test-DscRunnerConfiguration repo | Where-Object Code -EQ PolicyViolation).ForEach({ "$($_.Line) $($_.Message)" })
  output: ['1 The defaultTarget can read the secret of [T/A/a], which is not allowed for layer(s) team…']
