- name: they run beside every engine, and only an inline one receives them
  files:
    team/Actions/Engine/Own.ps1: "param($Context) throw 'called'"
  config: &file 'resources: [{ type: builtin/file, name: motd, properties: { path: motd, Content: 0644, ensure: present } }]'
  run: |
    foreach ($name in 'DscV2', 'DscV3', 'Direct', 'Own') {
        $result = (Start-DscRunner node.yml -Mode Set -Engine $name -ActionPath team).Results[0]
        "$($result.Outcome) $(Get-Content motd)"
        Remove-Item motd
    }
    $null = Start-DscRunner @start -Mode Set
    Test-Path motd
  calls: [Test file, Get file]
  output: [Changed 0644, Changed 0644, Changed 0644, Changed 0644, 'False']

- name: a test and a preview say what differs and change nothing
  files: { conf: "a=1\nb=2\n" }
  config: |
    resources:
      - { type: Builtin/Line, name: b, notify: Builtin/Command/log, properties: { Path: conf, Line: b=3, Match: ^b= } }
      - { type: Builtin/Directory, name: www, properties: { Path: www } }
      - { type: Builtin/Command, name: log, refreshOnly: true, properties: { Run: echo x > log } }
  run: |
    (Start-DscRunner node.yml).Results.Differences | ForEach-Object { "$($_.Property): $($_.Desired), not $($_.Actual)" }
    (Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -WhatIf).Configurations.Results.Outcome -join ' '
    "$(Get-Content conf) $(Test-Path www, log)"
  output: ['Line: b=3, not b=2', 'Ensure: Present, not Absent', Drifted Drifted Drifted, a=1 b=2 False False]

- name: a set is verified under the default engine, but for a command without a guard
  config: |
    resources:
      - { type: Builtin/Command, name: before, stage: BeforeChange, retries: 1, properties: { Run: echo x >> log } }
      - { type: Builtin/Command, name: idle, properties: { Run: exit 0, Creates: never } }
  run: |
    Start-DscRunner node.yml -Mode Set
    @(Get-Content log).Count
  records: [OK before, 'FAIL idle: After Set, it is still not in the desired state. Differing properties: Creates']
  errors: [SetUnverified …]
  output: ['1']

- name: a failed Validate holds back the notification, and the mended file delivers it once
  config: |
    resources:
      - type: Builtin/File
        name: site
        notify: Builtin/Command/reload
        properties: { Path: site.conf, Content: $env:CODE, Validate: 'exit $env:CODE # %s' }
      - { type: Builtin/Command, name: reload, refreshOnly: true, properties: { Run: "echo $((using 'Builtin/File/site').Content) >> log" } }
  env: { CODE: '7' }
  run: |
    foreach ($env:CODE in 7, 0, 0) {
        $outcomes = (Start-DscRunner node.yml -Mode Set 2>$null).Results.Outcome
        "$outcomes, $(Test-Path site.conf), [$(Get-Content log -ErrorAction Ignore)]"
    }
  output: ['Error Drifted, False, []', 'Changed Changed, True, [0]', 'Unchanged Unchanged, True, [0]']

- name: a check that fails is drift in a test, and in a set an error that is retried and no change
  config: |
    resources:
      - { type: Builtin/Command, name: drain, stage: BeforeChange, properties: { Run: echo x > drained } }
      - { type: Builtin/Http, name: up, retries: 1, retryDelaySeconds: 0, properties: { Url: 'http://127.0.0.1:$env:PORT/' } }
  env: { PORT: '0' }
  run: |
    $listener = [Net.Sockets.TcpListener]::new([ipaddress]::Loopback, 0)
    $listener.Start(); $env:PORT = $listener.LocalEndpoint.Port; $listener.Stop()
    foreach ($mode in 'Test', 'Set') {
        (Start-DscRunner node.yml -Mode $mode).Results | Where-Object InstanceName -EQ up | ForEach-Object { "$($_.Outcome) $($_.Attempts)" }
    }
    Test-Path drained
  output: [Drifted 1, Error 2, 'False']
  errors: ['CheckFailed node.yml:3 …The check [Builtin/Http/up] has failed: Status: desired 200, actual "No answer: …']

