- name: a repository with AllNodes and Configurations compiles with no settings, and loads each composite once
  files: &workshop
    repo/source/Datum.yml: |
      ResolutionPrecedence:
        - AllNodes\$($Node.Environment)\$($Node.Name)
        - AllNodes\$($Node.Environment)\All
        - Roles\$($Node.Role)
      DatumHandlers:
        Datum.InvokeCommand::InvokeCommand: { SkipDuringLoad: true }
        Datum.ProtectedData::ProtectedDatum: { CommandOptions: { PlainTextPassword: SomeSecret } }
      DscLocalConfigurationManagerKeyName: Lcm
      lookup_options:
        Configurations: { merge_basetype_array: Unique }
        Sites: deep
        Stamp: deep
    repo/source/AllNodes/Dev/AllNodes.yml: "{ NodeName: '*', Role: Web }"
    repo/source/AllNodes/Dev/All.yml: 'Sites: { Port: 8080 }'
    repo/source/AllNodes/Dev/web1.yml: |
      NodeName: '[x= "$($Node.Name).corp" =]'
      Configurations: [Farm]
      Farm: { DependsOn: '[Sites]Sites' }
    repo/source/AllNodes/Dev/localhost.yml: ''
    repo/source/Roles/Web.yml: |
      Configurations: [Sites]
      Sites:
        Items:
          - Name: shop
            Text: '[x={ Get-DatumSourceFile -Path $File }=]'
          - Name: blog
            Text: costs $5
            DependsOn: '[Site]site_shop'
      Lcm: { Settings: { RefreshMode: Pull }, ReportServerWeb: { RegistrationKey: k-k-k-k } }
  run: |
    Get-DscRunnerPlan repo | ForEach-Object { "$($_.NodeName) $($_.InstanceName) $($_.DependsOn.Count)" }
    Test-DatumConfiguration repo
    $run = Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun -InformationVariable told 3>$null
    "$($run.PassCount) $(@($told -like 'Sites is loaded').Count)"
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Node localhost -EngineAction $engine
  output:
    - 'localhost site_shop::[Sites]Sites 0'
    - 'localhost site_blog::[Sites]Sites 1'
    - 'web1 site_shop::[Sites]Sites 0'
    - 'web1 site_blog::[Sites]Sites 1'
    - 'web1 first::[Farm]Farm 2'
    - 'web1 site_farmed::[Sites]inner::[Farm]Farm 3'
    - 6 1
  log: ['Engine: Direct']
  properties: { Site: { Name: String blog, Port: Int32 8080, Text: String costs $5 } }
  warnings: ['These settings of the Local Configuration Manager are not applied: RefreshMode, ReportServerWeb. …']

- name: its compiled files still stand for their computers, and RunnerSettings says how to reach them
  files: *workshop
  run: |
    $null = New-Item out, Team/Actions/Target -ItemType Directory
    Set-Content Team/Actions/Target/Noted.ps1 'param($Context) @{ ComputerName = $Context.computerName; IsRemote = $true }'
    Build-DatumConfiguration out repo -AllowedRoot . 3>$null
    (Get-Content out/web1.yml) -match 'Roles' | ForEach-Object Trim
    $reaching = @{ EngineAction = $engine; ActionPath = 'Team'; RunnerSettings = @{ DefaultTarget = @{ action = 'Noted' } }; Node = 'web1' }
    (Invoke-DscRunner -ConfigurationSourcePath repo @reaching 3>$null).Configurations.Results.ComputerName | Select-Object -Unique
    (Invoke-DscRunner -ConfigurationDirectory out @reaching).Configurations.Results.ComputerName | Select-Object -Unique
    $reaching.RunnerSettings.DefaultTarget.computerName = '$(nodeName).example'
    (Invoke-DscRunner -ConfigurationDirectory out @reaching).Configurations.Results[0].ComputerName
    Start-DscRunner out/web1.yml -EngineAction $engine
  output: ["Text: 'Roles\\Web'", web1.corp, web1.corp, web1.corp.example]
  throws: NoDefaultTarget web1.yml… The node is the computer 'web1.corp'…

