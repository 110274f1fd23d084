- name: a script converges real resources, under Direct and with no PSDesiredStateConfiguration
  files:
    site.ps1: |
      Configuration Site {
          param([Parameter(Mandatory)] [string] $Folder)
          Import-DscResource -ModuleName PSDesiredStateConfiguration, Classic
          Node $AllNodes.NodeName {
              Note second { Path = "$Folder/second"; Text = 'costs $5 `now`'; DependsOn = '[NOTE]First' }
              Note first
              {
                  Path = "$Folder/first"
                  Text = "$($Node.Role) in $($Node.Site) for $($ConfigurationData.Team)"
              }
          }
      }
    data.psd1: "@{ Team = 'ops'; AllNodes = @(@{ NodeName = '*'; Site = 'north'; Role = 'none' }, @{ NodeName = 'localhost'; Role = 'web' }) }"
  run: |
    $given = @{ ConfigurationFile = 'site.ps1'; ConfigurationData = 'data.psd1'; ConfigurationParameter = @{ Folder = "$PWD" } }
    'Test', 'Set', 'Test' | ForEach-Object { $run = Invoke-DscRunner @given -Mode $_; "$($run.PassCount) $($run.ChangeCount)" }
    Get-Content first, second
  output: ['0 0', '2 2', '2 0', web in north for ops, costs $5 `now`]
  log: ['Engine: Direct', …Classic/Note/first…, …Classic/Note/second…]