- name: every mistake is found by the check, beside values that are not known yet, and stops a run before its first resource
  config: |
    resources:
      - { type: Builtin/File, name: fine, properties: { Path: fine } }
      - { type: Builtin/Fille, name: a, properties: { Path: a } }
      - { type: Builtin/File, name: b, properties: { Path: b, Contents: x } }
      - { type: Builtin/File, name: c, properties: { Path: $($Facts.HostName), Mode: '0999' } }
      - { type: Builtin/Command, name: d, properties: { Run: reboot } }
      - { type: Builtin/Service, name: e, properties: { Name: nginx, State: started } }
      - { type: Builtin/Reboot, name: f, properties: {} }
      - { type: Builtin/Link, name: g, properties: { Target: g } }
  run: |
    Test-DscRunnerConfiguration node.yml | ForEach-Object { "$($_.Line) $($_.Code)" }
    try { Start-DscRunner node.yml -Mode Set } catch { Test-Path fine }
  output: [3 ResourceTypeNotFound, 4 UnknownProperty, 5 InvalidProperties, 6 UnguardedCommand, 7 ValueNotPermitted, 8 UnguardedCommand, 9 MandatoryProperty, 'False']

- name: a guard that comes to null does not let a command run every time
  config: |
    parameters: { Marker: { defaultValue: null } }
    resources: [{ type: Builtin/Command, name: a, properties: { Run: echo x > log, Creates: <params=Marker> } }]
  run: |
    (Test-DscRunnerConfiguration node.yml).Code
    $null = Start-DscRunner node.yml -Mode Set
    Test-Path log
  output: [UnguardedCommand, 'False']
  errors: [TestFailed …would run every time…]

- name: one that a team's action sends elsewhere is not applied to the runner
  files:
    team/Actions/Target/Far.ps1: "param($Context) @{ IsRemote = $true; ComputerName = 'far' }"
  config: 'resources: [{ type: Builtin/File, name: a, target: { action: Far, computerName: far }, properties: { Path: a } }]'
  run: |
    $null = Start-DscRunner node.yml -Mode Set -ActionPath team
    Test-Path a
  output: ['False']
  errors: [TestFailed …no PSSession through which to run a built-in resource.]

- name: a secret reaches the file and the script, and nothing else
  files: { conf: "pw=yesterdays-word\n", key: yesterdays-key }
  env: { WORD: todays-word }
  config: |
    resources:
      - { type: Builtin/File, name: key, properties: { Path: key, Content: $(secret 'WORD') } }
      - { type: Builtin/Line, name: pw, properties: { Path: conf, Line: "pw=$(toUpper (secret 'WORD'))", Match: ^pw= } }
      - { type: Builtin/Command, name: tell, properties: { Run: "echo $(secret 'WORD'); exit 1", Creates: never } }
  run: |
    if (-not $IsWindows) { (Get-Content node.yml) -replace 'Path: \w+,', '$0 Mode: "0644",' | Set-Content node.yml }
    foreach ($mode in 'Test', 'Set') { Start-DscRunner node.yml -Mode $mode -ReportPath reports -RunnerSettings @{ Report = @{ State = 'Full' } } -Verbose }
    "$(Get-Content key, conf)" -ceq "$env:WORD pw=$($env:WORD.ToUpper())"
  output: ['True']
  errors: ['SetFailed …exit code 1: [REDACTED]…']
  hidden: [todays-word, TODAYS-WORD, yesterdays-word, yesterdays-key]

