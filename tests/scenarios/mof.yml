- name: a folder of MOF files runs, in UTF-16 too, and its LCM settings are listed once
  files:
    mof/note.txt: &note |
      instance of MSFT_Credential as $MSFT_Credential1ref { Password = "hunter-22"; UserName = "ops"; };
      instance of CL_Note as $CL_Note1ref
      {
      ResourceID = "[Note]greeting";
       Path = "note";
       Text = "caf\x00e9 $HOME";
       Author = $MSFT_Credential1ref;
       ModuleName = "Classic";
       ModuleVersion = "1.2.0";
      };
      instance of OMI_ConfigurationDocument { Version="2.0.0"; };
    mof/localhost.meta.mof: &meta |
      instance of MSFT_DSCMetaConfiguration as $m { RefreshMode = "Push"; RebootNodeIfNeeded = True; };
    mof/other.meta.mof: *meta
    mof/CL_Note.schema.mof: class CL_Note {};
    mof/build.ps1: throw 'never run'
  run: |
    Get-Content mof/note.txt | Set-Content mof/localhost.mof -Encoding unicode
    Invoke-DscRunner -ConfigurationDirectory mof -Mode Set -ReportPath reports
    Get-Content note
    (Get-Content note.by) -ceq 'ops:hunter-22'
  records: [OK greeting]
  output: [café $HOME, 'True']
  warnings: ['These settings of the Local Configuration Manager are not applied: RebootNodeIfNeeded, RefreshMode. …']
  hidden: [hunter-22]

- name: a node runs with the version of a module that its MOF names, unless a setting pins another
  files: { note.txt: *note }
  run: |
    (Get-Content note.txt) -replace '1.2.0', '0.9' | Set-Content localhost.mof
    (Invoke-DscRunner -ConfigurationFile localhost.mof -Mode Set -RunnerSettings @{ Modules = @{ Classic = '1.2.0' } }).Status
    Invoke-DscRunner -ConfigurationFile localhost.mof
  output: [Completed]
  log: ['…Module [Classic] is pinned to version 0.9, but the runner has 1.2.0']
  throws: IncorrectProperties localhost.mof:9 …

- name: a password that is encrypted for a certificate elsewhere is refused by name
  files: { note.txt: *note }
  run: |
    (Get-Content note.txt) -replace 'Version="2.0.0";', '$0 ContentType="PasswordEncrypted";' | Set-Content localhost.mof
    (Invoke-DscRunner -ConfigurationFile localhost.mof -Mode DryRun).Status
    Invoke-DscRunner -ConfigurationFile localhost.mof -Mode Set 3>$null
  output: [Completed]
  warnings: ['The password in Author of [Note]greeting is encrypted for a certificate…']
  throws: UnresolvedImport localhost.mof:7 The password in Author of [Note]greeting is encrypted for a certificate…

- name: a damaged MOF is refused at its line without quoting it, and only when its node is chosen
  files: { note.txt: *note }
  run: |
    $null = New-Item mof -ItemType Directory
    $lines = Get-Content note.txt
    $lines | Set-Content mof/good.mof
    $lines[0..9] | Set-Content mof/short.mof
    $lines -replace '"hunter-22"', 'hunter-22' | Set-Content mof/unquoted.mof
    $lines -replace 'Author = \$MSFT_Credential1ref', 'Author = $other' | Set-Content mof/dangling.mof
    $lines -replace ' Path', ' DependsOn = { "[Note]gone" }; Path' | Set-Content mof/linked.mof
    $lines -notmatch 'ResourceID' | Set-Content mof/nameless.mof
    Test-DscRunnerConfiguration mof | ForEach-Object { "$($_.NodeName):$($_.Line) $($_.Code) $($_.Message -match 'hunter')" }
    (Invoke-DscRunner -ConfigurationDirectory mof -Node good -Mode DryRun).Status
    Invoke-DscRunner -ConfigurationDirectory mof -Node good, short -Mode DryRun
  output: ['dangling:7 InvalidSyntax False', 'linked:5 UnknownDependency False', 'nameless:2 MalformedResource False', 'short: InvalidSyntax False', 'unquoted:1 InvalidSyntax False', Completed]
  throws: InvalidSyntax short.mof …it is cut short…

- name: the comparison shows a MOF's new value and version, and no password
  files: { note.txt: *note }
  run: |
    $null = New-Item old, new -ItemType Directory
    Copy-Item note.txt old/web1.mof
    (Get-Content note.txt) -replace 'caf', 'tea' -replace '1.2.0', '1.3' -replace 'hunter-22', 'hunter-33' | Set-Content new/web1.mof
    (Compare-DscRunnerConfiguration old new).Properties.Property | Sort-Object
    Write-Information (Compare-DscRunnerConfiguration old new -As Markdown)
  output: [Author, ModuleVersion.Classic, Text]
  hidden: [hunter-22, hunter-33]
