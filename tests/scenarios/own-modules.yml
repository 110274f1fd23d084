# Own/Voice writes what the module Words says to the file said-<name>.
- name: every command finds a repository's modules, and leaves none loaded
  files: &repository
    repo/Datum.yml: &definition |
      ResolutionPrecedence: ['Projects/$($Node.ProjectPresence)/$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0', Engine: Direct }
    repo/Projects/Live/web.yml: &node 'resources: [{ type: Own/Voice, name: v, properties: { Name: v } }]'
    repo/Modules/Own/Own.psd1: &manifest "@{ RootModule = 'Own.psm1'; ModuleVersion = '1.0'; DscResourcesToExport = 'Voice'; RequiredModules = 'Words' }"
    repo/Modules/Own/Own.psm1: &class |
      [DscResource()]
      class Voice {
          [DscProperty(Key)] [string] $Name
          [Voice] Get() { return $this }
          [void] Set() { }
          [bool] Test() { [IO.File]::WriteAllText("$PWD/said-$($this.Name)", (Get-Word)); return $true }
      }
    repo/Modules/Words/Words.psm1: &words "function Get-Word { 'own' }"
  run: |
    @(Test-DscRunnerConfiguration repo).Count
    (Get-DscRunnerPlan repo).Resource
    (Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun).Status
    (Invoke-DscRunner -ConfigurationSourcePath repo).Status
    Get-Content said-v
    @(Get-Module -All Own, Words).Count
  output: ['0', Own/Voice/v, Completed, Completed, own, '0']

- name: the check holds a resource to the repository's module
  files:
    repo/Datum.yml: *definition
    repo/Projects/Live/web.yml: 'resources: [{ type: Own/Voice, name: v, properties: { Name: v, Nmae: v } }]'
    repo/modules/Own/Own.psd1: *manifest
    repo/modules/Own/Own.psm1: *class
    repo/modules/Words/Words.psm1: *words
  run: (Test-DscRunnerConfiguration repo).Message
  output: ['…Nmae…']

- name: a worker process and the Process target find them
  files:
    repo/Datum.yml: *definition
    repo/Projects/Live/web.yml: *node
    repo/Projects/Live/db.yml: 'resources: [{ type: Own/Voice, name: p, target: { action: Process }, properties: { Name: p } }]'
    repo/Modules/Own/Own.psd1: *manifest
    repo/Modules/Own/Own.psm1: *class
    repo/Modules/Words/Words.psm1: *words
  run: Invoke-DscRunner -ConfigurationSourcePath repo -ThrottleLimit 2
  records: [OK p, OK v]

- name: a module that the caller has imported stays loaded
  files: *repository
  run: |
    Import-Module ./repo/Modules/Words -Global
    (Invoke-DscRunner -ConfigurationSourcePath repo).Status
    (Get-Module Words).Name
    Remove-Module Words
  output: [Completed, Words]

- name: the last reporter still has them, and a script keeps its own change of the variable
  files: *repository
  env: { PSModulePath: unused }
  run: |
    $env:PSModulePath = $before = "$PSHOME/Modules"
    $connect = { $env:PSModulePath += [IO.Path]::PathSeparator + 'added' }
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -ConnectAction $connect -ReportAction { Set-Content last (Get-Word) }
    Get-Content last
    $env:PSModulePath.Substring($before.Length + 1)
  output: [own, added]

- name: the variable is put back after a run that throws
  files: *repository
  run: Invoke-DscRunner -ConfigurationSourcePath repo -ConnectAction { throw (Get-Word) }
  throws: '…own…'

- name: the variable is put back after Ctrl+C
  files: *repository
  env: { PSModulePath: unused }
  run: |
    $module = Join-Path (Get-Module Dsc.PipelineRunner).ModuleBase Dsc.PipelineRunner.psd1
    $shell = [powershell]::Create().AddScript({
            Import-Module $args[0]
            Set-Location -LiteralPath $args[1]
            Invoke-DscRunner -ConfigurationSourcePath repo -ConnectAction { Set-Content begun ''; Start-Sleep 120 }
        }).AddArgument($module).AddArgument("$PWD")
    $running = $shell.BeginInvoke()
    while (-not (Test-Path begun) -and -not $running.IsCompleted) { Start-Sleep -Milliseconds 20 }
    $env:PSModulePath.Contains("$PWD")
    $shell.Stop()
    $env:PSModulePath.Contains("$PWD")
    $shell.Dispose()
  output: ['True', 'False']