- name: a file that all may read is not given a secret unasked, also on a target
  unix: Windows has no modes.
  files: { etc/conf: old }
  env: { WORD: todays-word }
  config: |
    variables: { Word: $(secret 'WORD') }
    resources:
      - { type: Builtin/File, name: here, properties: { Path: etc/conf, Content: pw=$Word } }
      - { type: Builtin/Line, name: there, target: { action: Process }, properties: { Path: etc/conf, Line: pw=$Word } }
  run: |
    chmod -R a+rX etc
    $null = Start-DscRunner node.yml -Mode Set -ReportPath reports
    Get-Content etc/conf
  output: [old]
  errors: ['SetFailed …[Builtin/File/here]: Every account may read…', 'SetFailed …[Builtin/Line/there]: Every account may read…']
  hidden: [todays-word]

- name: a purge spares the files of resources that are left out, or yet to run
  files: { conf.d/stray: '', conf.d/tagged: '', conf.d/guarded: '', conf.d/later: '', conf.d/made: '', conf.d/made-within: '' }
  config: |
    variables: { Folder: conf.d }
    resources:
      - { type: Builtin/Directory, name: folder, properties: { Path: $Folder, Purge: true } }
      - { type: Builtin/File, name: tagged, tags: other, properties: { Path: $Folder/tagged } }
      - { type: Builtin/File, name: guarded, preCondition: false, properties: { Path: conf.d/guarded } }
      - { type: Builtin/File, name: later, properties: { Path: ./$Folder/later } }
      - { type: Builtin/Command, name: made, properties: { Run: exit 1, Creates: conf.d/made } }
      - { type: Builtin/Command, name: within, properties: { Run: exit 1, Directory: $Folder, Creates: made-within } }
      - { type: Builtin/File, name: elsewhere, properties: { Path: cores-$($Facts.Cores) } }
  run: |
    $null = Invoke-DscRunner -ConfigurationFile node.yml -Mode Set -SkipTag other
    (Get-ChildItem conf.d).Name -join ' '
  output: [guarded later made made-within tagged]

- name: nothing is purged while a path that may lie in the folder is unknown
  files: { conf.d/stray: '' }
  config: |
    resources:
      - { type: Builtin/Directory, name: folder, properties: { Path: conf.d, Purge: true } }
      - { type: Builtin/File, name: own, properties: { Path: conf.d/$($Facts.Cores) } }
  run: |
    $null = Start-DscRunner node.yml -Mode Set
    Test-Path conf.d/stray
  output: ['True']
  errors: ['TestFailed …Nothing is purged, since the path of [Builtin/File/own] may lie in this folder…']

- name: an expression that comes to nothing neither empties a file nor names the folder above
  files: { motd: kept, apps/shop/page: kept }
  config: |
    variables: { Nul: null, Blank: '', App: { Name: shop }, None: [] }
    resources:
      - { type: Builtin/File, name: a, properties: { Path: motd, Content: $Nul } }
      - { type: Builtin/File, name: b, properties: { Path: motd, Content: $($App.Greeting) } }
      - { type: Builtin/Directory, name: c, properties: { Path: apps/$($App.Release), Ensure: Absent, Force: true } }
      - { type: Builtin/Directory, name: d, properties: { Path: "apps/$($Blank.Trim('/'))/shop", Purge: true } }
      - { type: Builtin/Command, name: e, properties: { Run: exit 1, Creates: apps/$None } }
      - { type: Builtin/File, name: f, properties: { Path: motd, Content: "Hello $($App['Greeting'])" } }
      - { type: Builtin/Command, name: g, properties: { Run: echo x > motd, Creates: x, Environment: { A: $($App.Release) } } }
      - { type: Builtin/Directory, name: h, properties: { Path: $(concat 'apps/' $Blank), Purge: true } }
      - { type: Builtin/File, name: i, properties: { Path: motd, Content: $(toLower $App.Greeting) } }
      - { type: Builtin/File, name: j, properties: { Path: motd, Content: "$('{0}' -f (concat 'Hello ' $App.Greeting))" } }
      - { type: Builtin/File, name: k, properties: { Path: motd, Content: "$($App.Name.Replace('shop', $App.Greeting))" } }
      - { type: Builtin/File, name: optional, properties: { Path: other, Content: $(toUpper (coalesce $App.Greeting 'none')) } }
      - { type: Builtin/File, name: fine, properties: { Path: "empty$Nul$(coalesce $App.Release '')", Content: $None } }
  run: |
    (Test-DscRunnerConfiguration node.yml | Where-Object Severity -EQ Error).Line -join ' '
    (Start-DscRunner node.yml -Mode Set 2>$null).Results.Outcome -join ' '
    "$(Get-Content motd, apps/shop/page)"
  output: [3 4 5 6 7 8 9 10 11 12 13, Error Error Error Error Error Error Error Error Error Error Error Changed Changed, kept kept]

