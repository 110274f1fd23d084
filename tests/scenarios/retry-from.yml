# Run.ps1 applies the repository, with the named nodes broken. It tells the status, what was set, and the reported nodes.
- name: a node is carried over only while its configuration is the one that passed
  files: &fleet
    repo/.git/HEAD: '1111111111111111111111111111111111111111'
    repo/.git/config: "[remote \"origin\"]\nurl = https://example.test/estate.git"
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\Prod\$($Node.Project)', 'Roles\$($Node.Role)', 'Layers\All']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/Layers/All.yml: |
      resources:
        - { type: T/App, name: app, properties: { Node: $(nodeName), Version: $Version }, tags: app }
        - { type: T/Migrate, name: schema, properties: { Node: $(nodeName)+ }, tags: migrate }
    repo/Roles/db.yml: 'variables: { Version: 1.1 }'
    repo/Roles/web.yml: 'variables: { Version: 1.1 }'
    repo/Projects/Prod/db1.yml: 'Role: db'
    repo/Projects/Prod/web1.yml: 'Role: web'
    repo/Projects/Prod/web2.yml: 'Role: web'
    Run.ps1: |
      param($Broken, $Other = @{}, $Source = 'repo')
      $set = [Collections.Generic.List[string]]::new()
      $options = @{ ConfigurationSourcePath = $Source; Mode = 'Set'; ReportPath = 'reports'; ErrorAction = 'Ignore' }
      $Other.Keys.ForEach({ $options[$_] = $Other[$_] })
      try {
          $run = Invoke-DscRunner @options -EngineAction {
              $call = $args[0]
              if ($call.Method -eq 'Set') { $set.Add($call.Property.Node); if ($call.Property.Node -in $Broken) { throw 'no' } }
              @{ InDesiredState = $call.Method -eq 'Test' -and $call.Property.Node -in $set }
          }
          "$($run.Status) [$set] $($run.Configurations.ForEach({ "$($_.NodeName)@$($_.Commit[0])" }) + $run.NotRun)"
      }
      catch { $_.Exception.Message }
  run: |
    ./Run.ps1 web2 @{ Tag = 'app' }
    Set-Content repo/.git/HEAD ('2' * 40)
    Set-Content repo/Roles/web.yml 'variables: { Version: 1.10 }'
    Set-Content repo/Projects/Prod/db2.yml 'Role: db'
    ./Run.ps1 -Other @{ RetryFrom = 'reports'; Node = 'web2'; ReportPath = 'narrow' }
    ./Run.ps1 -Other @{ RetryFrom = 'reports' }
  log: ['Retrying 3 of the 3 node(s) that failed, did not run or may have changed since.']
  output:
    - Failed [db1 web1 web2] db1@1 web1@1 web2@1
    - Failed [web2] db1@1 web2@2 db2 web1
    - PartialSuccess [db2 web1 web2] db1@1 db2@2 web1@2 web2@2

- name: a change of the settings, or of a file that a ready-made document reads, counts too
  files: { a.yml: &reader "resources: [{ type: T/A, name: a, properties: { Text: $(fileText 'motd') } }]", motd: one }
  run: |
    $fingerprint = { (Start-DscRunner a.yml -EngineAction $engine @args).Fingerprint }
    $all = @(& $fingerprint; & $fingerprint -Mode Set; & $fingerprint -RunnerSettings @{ Reboot = 'Ignore' }; Set-Content motd two; & $fingerprint)
    "$($all.ForEach({ $all.IndexOf($_) })) $($all[0].Length)"
  output: [0 0 2 3 32]