- name: a mistake points at the line of the layer, not into the composite
  files: *workshop
  run: |
    $role = Get-Content repo/source/Roles/Web.yml
    $edits = ('Text: costs', 'Txet: costs'), ('Items:', 'Itmes:'), ('\[Sites\]$', '[Siets]'), ('site_shop', 'site_shpo'), ('Name: blog', 'Name: broken'), ('Configurations', 'Configuration'),
        ('costs .5', '$$(secret DB)'), ('costs .5', '"[Command=hostname]"'), ('\[Sites\]$', "[Sites, Stamp]`nStmap: { Layers: a }")
    foreach ($edit in $edits) {
        $role -replace $edit | Set-Content repo/source/Roles/Web.yml
        Test-DscRunnerConfiguration repo -Node localhost | Where-Object Severity -eq Error | ForEach-Object { "$(Split-Path $_.File -Leaf):$($_.Line) $($_.Message) $($_.Help)".Trim() }
    }
  output:
    - Web.yml:7 Property [Txet] does not exist in resource [Site] in module [Classic] Did you mean 'Text'?
    - Web.yml:3 The composite Sites failed…has no parameter 'Itmes'. Did you mean 'Items'?
    - Web.yml:1 No installed module has the composite 'Siets'. Did you mean 'Sites'?
    - Web.yml:8 DependsOn names [Site]site_shpo, which the node does not have. Did you mean '[Site]site_shop'?
    - 'All.yml:1 The composite Sites failed at …Sites.schema.psm1:8: No such site.'
    - Web.yml:1 The key 'Configuration' is not one that the compile reads. Did you mean 'Configurations'?
    - Web.yml:7 $(secret …) is not read in a composite's parameters. …
    - Web.yml:7 The handler [Command=…] is not run. …
    - Web.yml:2 The key 'Stmap' is the name of no composite. Did you mean 'Stamp'?

- name: the comparison shows a one-line edit, and not the time or a new GUID
  files: *workshop
  run: |
    (Get-Content repo/source/Roles/Web.yml) -replace '\[Sites\]$', '[Sites, Stamp]' | Set-Content repo/source/Roles/Web.yml
    Copy-Item repo edited -Recurse
    (Get-Content repo/source/Roles/Web.yml) -replace '\$5', '$$6' | Set-Content edited/source/Roles/Web.yml
    Compare-DscRunnerConfiguration repo edited | ForEach-Object { "$($_.NodeName) $($_.Resource) $($_.Properties.After) $($_.Properties.Source)" }
  output: ['localhost web1 Classic/Site/site_blog::[Sites]Sites costs $6 Roles/Web.yml:7']

- name: the modules that the repository has downloaded come first, and give their versions
  files: *workshop
  run: |
    $own = New-Item repo/output/RequiredModules/Own/2.0/DSCResources/Sites -ItemType Directory
    Set-Content repo/output/RequiredModules/Own/2.0/Own.psd1 "@{ ModuleVersion = '2.0' }"
    Set-Content "$own/Sites.schema.psm1" 'Configuration Sites { param($Items, $Port) Log own { Message = $Port } }'
    (Get-DscRunnerPlan repo -Node localhost).InstanceName
    (Get-DscRunnerPlan repo -Node localhost -RunnerSettings @{ Modules = @{ Tasks = '3.0' } }).InstanceName[0]
    Set-Content repo/build.yaml 'Sampler.DscPipeline: { DscCompositeResourceModules: [Tasks] }'
    (Get-DscRunnerPlan repo -Node localhost).InstanceName[0]
  output: ['own::[Sites]Sites', 'site_shop::[Sites]Sites', 'site_shop::[Sites]Sites']

- name: an encrypted credential stays closed until the run, also where a composite writes its parts
  files: &login
    repo/Datum.yml: |
      ResolutionPrecedence: ['AllNodes\$($Node.Name)']
      DatumHandlers: { 'Datum.ProtectedData::ProtectedDatum': { CommandOptions: { PlainTextPassword: SomeSecret } } }
    repo/AllNodes/localhost.yml: |
      Configurations: [Login]
      Login:
        Use: parts
        Credential: '[ENC=PE9ianM+PFMgTj0iVHlwZSI+U3lzdGVtLk1hbmFnZW1lbnQuQXV0b21hdGlvbi5QU0NyZWRlbnRpYWw8L1M+PC9PYmpzPg==]'
  run: |
    $null = New-Item out -ItemType Directory
    Build-DatumConfiguration out repo -AllowedRoot .
    (Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun).Status
    $opener = New-Module -Name Datum.ProtectedData {
        function Unprotect-Datum { [pscredential]::new('corp\ops', [Net.NetworkCredential]::new('', 'hunter-22').SecurePassword) }
    } | Import-Module -PassThru -Global
    try { $null = Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -ReportPath reports } finally { Remove-Module $opener }
  output: [Completed]
  properties: { Site: { Name: String login, Account: 'PSCredential corp\ops:hunter-22', Text: 'String corp\ops|corp|ops|hunter-22' } }
  hidden: [hunter-22]