- name: compiled files have only the installed modules
  files: *repository
  run: |
    Build-DatumConfiguration -ConfigurationPath repo -OutputPath (New-Item compiled -ItemType Directory) -AllowedRoot .
    try { Invoke-DscRunner -ConfigurationDirectory compiled -Engine Direct } catch { 'refused' }
  output: [refused]
  log: ['…Module [Own] is not installed…']

- name: each side of a comparison has its own handlers and composites
  files:
    old/Datum.yml: &with_handler |
      ResolutionPrecedence: ['Projects/$($Node.ProjectPresence)/$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
      DatumHandlers: { 'Ages::Age': { SkipDuringLoad: true } }
    old/Projects/Live/web.yml: &handled |
      resources:
        - { type: T/A, name: a, properties: { Text: '[age]' } }
        - { type: Kit/Pair, name: pair, properties: {} }
    old/Modules/Ages/Ages.psm1: &old_handler |
      function Test-AgeFilter { param([Parameter(ValueFromPipeline)] $InputObject) $InputObject -eq '[age]' }
      function Invoke-AgeAction { 'old' }
    old/Modules/Kit/Kit.psd1: "@{ ModuleVersion = '1.0' }"
    old/Modules/Kit/DSCResources/Pair/Pair.schema.psm1: |
      Configuration Pair { Import-DscResource -ModuleName Rival; Site one { Name = 'old' } }
    new/Datum.yml: *with_handler
    new/Projects/Live/web.yml: *handled
    new/Modules/Ages/Ages.psm1: |
      function Test-AgeFilter { param([Parameter(ValueFromPipeline)] $InputObject) $InputObject -eq '[age]' }
      function Invoke-AgeAction { 'new' }
    new/Modules/Kit/Kit.psd1: "@{ ModuleVersion = '1.0' }"
    new/Modules/Kit/DSCResources/Pair/Pair.schema.psm1: |
      Configuration Pair { Import-DscResource -ModuleName Rival; Site one { Name = 'new' } }
  run: (Compare-DscRunnerConfiguration old new).Properties.ForEach({ "$($_.Before) to $($_.After)" })
  output: [old to new, old to new]

- name: two runspaces take turns, and neither sees the other's modules
  files:
    a/Datum.yml: *definition
    a/Projects/Live/web.yml: &plain 'resources: [{ type: T/A, name: a, properties: {} }]'
    a/Modules/OnlyA/OnlyA.psm1: ''
    b/Datum.yml: *definition
    b/Projects/Live/web.yml: *plain
    b/Modules/OnlyB/OnlyB.psm1: ''
    c/Datum.yml: *definition
    c/Projects/Live/web.yml: *plain
  env: { PSModulePath: unused }
  run: |
    $module = Join-Path (Get-Module Dsc.PipelineRunner).ModuleBase Dsc.PipelineRunner.psd1
    'a', 'b', 'c' | ForEach-Object -Parallel {
        Import-Module $using:module
        $log = "$PWD/$_.log"
        $look = { Start-Sleep -Milliseconds 400; Add-Content $log "[$((Get-Module -ListAvailable Only*).Name)]" }.GetNewClosure()
        $null = Invoke-DscRunner -ConfigurationSourcePath $_ -Node web -ConnectAction $look -EngineAction { @{ InDesiredState = $true } }
    }
    Get-Content a.log, b.log, c.log
    $env:PSModulePath.Contains("$PWD")
  output: ['[OnlyA]', '[OnlyB]', '[]', 'False']

- name: a script can run another repository without waiting for its own run
  files: *repository
  run: |
    $inner = { Set-Content inner (Invoke-DscRunner -ConfigurationSourcePath repo).Status }
    (Invoke-DscRunner -ConfigurationSourcePath repo -ConnectAction $inner).Status
    Get-Content inner
  output: [Completed, Completed]

- name: an installed copy wins with a warning, unless a pin asks for the repository's version
  files:
    repo/Datum.yml: *definition
    repo/Projects/Live/web.yml: *node
    repo/Modules/Own/Own.psd1: "@{ RootModule = 'Own.psm1'; ModuleVersion = '2.0'; DscResourcesToExport = 'Voice' }"
    repo/Modules/Own/Own.psm1: |
      [DscResource()]
      class Voice {
          [DscProperty(Key)] [string] $Name
          [Voice] Get() { return $this }
          [void] Set() { }
          [bool] Test() { [IO.File]::WriteAllText("$PWD/said-v", 'newer'); return $true }
      }
    installed/Own/Own.psd1: *manifest
    installed/Own/Own.psm1: *class
    installed/Words/Words.psm1: "function Get-Word { 'installed' }"
  env: { PSModulePath: unused }
  run: |
    $env:PSModulePath = "$PWD/installed", "$PSHOME/Modules" -join [IO.Path]::PathSeparator
    foreach ($settings in @{}, @{ Modules = @{ Own = '2.0' } }, @{ Modules = @{ Own = '1.0' } }) {
        $null = Invoke-DscRunner -ConfigurationSourcePath repo -RunnerSettings $settings
        Get-Content said-v
    }
    Get-Module -All Own, Words | Remove-Module -Force
  output: [installed, newer, installed]
  warnings:
    - &hidden "…The module 'Own' is also installed, so the repository's copy is not used.…"
    - *hidden

- name: a folder that the caller has put on PSModulePath draws no warning
  files: *repository
  env: { PSModulePath: unused }
  run: |
    $env:PSModulePath = "$PWD/repo/Modules", "$PSHOME/Modules" -join [IO.Path]::PathSeparator
    Invoke-DscRunner -ConfigurationSourcePath repo
    Get-Module -All Own, Words | Remove-Module -Force
  records: [OK v]

- name: layers in a folder named Modules are no modules
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: [Modules/Classic/Classic]
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
    repo/Projects/Live/web.yml: ''
    repo/Modules/Classic/Classic.psd1: "@{ resources = @(@{ type = 'T/A'; name = 'a'; properties = @{} }) }"
    repo/Modules/Other/Other.psd1: '@{}'
  engine: { Test A: '@{ InDesiredState = -not (Get-Module -ListAvailable Other) }' }
  run: Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine
  records: [OK a]

- name: the modules that a DscWorkshop has downloaded also run
  files:
    shop/source/Datum.yml: 'ResolutionPrecedence: [AllNodes/$($Node.Name)]'
    shop/source/AllNodes/localhost.yml: *node
    shop/output/RequiredModules/Own/1.0/Own.psd1: *manifest
    shop/output/RequiredModules/Own/1.0/Own.psm1: *class
    shop/output/RequiredModules/Words/Words.psm1: *words
  run: Invoke-DscRunner -ConfigurationSourcePath shop
  records: [OK v]

- name: under a policy a module runs when its owner may run code
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: &policy |
      PolicyVersion: 1
      Default: Allow
      Layers:
        - Name: team
          Paths: [Projects/*, '*/.hidden/*']
          Capabilities: { DatumScriptBlocks: false, ExecutionScripts: false }
        - { Name: platform, Paths: ['*'] }
    repo/Projects/Live/web.yml: *node
    repo/Modules/Own/Own.psd1: *manifest
    repo/Modules/Own/Own.psm1: *class
    repo/Modules/Words/Words.psm1: *words
  run: Invoke-DscRunner -ConfigurationSourcePath repo -RequirePolicy
  records: [OK v]

- name: one file of a layer without code refuses the module, in the check too
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *node
    repo/Modules/Own/Own.psd1: *manifest
    repo/Modules/Own/Own.psm1: *class
    repo/Modules/Own/.hidden/notes.txt: ''
  run: |
    (Test-DscRunnerConfiguration repo).ForEach({ "$($_.Severity) $($_.Code) $(Split-Path -Leaf $_.File) $($_.Message) $($_.Help)" })
    Invoke-DscRunner -ConfigurationSourcePath repo -WarningAction Ignore
  output:
    - "Warning PolicyViolation notes.txt The module 'Own' is not used. …"
    - >-
      Error PolicyViolation web.yml Resource [Own/Voice/v] cannot run. The module 'Own' is not used. The file
      'Modules/Own/.hidden/notes.txt' is part of a PowerShell module, which is not allowed for layer(s) team. Only a layer
      that may run code can own a module. To allow it, set 'DatumScriptBlocks: true' for the layer 'team' at …Policy.yml:6.
  throws: 'PolicyViolation …nothing was compiled or run:…Resource [Own/Voice/v] cannot run.…'

- name: a refused handler is not reported as missing
  files:
    repo/Datum.yml: *with_handler
    repo/Policy.yml: *policy
    repo/Projects/Live/web.yml: *plain
    repo/Modules/Ages/Ages.psm1: *old_handler
    repo/Modules/Ages/.hidden/notes.txt: ''
  run: Invoke-DscRunner -ConfigurationSourcePath repo
  throws: "PolicyViolation …The module 'Ages' is not used. The file 'Modules/Ages/.hidden/notes.txt' is part of…"