- name: a password in clear is in no fingerprint, so its node always runs again
  files: *fleet
  run: |
    Set-Content repo/Roles/web.yml 'variables: { Version: 1, Key: HKLM-Software-Acme, Credential: { UserName: app, PasswordVariable: APP_LOGIN }, PasswordLogin: no }'
    $fingerprints = foreach ($password in 'hunter2', 'swordfish') {
        Set-Content repo/Roles/db.yml "variables: { Version: 1, Password: $password, Dsn: 'db://app:$password@db' }"
        ./Run.ps1 -Other ((Test-Path reports/report.json) ? @{ RetryFrom = 'reports' } : @{}) | Write-Information
        (Get-Content reports/db1.report.json | ConvertFrom-Json).Fingerprint
    }
    $fingerprints[0] -eq $fingerprints[1]
  log: ['Completed [db1 db1+] db1@1 web1@1 web2@1']
  output: ['True']

- name: a retry keeps its report's filters, and only running a resource clears its failure
  files: *fleet
  run: |
    ./Run.ps1 web1 @{ SkipTag = 'migrate'; NodeProperty = @{ Role = 'web' }; Batch = 1 }
    ./Run.ps1 -Other @{ RetryFrom = 'reports'; SkipTag = 'app' }
    ./Run.ps1 -Other @{ RetryFrom = 'reports' }
    (Get-Content reports/report.json | ConvertFrom-Json).Filter
  output:
    - Failed [web1] web1@1 web2
    - Failed [] web1@1 web2@1
    - PartialSuccess [web1 web2] web1@1 web2@1
    - -NodeProperty Role = web -SkipTag migrate

- name: a retry that asks for a further tag runs it on every node, and later retries keep it
  files: *fleet
  run: |
    $null = ./Run.ps1 web2 @{ Tag = 'app'; Node = 'web*' }
    ./Run.ps1 web2+ @{ RetryFrom = 'reports'; Tag = 'migrate', 'app' }
    ./Run.ps1 -Other @{ RetryFrom = 'reports' }
    ./Run.ps1 -Other @{ RetryFrom = 'reports'; Node = 'db1' }
  output:
    - Failed [web1 web1+ web2 web2+] web1@1 web2@1
    - Completed [web2 web2+] web1@1 web2@1
    - -Node db1 leaves none of the nodes that the run of -RetryFrom was for.

- name: a merge of separate runs passes on the tags that they share, and is refused where they differ
  files: *fleet
  run: |
    foreach ($tag in 'migrate', 'app') {
        $null = ./Run.ps1 web1 @{ Node = 'web1'; SkipTag = 'migrate'; ReportPath = 'first' }
        $null = ./Run.ps1 -Other @{ Node = 'web2'; SkipTag = $tag; ReportPath = 'second' }
        $null = Merge-DscRunnerResult -Path first, second -ReportPath merged
        ./Run.ps1 -Other @{ RetryFrom = 'merged' }
    }
  output: ['PartialSuccess [web1] web1@1 web2@1', … is a merge of runs with different tags.]

- name: a slip in -RetryFrom spares the report that was meant, and a whole retry is no longer partial
  files: *fleet
  run: |
    $null = ./Run.ps1 web2
    ./Run.ps1 -Other @{ RetryFrom = 'reprots' }
    $null = ./Run.ps1 -Other @{ RetryFrom = 'reports'; Tag = 'migrate' }
    ./Run.ps1 -Other @{ RetryFrom = 'reports' }
    (Get-Content reports/report.json | ConvertFrom-Json).Partial
  output: [There is no reprots …, 'Completed [web2 web2+] db1@1 web1@1 web2@1', 'False']

- name: the report of a configuration beside this one is refused, in Git and outside
  files: *fleet
  run: |
    'repo/stage', 'repo/prod', 'stage', 'prod' | ForEach-Object { Copy-Item repo/Datum.yml, repo/Layers, repo/Roles, repo/Projects (New-Item $_ -ItemType Directory) -Recurse }
    foreach ($top in 'repo', '.') { $null = ./Run.ps1 -Source $top/stage; ./Run.ps1 -Other @{ RetryFrom = 'reports' } -Source $top/prod }
  output: ["… was of another configuration, 'stage/Datum.yml'.", "… was of another configuration, '…/stage/Datum.yml'."]