- name: a script and the MOF of Microsoft's compiler give the same resources
  files:
    site.ps1: |
      Configuration Web {
          param([pscredential] $Account)
          Import-DscResource -ModuleName Classic
          WindowsFeatureSet tools { Name = 'A', 'B'; Ensure = 'Present' }
          Site shop {
              name = 7; ensure = 'PRESENT'; Port = '8080'; Enabled = $null; Aliases = 'www'; Account = $Account
              Text = "a`r`n`"b`"\"
              Bindings = @(
                  CL_Binding { Port = 80 }
                  CL_Binding
                  {
                      Address = [version] '1.2'; Port = 443
                  }
              )
              Headers = @{ Server = 'none' }
              DependsOn = '[WindowsFeatureSet]tools'
          }
      }
    localhost.mof: |
      /* @TargetNode='localhost' */
      instance of MSFT_RoleResource as $r1 { ResourceID = "[WindowsFeature]Resource0::[WindowsFeatureSet]tools"; Name = "A";
       Ensure = "Present"; ModuleName = "PsDesiredStateConfiguration"; ModuleVersion = "0.0"; };
      instance of MSFT_RoleResource as $r2 { ResourceID = "[WindowsFeature]Resource1::[WindowsFeatureSet]tools"; Name = "B";
       Ensure = "Present"; Source = NULL; ModuleName = "PSDesiredStateConfiguration"; ModuleVersion = "1.0"; };
      instance of MSFT_Credential as $c { Password = "pa\"ss-word"; UserName = "corp\\web"; };
      instance of CL_Binding as $b1 { Port = 80; };
      instance of CL_Binding as $b2 { Address = "1.2"; Port = 443; };
      instance of CL_Site as $s {
       ResourceID = "[Site]shop"; Name = "7"; Ensure = "Present"; Port = 8080; Enabled = False; Aliases = { "www" };
       Account = $c; Text = "a\n" "\"b\"\\"; Bindings = { $b1, $b2 };
       SourceInfo = "C:\\site.ps1::5::5::Site"; ModuleName = "Classic"; ModuleVersion = "1.2.0"; ConfigurationName = "Web";
       DependsOn = { "[WindowsFeature]Resource0::[WindowsFeatureSet]tools", "[WindowsFeature]Resource1::[WindowsFeatureSet]tools" };
      };
      instance of OMI_ConfigurationDocument { Version="2.0.0"; Name="Web"; };
  run: |
    $account = @{ Account = [pscredential]::new('corp\web', [Net.NetworkCredential]::new('', 'pa"ss-word').SecurePassword) }
    Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationParameter $account -EngineAction $engine -ReportPath reports | Out-Null
    (Get-Content site.ps1) -notmatch 'Headers' | Set-Content same.ps1
    $null = New-Item mof -ItemType Directory; Move-Item localhost.mof mof
    foreach ($given in @{ ConfigurationFile = 'same.ps1'; ConfigurationParameter = $account }, @{ ConfigurationFile = 'mof/localhost.mof' }) {
        $calls = [Collections.Generic.List[string]]::new()
        $null = Invoke-DscRunner @given -EngineAction {
            param($Call)
            $given = $Call.Property.GetEnumerator() | Sort-Object Key | ForEach-Object { $_.Key; $_.Value -is [pscredential] ? $_.Value.GetNetworkCredential().Password : (ConvertTo-Json $_.Value -Compress) }
            $calls.Add("$($Call.ModuleName)/$($Call.Name) $given"); @{ InDesiredState = $true }
        }
        $texts = @($texts) + ($calls -join "`n")
    }
    $texts[-1] -ceq $texts[-2]
    Get-DscRunnerPlan mof | ForEach-Object { "$($_.InstanceName) $($_.DependsOn.Count)" }
  output: ['True', 'Resource0::[WindowsFeatureSet]tools 0', 'Resource1::[WindowsFeatureSet]tools 0', shop 2]
  properties:
    Site:
      Name: String 7
      Ensure: String Present
      Port: Int32 8080
      Enabled: Boolean False
      Aliases: Object[] ["www"]
      Account: PSCredential corp\web:pa"ss-word
      Text: "String a\n\"b\"\\"
      Bindings: 'Object[] [{"Port":80},{"Address":"1.2","Port":443}]'
      Headers: 'Hashtable {"Server":"none"}'
  hidden: [ss-word]

- name: a script's own call counts, and nothing that would apply it runs
  files:
    site.ps1: |
      param([string] $Team = 'nobody')
      function Log([string] $Text) { Write-Information "logged $Text" }
      Log 'first'
      Import-Module PSDesiredStateConfiguration
      Install-Module Classic -Force
      $Name = 'kept'
      $help = @'
      configuration Other {
      '@
      [DSCLocalConfigurationManager()]
      configuration Lcm { Node localhost { Settings { RefreshMode = 'Push' } } }
      Configuration 'Web' {
          param([string] $Port, [switch] $Fast, [string] $Tier)
          Import-DscResource -Name Site -ModuleName Classic
          LocalConfigurationManager { RebootNodeIfNeeded = $true }
          Site a { Name = "$Name $Team $Port $Fast $Tier $($AllNodes.NodeName)"; Text = $help }
      }
      Lcm
      Set-DscLocalConfigurationManager ./Lcm
      PSDesiredStateConfiguration\Start-DscConfiguration ./Old -Wait
      Web -Port 80 -Fast -Tier low -OutputPath out -ConfigurationData @{ AllNodes = @(@{ NodeName = 'own' }) } -Verbose
      New-Item after
  run: |
    Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationParameter @{ Team = 'ops'; Tier = 'high' } -EngineAction $engine
    Test-Path after, out
  output: ['False', 'False']
  log: [logged first]
  properties: { Site: { Name: String kept ops 80 True high own, Text: 'String configuration Other {' } }
  warnings:
    - 'The script calls commands that are never run: Install-Module, PSDesiredStateConfiguration\Start-DscConfiguration, Set-DscLocalConfigurationManager. …'
    - 'These settings of the Local Configuration Manager are not applied: RebootNodeIfNeeded, the configuration Lcm. …'

- name: a script that calls its configuration in a loop gives a node each time
  files:
    site.ps1: |
      Configuration Web { Node $computer { Log a { Message = $computer } } }
      foreach ($computer in 'web1', 'web2') { Web }
    twice.ps1: |
      Configuration Web { Log a { Message = $text } }
      foreach ($text in 'one', 'two') { Web }
  run: (Get-DscRunnerPlan site.ps1).NodeName; Get-DscRunnerPlan twice.ps1
  output: [web1, web2]
  throws: DuplicateNode twice.ps1 The script compiles the node 'localhost' more than once, in different ways. …

- name: of several configurations one must be named, unless it uses the others
  files:
    two.ps1: |
      Configuration One { Log one { Message = 'a' } }
      Configuration Two { Log two { Message = 'b' } }
    nested.ps1: |
      Configuration Part { param([string] $Text) Log inner { Message = "$Text $outer" } }
      Configuration Whole {
          $outer = 'seen'
          Log last { Message = 'last'; DependsOn = '[Part]p' }
          Part p { Text = 'given' }
      }
  run: |
    (Get-DscRunnerPlan two.ps1 -ConfigurationName two).InstanceName
    (Get-DscRunnerPlan nested.ps1).InstanceName
    (Invoke-DscRunner -ConfigurationFile nested.ps1 -EngineAction { @{ InDesiredState = $false; Message = $args[0].Property.Message } }).Configurations.Results[0].ErrorMessage
    Get-DscRunnerPlan two.ps1
  output: [two, 'inner::[Part]p', last, given seen]
  throws: 'ConfigurationNotChosen two.ps1 The script has several configurations. To run one, pass -ConfigurationName with one of: One, Two.'

- name: each mistake in a script is found at its line
  files:
    blocks.ps1: |
      Configuration Web {
          Import-DscResource -ModuleName Classic
          Site a {
              Name = 'a'
              Ensur = 'Present'
              Port = 'many'
          }
          File b { DestinationPath = 'b'; Type = 'Folder' }
          Note c { Path = 'c' }
          Site d { Name = 'd'; Port = 1 }
          Site e { Name = 'D'; Port = 2 }
          Site d { Name = 'other' }
          Site "$nothing" { Name = 'f' }
          Site g { Name = 'd'; Port = 1 }
      }
    keyword.ps1: |
      Configuration Web {
          Import-DscResource -ModuleName Classic
          Sitte a
          {
              Name = 'a'
          }
      }
    link.ps1: |
      Configuration Web {
          Log first { Message = 'a' }
          Log second {
              Message = 'b'
              DependsOn = '[Log]frist'
          }
      }
    error.ps1: |
      Configuration Web {
          Log a { Message = "$(Get-Content missing.txt)" }
      }
    syntax.ps1: "Configuration Web {\n  Log a { Message = 'a' }\n  if (\n}"
    both.ps1: "Configuration Web {\n  Import-DscResource -ModuleName Classic, Rival\n  Site a { Name = 'a' }\n}"
    needy.ps1: "Configuration Web {\n  param([Parameter(Mandatory)] $Port)\n  Log a { Message = $Port }\n}"
    idle.ps1: "Configuration Web { Node $AllNodes.NodeName { Log a { Message = 'a' } } }"
    asking.ps1: "$port = Read-Host Port\nConfiguration Web { Log a { Message = $port } }"
  run: |
    foreach ($name in 'blocks', 'keyword', 'link', 'error', 'syntax', 'both', 'needy', 'idle', 'asking') {
        Test-DscRunnerConfiguration "$name.ps1" | ForEach-Object { "${name}:$($_.Line) $($_.Code) $($_.Help)".Trim() } | Select-Object -Unique -First 8
    }
    (Test-DscRunnerConfiguration needy.ps1 -ConfigurationParameter @{ Prot = 1 }).Help
  output:
    - blocks:5 UnknownProperty Did you mean 'Ensure'?
    - blocks:6 UnconvertibleProperty
    - blocks:8 ValueNotPermitted
    - blocks:9 MandatoryProperty Give it a value.
    - blocks:11 ConflictingResources Make them one resource.
    - blocks:12 DuplicateResource Give each a name of its own.
    - blocks:13 MalformedResource
    - keyword:3 ResourceTypeNotFound Did you mean 'Site'?
    - link:5 UnknownDependency Did you mean '[Log]first'?
    - error:2 ConfigurationFailed
    - syntax:3 InvalidSyntax
    - both:3 AmbiguousResource Import only one of them.
    - needy:1 ConfigurationFailed Pass it with -ConfigurationParameter…
    - 'idle: NoResources If its Node block reads $AllNodes, pass -ConfigurationData.'
    - asking:1 ConfigurationFailed
    - Did you mean 'Port'?

- name: a script gives the same however it was saved
  run: |
    $text = "Configuration Web {`n  Log a { Message = 'é`nb' }`n}`n"
    foreach ($encoding in 'utf8NoBOM', 'utf8BOM', 'unicode') {
        Set-Content site.ps1 $text.Replace("`n", "`r`n") -Encoding $encoding
        $null = Invoke-DscRunner -ConfigurationFile site.ps1 -EngineAction { if ($args[0].Property.Message -cne "é`nb") { throw }; @{ InDesiredState = $true } }
    }
    Invoke-DscRunner -ConfigurationFile site.ps1 -EngineAction $engine
  properties: { Log: { Message: "String é\nb" } }

- name: using variables are assigned before a script block, and a credential is not
  files:
    site.ps1: |
      Configuration Web {
          param([pscredential] $Login)
          $text, $ports = "it's", @(80, 443)
          $Login ? ($all = @{ Login = $Login; Role = 'web' }) : $null
          Script a {
              GetScript  = { "$using:text $($using:ports[1]) $($using:all.Role)" }
              TestScript = { $true }
              SetScript  = 'plain'
          }
      }
    direct.ps1: |
      Configuration Web {
          param([pscredential] $Login)
          Script a { GetScript = { $using:Login }; TestScript = 'a'; SetScript = 'b' }
      }
  run: |
    $login = @{ Login = [pscredential]::new('ops', [Net.NetworkCredential]::new('', 'hunter-22').SecurePassword) }
    $null = Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationParameter $login -EngineAction {
        Set-Content get.ps1 $args[0].Property.GetScript; @{ InDesiredState = $true }
    }
    ./get.ps1
    (Get-Content get.ps1 -Raw) -match '<SS'
    Get-DscRunnerPlan direct.ps1 -ConfigurationParameter $login
  output: [it's 443 web, 'False']
  throws: ConfigurationFailed direct.ps1:3 $using:Login would put a password into the text of a script. …

- name: a credential for which the script would prompt is enough for a dry run only
  files:
    site.ps1: |
      Configuration Web {
          param([Parameter(Mandatory)] [pscredential] $Login)
          Import-DscResource -ModuleName Classic
          Site a { Name = 'a'; Account = $Login }
      }
      Web -Login (Get-Credential -UserName ops -Message 'Who?')
  run: |
    (Invoke-DscRunner -ConfigurationFile site.ps1 -Mode DryRun -EngineAction $engine).Status
    Invoke-DscRunner -ConfigurationFile site.ps1 -EngineAction $engine 3>$null
  output: [Completed]
  calls: []
  warnings: ['The Account of [Site]a comes from Get-Credential, … Such a node can be checked, but not run. …']
  throws: UnresolvedImport site.ps1:4 The Account of [Site]a comes from Get-Credential…

- name: passwords that a script is given stay out of the log and the reports
  files:
    site.ps1: |
      Configuration Web {
          param([pscredential] $Login)
          Node localhost { Log a { Message = "db://$($Login.GetNetworkCredential().Password)/$($Node.AdminPassword)" } }
      }
  engine: { Test Log: '@{ InDesiredState = $false; Message = $Context.Property.Message }' }
  run: |
    $given = @{
        ConfigurationParameter = @{ Login = [pscredential]::new('ops', [Net.NetworkCredential]::new('', 'hunter-22').SecurePassword) }
        ConfigurationData = @{ AllNodes = @(@{ NodeName = 'localhost'; AdminPassword = 'letmein-7' }) }
    }
    Invoke-DscRunner -ConfigurationFile site.ps1 @given -EngineAction $engine -ReportPath reports
  properties: { Log: { Message: String db://hunter-22/letmein-7 } }
  hidden: [hunter-22, letmein-7]

- name: the resources of one missing module are its own, and those of two can only be checked
  files:
    one.ps1: |
      Configuration Web {
          Import-DscResource -ModuleName Far -ModuleVersion 2.10
          Node web1 {
              FarSite a
              {
                  Binding = FAR_Binding
                  {
                      Port = 80
                  }
                  Check = { Describe 'it' { 1 } }
              }
          }
      }
  run: |
    (Get-DscRunnerPlan one.ps1).Resource
    $null = Invoke-DscRunner -ConfigurationFile one.ps1 -NodeName localhost -EngineAction $engine
    (Get-Content one.ps1) -replace 'Far -ModuleVersion 2.10', 'Far, Away' | Set-Content two.ps1
    (Invoke-DscRunner -ConfigurationFile two.ps1 -NodeName localhost -Mode DryRun).Status
    Invoke-DscRunner -ConfigurationFile two.ps1 -NodeName localhost -EngineAction $engine 3>$null
  output: [Far/FarSite/a, Completed]
  calls: [Test FarSite, Get FarSite]
  properties: { FarSite: { Binding: 'Hashtable {"Port":80}', Check: "String  Describe 'it' { 1 }" } }
  warnings: ['The runner lacks the modules Away, Far, …']
  throws: UnresolvedImport two.ps1 The runner lacks the modules Away, Far, …

- name: composites nest, and their members take the instance's links and account
  files:
    site.ps1: |
      Configuration Web {
          Import-DscResource -ModuleName Tasks
          $login = [pscredential]::new('ops', [Net.NetworkCredential]::new('', 'hunter-22').SecurePassword)
          Node $AllNodes.NodeName {
              Log after { Message = 'after'; DependsOn = '[Farm]f' }
              Farm f { DependsOn = '[Log]before'; PsDscRunAsCredential = $login }
              Log before { Message = 'before' }
          }
      }
    loop.ps1: 'Configuration Web { Import-DscResource -ModuleName Tasks; Loop a { } }'
  run: |
    $data = @{ AllNodes = @(@{ NodeName = 'localhost'; Role = 'web' }) }
    Get-DscRunnerPlan site.ps1 -ConfigurationData $data | ForEach-Object { "$($_.InstanceName) $($_.DependsOn.Count)" }
    $null = Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationData $data -EngineAction $engine
    @(Test-DscRunnerConfiguration site.ps1 -ConfigurationData $data | Where-Object Message -Match RunAs).Count
    (Test-DscRunnerConfiguration loop.ps1).Code
  output: [before 0, 'first::[Farm]f 1', 'site_farmed::[Sites]inner::[Farm]f 2', after 2, '0', CompositeTooLarge]
  properties:
    Note: { Path: String farm, Text: String localhost web f, PsDscRunAsCredential: 'PSCredential ops:hunter-22' }
    Site: { Name: String farmed, Port: Int32 80, PsDscRunAsCredential: 'PSCredential ops:hunter-22' }

- name: the keys of the configuration data choose nodes and make batches
  files:
    site.ps1: "Configuration Web { Node $AllNodes.NodeName { Log a { Message = 'a' } } }"
  run: |
    $data = @{ AllNodes = 'web1', 'web2', 'db1' | ForEach-Object { @{ NodeName = $_; Role = $_ -replace '\d' } } }
    (Get-DscRunnerPlan site.ps1 -ConfigurationData $data -NodeProperty @{ Role = 'db' }).NodeName
    Get-DscRunnerPlan site.ps1 -ConfigurationData $data -Batch 1 -BatchBy Role | ForEach-Object { "$($_.Batch) $($_.NodeName)" } | Sort-Object
  output: [db1, 1 db1, 1 web1, 2 web2]

- name: an edit to a script shows in the comparison
  files:
    old.ps1: "Configuration Web {\n  Node web1 {\n    Log a { Message = \"one $(Get-Date -Format o)\" }\n    Log b { Message = 'same' }\n  }\n}"
  run: |
    (Get-Content old.ps1) -replace 'one', 'two' | Set-Content new.ps1
    Compare-DscRunnerConfiguration old.ps1 new.ps1 | ForEach-Object { "$($_.NodeName) $($_.Resource) $($_.Properties.Source)" }
  output: ['web1 PSDesiredStateConfiguration/Log/a new.ps1:3']

- name: what applies to a script alone is refused for other files
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  run: Invoke-DscRunner -ConfigurationFile node.yml -ConfigurationParameter @{ Port = 1 } -EngineAction $engine
  calls: []
  throws: InvalidPassthrough …-ConfigurationParameter applies to a Configuration script or a dsc document only.

- name: a script under a policy is refused before it runs
  files:
    repo/Datum.yml: 'ResolutionPrecedence: []'
    repo/Policy.yml: '{ PolicyVersion: 1, Default: Deny, Layers: [] }'
    repo/site.ps1: "New-Item ../ran\nConfiguration Web { Log a { Message = 'a' } }"
  run: |
    { Invoke-DscRunner -ConfigurationFile repo/site.ps1 }, { Test-DscRunnerConfiguration repo/site.ps1 }, { Start-DscRunner repo/site.ps1 } |
        ForEach-Object { try { & $_ } catch { $_.FullyQualifiedErrorId.Split(',')[0] } }
    Test-Path ran
  output: [PolicyRefusesPassthrough, PolicyRefusesPassthrough, PolicyRefusesPassthrough, 'False']

- name: a script that catches its own error, or passes over its call, applies nothing
  files:
    caught.ps1: |
      Configuration Web {
          Log a { Message = 'a' }
          throw 'It broke.'
      }
      try { Web } catch { Write-Information 'oh well' }
    guarded.ps1: |
      Configuration Web { Log a { Message = 'a' } }
      if ($false) { Web }
  run: |
    foreach ($file in 'caught.ps1', 'guarded.ps1') {
        try { Invoke-DscRunner -ConfigurationFile $file -Mode Set -EngineAction $engine } catch { "$_" }
    }
    (Get-DscRunnerPlan guarded.ps1 -ConfigurationName Web).InstanceName
  calls: []
  output: [It broke., The script has ended without calling its configuration., a]

- name: a script's own call may choose among its configurations, compute a name, and give its data as a path
  files:
    either.ps1: |
      Configuration One { Log one { Message = 'a' } }
      Configuration Two { Node $AllNodes.NodeName { Log two { Message = 'b' } } }
      if ($false) { One } else { Two -ConfigurationData .\data.psd1 }
    data.psd1: "@{ AllNodes = @(@{ NodeName = 'web1' }) }"
    computed.ps1: |
      $name = 'Web'
      Configuration $name { Log computed { Message = 'a' } }
      & $name
  run: |
    'either.ps1', 'computed.ps1' | ForEach-Object { Get-DscRunnerPlan $_ } | ForEach-Object { "$($_.NodeName) $($_.InstanceName)" }
  output: [web1 two, localhost computed]

- name: resources run in the order in which they are written, and a null list is left out
  files:
    site.ps1: |
      Configuration Web {
          Log a { Message = 'a' }
          Log b { Message = 'b'; DependsOn = '[Log]e', '[Log]a' }
          Group c { GroupName = 'c'; Members = $Node.Members; MembersToInclude = @() }
          Log d { Message = 'd' }
          Log e { Message = 'e'; DependsOn = '[Log]a' }
      }
  run: |
    (Invoke-DscRunner -ConfigurationFile site.ps1 -Mode DryRun).Configurations.Results.InstanceName -join ' '
    $null = Invoke-DscRunner -ConfigurationFile site.ps1 -EngineAction $engine
  output: [a e b c d]
  properties: { Group: { GroupName: String c, MembersToInclude: 'Object[] []' } }

- name: a password that a script copies into a text is hidden in a run and in the comparison
  files:
    old/site.ps1: |
      $AdminPassword = 'top-level-1'
      Configuration Web {
          param([pscredential] $Login, [string] $DbPassword)
          $apiToken = 'in-block-2'
          Write-Information "using $DbPassword"
          Log a { Message = "old $AdminPassword $apiToken $env:SITE_PASSWORD $($Login.GetNetworkCredential().Password)" }
          Log b { Message = "$PSScriptRoot/files" }
      }
  env: { SITE_PASSWORD: from-env-3 }
  engine: { Test Log: '@{ InDesiredState = $false; Message = $Context.Property.Message }' }
  run: |
    $given = @{ DbPassword = 'named-5'; Login = [pscredential]::new('ops', [Net.NetworkCredential]::new('', 'given-4').SecurePassword) }
    Invoke-DscRunner -ConfigurationFile old/site.ps1 -ConfigurationParameter $given -EngineAction $engine -ReportPath reports
    $null = New-Item new -ItemType Directory
    (Get-Content old/site.ps1) -replace '"old', '"new' | Set-Content new/site.ps1
    $changes = Compare-DscRunnerConfiguration old/site.ps1 new/site.ps1 -ConfigurationParameter $given
    $changes.Resource; $changes.Properties.After
  output: [PSDesiredStateConfiguration/Log/a, 'new [REDACTED] [REDACTED] [REDACTED] [REDACTED]']
  hidden: [top-level-1, in-block-2, from-env-3, given-4, named-5]

- name: a password is hidden as using writes it, and so is that of a credential which the script makes
  files:
    site.ps1: |
      Configuration Web {
          Node localhost {
              $login = [Net.NetworkCredential]::new('', (Get-Content word.txt)).SecurePassword
              $word = $Node.SqlPassword
              Log a { Message = { $using:Node.Role; $using:word } }
              Log b { Message = ConvertFrom-SecureString $login -AsPlainText }
          }
      }
    word.txt: from-a-file
  run: |
    $data = @{ AllNodes = @(@{ NodeName = 'localhost'; SqlPassword = "a&b<c'd_x-1212" }) }
    Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationData $data -Mode DryRun -ReportPath reports
    [regex]::Matches((Get-Content reports/localhost.rsop.json -Raw), 'REDACTED').Count
  output: ['3']
  hidden: [x-1212, from-a-file]

- name: a script leaves the session as it was, and ends at a call in a function too
  files:
    site.ps1: |
      $global:SiteTier = $env:SITE_TIER = 'prod'
      $env:SITE_KEPT = 'changed'
      Configuration Web { Log a { Message = "$global:SiteTier $env:SITE_TIER $(('2020-01-01' | Get-Date).Year)" } }
      function Deploy { Web; New-Item in-function }
      try { Deploy; New-Item in-try } catch { New-Item in-catch }
      New-Item last
    loop.ps1: |
      Configuration Web { Node $computer { Log a { Message = 'a' } } }
      function Deploy([string] $computer) { Web }
      Deploy web1
      Deploy web2
      New-Item last
  env: { SITE_KEPT: kept }
  run: |
    (Get-Content site.ps1) -notmatch "'prod'" | Set-Content new.ps1
    (Compare-DscRunnerConfiguration site.ps1 new.ps1).Properties.ForEach({ "$($_.Before) -> $($_.After.Trim())" })
    "$env:SITE_KEPT $(Test-Path variable:SiteTier)"
    (Get-DscRunnerPlan loop.ps1).NodeName
    @(Get-Item in-*, last* -ErrorAction Ignore).Count
  output: [prod prod 2020 -> 2020, kept False, web1, web2, '0']

- name: values are cast as the compiler casts them, and a link leads through an instance with no members
  files:
    site.ps1: |
      Configuration Nothing { }
      Configuration Web {
          Import-DscResource -ModuleName Classic
          Site last { Name = 'last'; Port = 8191 * 0.8; Enabled = 2; Headers = @{ a = 1 }, @{ b = 2 }; DependsOn = '[Nothing]n' }
          Nothing n { DependsOn = '[Service]first' }
          Service first { Name = [DayOfWeek]::Friday }
          WaitForAll wait { ResourceName = 'a'; NodeName = 'b'; RetryCount = [DayOfWeek]::Friday; ThrottleLimit = '' }
      }
  run: Invoke-DscRunner -ConfigurationFile site.ps1 -EngineAction $engine
  records: [OK first, OK last, OK wait]
  properties:
    Site: { Name: String last, Port: Int32 6553, Enabled: Boolean True, Headers: 'Hashtable {"a":"1","b":"2"}' }
    Service: { Name: String Friday }
    WaitForAll: { ResourceName: String a, NodeName: 'Object[] ["b"]', RetryCount: Int32 5, ThrottleLimit: Int32 0 }
