- name: a source is stored once, and serves compiled files, shards and workers without its repository
  files: &repository
    repo/Datum.yml: &definition |
      ResolutionPrecedence: ['Projects/Live/$($Node.Project)', Teams/Web, Platform/Base]
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
      DatumHandlers: { Datum.InvokeCommand::InvokeCommand: { SkipDuringLoad: true } }
      lookup_options: { variables: deep, resources: { merge_hash_array: Sum } }
    repo/Projects/Live/a.yml: '{}'
    repo/Projects/Live/b.yml: '{}'
    repo/Teams/Web.yml: '{}'
    repo/Platform/Base.yml: &base |
      resources:
        - { type: Builtin/Directory, name: site, properties: { Path: out/$(nodeName), Source: files/site, Purge: true } }
        - { type: Builtin/File, name: motd, properties: { Path: out/$(nodeName)/motd, Source: files/motd } }
    repo/files/site/index.html: 'Costs $5'
    repo/files/site/deep/copy.html: 'Costs $5'
    repo/files/motd: "one\ntwo\n"
  run: |
    Build-DatumConfiguration -ConfigurationPath repo -OutputPath (New-Item compiled -ItemType Directory) -AllowedRoot .
    Remove-Item repo -Recurse
    "$((Get-ChildItem compiled/embedded-sources).Count) stored"
    foreach ($shard in '1/2', '2/2') { (Invoke-DscRunner -ConfigurationDirectory compiled -Mode Set -Shard $shard).Status }
    (Invoke-DscRunner -ConfigurationDirectory compiled -ThrottleLimit 2).Status
    Get-Content out/a/index.html, out/b/deep/copy.html, out/b/motd
  output: [4 stored, Completed, Completed, Completed, Costs $5, Costs $5, one, two]

- name: a whole compile drops what no node uses, mends a damaged copy and leaves other files alone
  files: *repository
  run: |
    $compile = { Build-DatumConfiguration -ConfigurationPath repo -OutputPath (New-Item compiled -ItemType Directory -Force) -AllowedRoot . }
    & $compile
    $copy = Get-ChildItem compiled/embedded-sources | Where-Object { (Get-Content $_) -eq 'Costs $5' }
    Set-Content $copy 'Costs $6' -NoNewline
    (Invoke-DscRunner -ConfigurationFile compiled/a.yml -Mode Set 2>$null).Configurations.Results[0].ErrorMessage
    Set-Content repo/files/motd new
    Set-Content compiled/embedded-sources/notes.txt mine
    & $compile
    "$((Get-ChildItem compiled/embedded-sources).Count) $(Get-Content $copy)"
    Remove-Item $copy, out -Recurse
    try { Invoke-DscRunner -ConfigurationFile compiled/a.yml -Mode Set } catch { "$($_.TargetObject.Code) $(Test-Path out)" }
  output: ["The source '…' has changed since it was compiled. Compile again.", 5 Costs $5, SourceMissing False]

- name: a comparison names the files that changed, and a retry runs their nodes
  files: *repository
  run: |
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set -ReportPath reports
    Copy-Item repo before -Recurse
    [IO.File]::WriteAllText("$PWD/repo/files/motd", "one`n2`n")
    Rename-Item repo/files/site/deep/copy.html moved.html
    (Compare-DscRunnerConfiguration before repo).Properties.Property | Sort-Object -Unique
    (Compare-DscRunnerConfiguration before repo -As Markdown) -match '(?m)^\s*\+2'
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set -RetryFrom reports
    (Get-ChildItem out/b/deep).Name
  output: [Source < files/motd, Source < files/site/deep/copy.html, Source < files/site/deep/moved.html, 'True', moved.html]

- name: a comparison of resources on a target names the changed file, and connects to nothing
  files: *repository
  run: |
    Copy-Item repo before -Recurse
    [IO.File]::WriteAllText("$PWD/repo/files/motd", "one`n2`n")
    $settings = @{ DefaultTarget = @{ action = 'SSH'; computerName = '127.0.0.1'; port = 1 } }
    (Compare-DscRunnerConfiguration before repo -RunnerSettings $settings).Properties.Property | Sort-Object -Unique
  output: [Source < files/motd]