- name: a composite that computes with an encrypted value, or makes a password, is refused
  files: *login
  run: |
    $node = Get-Content repo/AllNodes/localhost.yml
    foreach ($use in 'upper', 'encoded', 'quoted', 'made') {
        $node -replace 'parts', $use | Set-Content repo/AllNodes/localhost.yml
        (Test-DscRunnerConfiguration repo).Code
    }
    $node -replace 'parts', 'encoded' -replace "Credential: .*", 'Token: AGE(YWdlLWVuY3J5cHRpb24)' | Set-Content repo/AllNodes/localhost.yml
    (Test-DscRunnerConfiguration repo).Code
    $node -replace 'Login', 'Choosy' | Set-Content repo/AllNodes/localhost.yml
    (Test-DscRunnerConfiguration repo).Code
  output: [SecretOutOfPlace, SecretOutOfPlace, SecretOutOfPlace, SecretInConfiguration, SecretOutOfPlace, SecretOutOfPlace]

- name: a credential can be written as a map, with its password encrypted or in clear
  files: *login
  run: |
    $null = New-Item out -ItemType Directory
    foreach ($password in 'AGE(YWdlLWVuY3J5cHRpb24)', 'hunter-22') {
        Set-Content repo/AllNodes/localhost.yml 'Configurations: [Login]', "Login: { Credential: { UserName: ops, Password: $password } }"
        Build-DatumConfiguration out repo -AllowedRoot .
        (Get-Content out/localhost.yml) -match 'Password: ' | ForEach-Object Trim
    }
  output: ['Password: AGE(YWdlLWVuY3J5cHRpb24)', 'Password: hunter-22']

- name: under a policy a composite is code, for each layer that lists it or gives it a value
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['AllNodes\$($Node.Name)', Base\All]
      lookup_options: { Sites: deep, Configurations: { merge_basetype_array: Unique } }
    repo/Base/All.yml: "Configurations: [Sites]\nSites: { Items: [{ Name: shop }] }\nvariables: { Port: 80 }\nresources: [{ type: Tasks/Sites, name: s, properties: { Port: $Port, Items: [{ Name: s }] } }]"
    repo/AllNodes/quiet.yml: 'Role: web'
    repo/AllNodes/giving.yml: 'Sites: { Port: 81 }'
    repo/AllNodes/listing.yml: 'Configurations: [Farm]'
    repo/AllNodes/typing.yml: 'resources: [{ type: Tasks/Farm, name: f }]'
    repo/AllNodes/feeding.yml: 'variables: { Port: 81 }'
    repo/AllNodes/opening.yml: 'Role: AGE(YWdlLWVuY3J5cHRpb24)'
    repo/AllNodes/steering.yml: 'NodeName: db1'
    repo/AllNodes/homing.yml: 'NodeName: localhost'
    repo/Policy.yml: |
      PolicyVersion: 1
      Default: Deny
      Layers:
        - { Name: platform, Paths: [Datum.yml, 'Base/*'], Capabilities: { DatumScriptBlocks: true, Resources: ['*'], Engines: [Direct] } }
        - { Name: teams, Paths: ['AllNodes/*'], Capabilities: { Resources: ['*'], Engines: [Direct], Targets: [SSH], RemoteTargets: ['*ing', quiet] } }
  run: |
    foreach ($node in 'quiet', 'giving', 'listing', 'typing', 'feeding', 'opening', 'steering', 'homing') {
        try { (Invoke-DscRunner -ConfigurationSourcePath repo -Node $node -Mode DryRun 3>$null).Status } catch { [regex]::Match($_, "AllNodes/$node.yml' (\w+ \w+ \w+)").Groups[1].Value }
    }
  output: [Completed, uses the composite, uses the composite, uses the composite, uses the composite, has an encrypted, stands for the, stands for the]

- name: a module's composite is the type of a resource, in a repository and in a ready-made file
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\Live\$($Node.Project)']
    repo/Projects/Live/node.yml: |
      variables: { Site: shop }
      parameters: { Port: { defaultValue: 8443 } }
      resources:
        - { type: T/Last, name: last, properties: {}, dependsOn: Tasks/Sites/web }
        - type: Tasks/Sites
          name: web
          tags: [web]
          properties: { Port: <params=Port>, Items: [{ Name: $Site, Text: costs `$5 }] }
  run: |
    $versions = @{ ConfigurationVersion = '0.5'; PipelineRunnerVersion = '2.0' }
    Get-DscRunnerPlan repo -RunnerSettings $versions | ForEach-Object { "$($_.Resource) $($_.Tags)".Trim() }
    $null = Invoke-DscRunner -ConfigurationFile repo/Projects/Live/node.yml -EngineAction $engine -Tag web
    (Get-Content repo/Projects/Live/node.yml) -replace '\$Site', '$$($$Facts.Cores)' | Set-Content late.yml
    Get-DscRunnerPlan late.yml
  output: ['Classic/Site/web::site_shop web', T/Last/last]
  properties: { Site: { Name: String shop, Port: Int32 8443, Text: String costs $5 } }
  throws: InvalidCompositeInstance late.yml:8 …This value is known only in a run, and a module's composite runs during the compile. …