- name: another repository's report is refused, also the second time
  files: *fleet
  run: |
    $null = ./Run.ps1
    Copy-Item repo other -Recurse -Force
    (Get-Content repo/.git/config) -replace 'estate', 'other' | Set-Content other/.git/config
    1, 2 | ForEach-Object { ./Run.ps1 -Other @{ RetryFrom = 'reports' } -Source other }
    Remove-Item other/.git, other/Projects/Prod/* -Recurse -Force
    Set-Content other/Projects/Prod/mail.yml 'Role: web'
    ./Run.ps1 -Other @{ RetryFrom = 'reports' } -Source other
  output:
    - &foreign "… was of the repository 'example.test/estate', not of 'example.test/other'."
    - *foreign
    - … had none of this configuration's nodes.

- name: a failed node that was deleted is dropped
  files: *fleet
  run: $null = ./Run.ps1 web2 @{ Node = 'web1', 'web2' }; Remove-Item repo/Projects/Prod/web2.yml; ./Run.ps1 -Other @{ RetryFrom = 'reports' }
  log: ["The node 'web2' is no longer one of this run's, and is dropped from its report."]
  output: ['Completed [] web1@1']

- name: so is the only one
  files: *fleet
  run: $null = ./Run.ps1 web2 @{ Node = 'web2' }; Remove-Item repo/Projects/Prod/web2.yml; ./Run.ps1 -Other @{ RetryFrom = 'reports' }
  output: ['Completed [] ']

- name: the retries of shards deal a new node, and merge only when all have been made
  files: *fleet
  run: |
    1, 2 | ForEach-Object { $null = ./Run.ps1 web2 @{ Shard = "$_/2"; ReportPath = "shard$_" } }
    Set-Content repo/Projects/Prod/web3.yml 'Role: web'
    foreach ($shard in 1, 2) {
        ./Run.ps1 -Other @{ RetryFrom = "shard$shard"; ReportPath = "shard$shard" }
        try { (Merge-DscRunnerResult -Path shard*).Status } catch { $_.FullyQualifiedErrorId }
    }
  output: ['Completed [web2 web2+] db1@1 web2@1', ShardMismatch, 'Completed [web3 web3+] web1@1 web3@1', Completed]

- name: a canary that needs no retry runs all the same, and what is carried over is no news
  files: *fleet
  run: |
    $null = ./Run.ps1 web2
    ./Run.ps1 -Other @{ RetryFrom = 'reports'; Canary = 'web1'; ReportPath = 'again' }
    (Compare-DscRunnerResult reports again).ForEach({ "$($_.Change) $($_.NodeName)" }) | Select-Object -Unique
    ./Run.ps1 -Other @{ RetryFrom = 'again'; Canary = 'web1'; ReportPath = 'again' }
  output: ['Completed [web1 web1+ web2 web2+] db1@1 web1@1 web2@1', ChangedAgain web1, ChangedAgain web2, Recovered web2, 'Completed [] db1@1 web1@1 web2@1']

- name: a canary on which nothing would run is refused, or ends the rollout
  files: *fleet
  run: |
    ./Run.ps1 -Other @{ Canary = 'web1'; Shard = '1/2' }
    Set-Content repo/Projects/Prod/db1.yml 'resources: [{ type: T/Db, name: db, properties: {}, preCondition: false, notify: T/R/r }, { type: T/R, name: r, properties: {}, refreshOnly: true }]'
    ./Run.ps1 -Other @{ Canary = 'db1', 'web1'; Tag = 'app' }
    ./Run.ps1 -Other @{ Canary = 'db1' }
  log: ["The rollout stopped, because no resource ran on its canary 'db1'."]
  output:
    - -Canary web1 names no node of this shard.
    - -Tag app leaves no resource to run on the canary 'db1'.
    - Failed [] db1@1 web1 web2

- name: the sizes of the batches hold among canaries
  files: *fleet
  run: ./Run.ps1 web1 @{ Canary = '*'; Batch = 1; BatchBy = 'Role'; Tag = 'app' }
  log: ['Batch 1 of 2: db1, web1']
  output: ['Failed [db1 web1] db1@1 web1@1 web2']