- name: what is meant for a script's shell is refused, and never run by the check
  config: |
    variables: { Name: shop }
    resources:
      - { type: Builtin/Command, name: a, properties: { Run: echo $(New-Item made), Creates: x } }
      - { type: Builtin/Command, name: b, properties: { Run: echo `hostname` > x, Creates: x } }
      - { type: Builtin/Command, name: c, properties: { Run: exit 0, Unless: test -d $HOME/x } }
      - { type: Builtin/Command, name: d, properties: { Run: echo $NAME, Creates: x, Environment: { NAME: other } } }
      - { type: Builtin/Command, name: e, properties: { Run: for name in a b; do echo $name; done, Creates: x } }
      - { type: Builtin/Command, name: f, properties: { Run: mode=644; chmod $mode x, Creates: x } }
      - { type: Builtin/Command, name: g, properties: { Run: echo $((7/2)), Creates: x } }
      - { type: Builtin/Command, name: h, properties: { Run: echo \$Name, Creates: x } }
      - { type: Builtin/Command, name: fine, properties: { Run: Name=$Name echo C:\$Name `$HOME $(toUpper $Name), Creates: x } }
      - { type: Builtin/Command, name: literal, literal: Run, properties: { Run: echo $(date) `id`, Creates: x } }
  run: |
    Test-DscRunnerConfiguration node.yml | ForEach-Object { "$($_.Line) $($_.Message -replace '^.* holds |, which.*|, or a.*')" }
    try { Start-DscRunner node.yml } catch { Test-Path made }
  output: [3 a command or a method in $( ), 4 a backtick, 5 $HOME, 6 $NAME, 7 $name, 8 $mode, 9 $(( )), 10 \$, 'False']

- name: the check warns of two that write one file
  files: { site/page: '', site/run.sh: '' }
  config: |
    resources:
      - { type: Builtin/Directory, name: site, properties: { Path: www, Source: site } }
      - { type: Builtin/File, name: mode, properties: { Path: www/run.sh, Mode: '0755' } }
      - { type: Builtin/File, name: page, properties: { Path: www/page, Content: x } }
      - { type: Builtin/Line, name: a, properties: { Path: conf, Line: a } }
      - { type: Builtin/Line, name: b, properties: { Path: conf, Line: b } }
      - { type: Builtin/File, name: conf, properties: { Path: conf, Content: true } }
  run: Test-DscRunnerConfiguration node.yml | ForEach-Object { "$($_.Line) $($_.Code)" }
  output: [4 ConflictingResources, 7 ConflictingResources]

- name: a retry repeats a script that failed after it had satisfied its guard
  config: |
    resources:
      - { type: Builtin/Command, name: a, retries: 1, retryDelaySeconds: 0, properties: { Run: "echo x >> app\nexit 2", Creates: app } }
  run: |
    Start-DscRunner node.yml -Mode Set
    @(Get-Content app).Count
  records: ['FAIL a: The command failed with exit code 2, and wrote nothing.']
  errors: [SetFailed …]
  output: ['2']

- name: what a failed script has made fails every later run, whatever retries or purges, until it is removed
  files: { apps/stray: '' }
  config: |
    resources:
      - { type: Builtin/Directory, name: apps, properties: { Path: apps, Purge: true } }
      - { type: Builtin/Command, name: a, retries: 1, retryDelaySeconds: 0, properties: { Run: "echo x >> apps/a\ncat mended", Creates: apps/a } }
  run: |
    foreach ($mode in 'Set', 'Test', 'Set') { (Start-DscRunner node.yml -Mode $mode 2>$null).Results.Outcome -join ' ' }
    @(Get-Content apps/a).Count
    Remove-Item apps/a
    Set-Content mended x
    (Start-DscRunner node.yml -Mode Set).Results.Outcome -join ' '
    (Get-ChildItem apps -Force).Name
  output: [Changed Error, Unchanged Error, Unchanged Error, '2', Unchanged Changed, a]

- name: a missing key fails them also behind a choice or in a sum, unless it has a default
  config: |
    variables: { App: { Blue: true, Port: 80, Tools: [a] } }
    resources:
      - { type: Builtin/File, name: a, properties: { Path: a, Content: "$($App.Blue ? $App.Suffix : 'green')" } }
      - { type: Builtin/File, name: b, properties: { Path: b, Content: $($App.Memory * 1024) } }
      - { type: Builtin/File, name: c, properties: { Path: c, Content: $($App.Offset + 1) } }
      - { type: Builtin/File, name: d, properties: { Path: d, Content: $(coalesce $App.Zone $App.Region) } }
      - { type: Builtin/File, name: e, properties: { Path: e, Content: "$($App.Zone ?? $App.Region)" } }
      - { type: Builtin/File, name: f, properties: { Path: f, Content: $(coalesce (toLower $App.Zone) 'x') } }
      - { type: Builtin/File, name: i, properties: { Path: i, Content: "$(if ($App.Zone) { 'x' } else { $App.Region })" } }
      - { type: Builtin/File, name: g, properties: { Path: g, Content: "$($App.Zone ? $App.Zone : 'g')$($App.Zone ?? $App.Port ?? $App.Region)$($App.Zone ?? $App.Region ?? '')$(coalesce (coalesce $App.Zone $App.Region) '')" } }
      - { type: Builtin/File, name: h, properties: { Path: h, Content: "$((coalesce $App.Offset 0) + 1)$(($App.Tools + $App.More) -join '')" } }
  run: |
    (Test-DscRunnerConfiguration node.yml | Where-Object Severity -EQ Error).Line -join ' '
    $null = Start-DscRunner node.yml -Mode Set 2>$null
    Get-ChildItem ? | ForEach-Object { "$($_.Name): $(Get-Content $_)" }
  output: [3 4 5 6 7 8 9, 'g: g80', 'h: 1a']

- name: a content that Get does not show is not copied as an empty one
  files: { copy: kept }
  env: { WORD: todays-word }
  config: |
    resources:
      - { type: Builtin/File, name: key, properties: { Path: key, Content: $(secret 'WORD') } }
      - { type: Builtin/Line, name: line, properties: { Path: key, Line: $(secret 'WORD') } }
      - { type: Builtin/File, name: a, properties: { Path: copy, Content: $((reference 'key').Content) } }
      - { type: Builtin/File, name: b, properties: { Path: copy, Content: $((reference 'line').Line) } }
  run: |
    (Start-DscRunner node.yml -Mode Set 2>$null).Results.ErrorMessage -match 'has no' -replace '.* has no '
    Get-Content copy
  output: ["'Content'.", "'Line'.", kept]

- name: nothing is purged where Windows' File copies into, or where another account's relative path may lie
  files:
    from/a: new
    site/in/a: edited
    copy.yml: |
      resources:
        - { type: PSDscResources/File, name: copy, properties: { SourcePath: from, DestinationPath: site } }
        - { type: Builtin/Directory, name: tidy, properties: { Path: site/in, Purge: true } }
    account.yml: |
      resources:
        - { type: Builtin/File, name: own, preCondition: $false, properties: { Path: in/a, PsDscRunAsCredential: { UserName: app } } }
        - { type: Builtin/Directory, name: tidy, properties: { Path: site/in, Purge: true } }
  run: |
    'copy.yml', 'account.yml' | ForEach-Object { (Start-DscRunner $_ -Mode Set -Engine Direct -ErrorAction Ignore).Results[1].ErrorMessage }
    Get-Content site/in/a
  output:
    - Nothing is purged, since another resource copies into '…site', and what it puts there is not known.
    - 'Nothing is purged, since the path of [Builtin/File/own] may lie in this folder and is not known yet: it is relative, and runs as another account.'
    - edited

- name: a placeholder that nothing fills is refused, unless it is literal or names nothing of the node's
  config: |
    variables: { port: 80 }
    resources:
      - { name: a, type: Builtin/File, properties: { Path: a, Content: 'listen {{ port }}' } }
      - { name: b, type: Builtin/File, properties: { Path: b, Content: '[x={ 1 + 1 }=]' } }
      - { name: c, type: Builtin/File, literal: Content, properties: { Path: c, Content: '{{ port }} [x={ 1 }=]' } }
      - { name: d, type: Builtin/File, properties: { Path: d, Content: '{{ .Port }} {{ other }} a[x=1] $port' } }
      - { name: e, type: Builtin/File, properties: { Path: e, Content: '{{ inventory_hostname }}' } }
  run: Test-DscRunnerConfiguration node.yml | ForEach-Object { "$($_.Code) $($_.Line) $($_.Help)" }
  output:
    - UnfilledPlaceholder 3 Jinja works only in a template. Write ${port}. …
    - UnfilledPlaceholder 4 Handlers run only in a repository…
    - UnfilledPlaceholder 7 …Write $(nodeName). …

- name: a misspelling of Builtin fails the check
  config: |
    resources:
      - { name: a, type: Builtin/File, properties: { Path: a } }
      - { name: b, type: Builtn/File, properties: { Path: b } }
  run: Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'Direct' } | ForEach-Object { "$($_.Severity) $($_.Help)" }
  output: ["Error Did you mean 'Builtin/File'?"]

- name: a handler whose loop reads what it cannot see fails the compile
  files:
    estate/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
      DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
    estate/Projects/Live/web.yml: |
      Own: [a, b]
      variables:
        Sites: [shop, wiki]
        Looped: '[x={ foreach ($site in $Sites) { $site } }=]'
        Piped: '[x={ $Sites | ForEach-Object { "n$_" } }=]'
        Assigned: '[x={ $all = $Node.Own; foreach ($site in $all) { $site } }=]'
        ByCommand: '[x={ Set-Variable all 1; $all | ForEach-Object { $_ } }=]'
        Tested: '[x={ if ($Sites) { $Sites | ForEach-Object { $_ } } }=]'
        InBody: '[x={ foreach ($site in $Node.Own) { @{ Path = "out/$Domain/$site" } } }=]'
        InBlock: '[x={ $Node.Own | ForEach-Object { "$_$stie" } }=]'
        Named: '[x={ foreach ($site in $Node.Own) { "out/$(nodeName)/$site" } }=]'
        Misspelt: '[x={ foreach ($site in $Datum.Projects.Live.web.Onw) { $site } }=]'
        Guarded: '[x={ if (-not $Extra) { return 1 }; foreach ($site in $Node.Own) { "$Extra$site" } }=]'
        Passed: '[x={ $Node.Own | ForEach-Object -pv each { $_ } | ForEach-Object { $each } }=]'
      resources: [{ name: a, type: Builtin/File, properties: { Path: a } }]
  run: Test-DscRunnerConfiguration estate | ForEach-Object { "$($_.Line) $($_.Message)" }
  output:
    - 4 …$Sites is not defined.
    - 5 …$Sites is not defined.
    - 9 …$Domain is not defined.
    - 10 …$stie is not defined.
    - 11 …nodeName gives nothing in a handler.
    - 12 …has no 'Onw'.