- name: a source that cannot be meant fails the compile at its line
  files: *repository
  run: |
    $null = New-Item repo/files/empty/inner -ItemType Directory
    Set-Content repo/files/large 'version https://git-lfs.github.com/spec/v1'
    foreach ($source in 'File files/mtod', 'File ../node.yml', 'File files/$Name', 'File files/site', 'Directory files/motd', 'Directory files/empty', 'Directory .', 'File files/large') {
        $type, $path = -split $source
        Set-Content repo/Platform/Base.yml 'resources:', "  - { type: Builtin/$type, name: a, properties: { Path: a,", "      Source: $path } }"
        Test-DscRunnerConfiguration repo -Node a | ForEach-Object { "$($_.Code) $(Split-Path $_.File -Leaf)" }
    }
  output:
    [FileNotFound Base.yml, FileOutsideRepository Base.yml, ComputedFilePath Base.yml, WrongKindOfSource Base.yml,
     WrongKindOfSource Base.yml, UnusableSource Base.yml, UnusableSource Base.yml, LfsPointer large]

- name: a link in a source must stay in the repository, and not lead back
  unix: It makes a symbolic link.
  files: { outside: '', own/motd: '', own/site/page: '', own/a.yml: 'resources: [{ type: Builtin/Directory, name: a, properties: { Path: a, Source: site } }]' }
  run: |
    foreach ($target in '../motd', '../../outside', '.') {
        ln -sfn $target own/site/link
        (Test-DscRunnerConfiguration own/a.yml).Code ?? 'fine'
    }
  output: [fine, FileOutsideRepository, UnusableSource]

- name: under a policy a script is code, whoever supplies a part of it, and a source is a file
  files:
    repo/Datum.yml: *definition
    repo/Policy.yml: |
      PolicyVersion: 1
      Default: Deny
      Layers:
        - Name: team
          Paths: [Projects/*, Teams/*, files/web/*]
          Capabilities: { Resources: [Builtin/*], Engines: ['*'], Targets: [Local, SSH], RemoteTargets: [web01], Files: [files/web/*.html] }
        - Name: platform
          Paths: ['*']
          Capabilities: { Resources: ['*'], Engines: ['*'], Targets: ['*'], Files: ['*'], DatumScriptBlocks: true }
    repo/Projects/Live/a.yml: 'Site: x; reboot'
    repo/files/site.j2: 'id {{ Node.Site }}'
    repo/files/web/pages/index.html: ''
    repo/files/web/run.sh: ''
  run: |
    $names = 'variables: { Name: shop }', 'parameters: { Extra: { defaultValue: { LD_PRELOAD: x } } }'
    $cases = @(
        @('Directory, properties: { Path: a, Source: files/web/pages }', ''),
        @('Directory, properties: { Path: a, Source: files/web }', ''),
        @('Command, properties: { Run: id, Creates: a }', ''),
        @('Line, properties: { Path: a, Line: a, validate: id %s }', ''),
        @('Reboot, target: { action: SSH, computerName: web01 }, properties: { WhenExists: a }', ''),
        @('', 'Command, properties: { Run: id, Creates: $Name, Environment: { NAME: $Name } }'),
        @('', 'Command, properties: { Run: id $Name, Creates: a }'),
        @('', "Command, properties: { Run: id, Unless: `$(fileText 'files/web/run.sh') }"),
        @('', "Command, properties: { Run: id, Creates: a, Environment: <params=Extra> }"),
        @('', "Command, properties: { Run: `$(template 'files/site.j2'), Creates: a }"),
        @('', 'Command, properties: { Creates: a, Run: ''[x="id $($Node.Site)"=]'' }'))
    $null = New-Item repo/Teams, repo/Platform -ItemType Directory
    foreach ($case in $cases) {
        $team, $platform = $case.ForEach({ $_ ? "resources: [{ name: a, type: Builtin/$_ }]" : 'resources: []' })
        Set-Content repo/Teams/Web.yml ($names + $team)
        Set-Content repo/Platform/Base.yml $platform
        $found = (Test-DscRunnerConfiguration repo).Where({ $_.Severity -eq 'Error' })
        $found ? $found[0].Message -replace '^.*?\] |, which is not allowed for layer\(s\)| \(contrib.*' : 'allowed'
    }
  output:
    - allowed
    - uses the file 'files/web/run.sh' team
    - runs a shell script with its Run team
    - runs a shell script with its validate team
    - restarts its target team
    - allowed
    - runs a shell script with its Run team
    - runs a shell script with its Unless team
    - runs a shell script with its Environment team
    - runs a shell script with its Run team
    - runs a shell script with its Run team
