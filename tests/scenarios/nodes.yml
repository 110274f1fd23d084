- name: expressions and templates list every node, whichever this run is for
  files: &fleet
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\Prod\$($Node.Project)', 'Layers\All']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
      DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
      lookup_options: { variables: deep }
    repo/Layers/All.yml: |
      variables: { Port: 80, Mode2: 0644, Url: "http://$(variables 'Address')" , Address: none }
      resources: [{ type: T/App, name: app, properties: {} }]
    repo/Projects/Prod/lb.yml: |
      Role: lb
      resources:
        - type: T/Pool
          name: pool
          preCondition: (nodes).Variables.Address -contains '10.0.0.2'
          properties:
            Names: $((nodes).Name)
            Urls: $((nodes | Where-Object Role -eq web).Variables.Url -join ' ')
            Hosts: $((nodes | Where-Object Role -eq web).Variables.Address -join ',')
            Text: $(template 'pool.j2')
    repo/pool.j2: "{% for it in Nodes if it.Role == 'web' %}{{ it.Name }}={{ it.Variables.Address }}:{{ it.Variables.Port }}/{{ it.Variables.Mode2 }} {% endfor %}"
    repo/Projects/Prod/web1.yml: |
      Role: web
      variables: { Address: 10.0.0.1 }
    repo/Projects/Prod/Web2.yml: |
      Role: '[x={ $Node.Project.Substring(0, 3).ToLower() }=]'
      variables: { Address: 10.0.0.2, Port: 8080 }
  run: Invoke-DscRunner -ConfigurationSourcePath repo -Node lb -EngineAction $engine
  properties: &pool
    Pool:
      Names: String lb web1 Web2
      Urls: String http://10.0.0.1 http://10.0.0.2
      Hosts: String 10.0.0.1,10.0.0.2
      Text: String web1=10.0.0.1:80/0644 Web2=10.0.0.2:8080/0644

- name: compiled files share one list, and say when it is missing
  files: *fleet
  run: |
    $build = { Build-DatumConfiguration -ConfigurationPath repo -OutputPath (New-Item out -ItemType Directory -Force) -AllowedRoot . }
    Add-Content repo/Projects/Prod/web1.yml 'Rack: 1'; & $build
    Add-Content repo/Projects/Prod/web1.yml 'Row: 2'; & $build
    Remove-Item repo -Recurse
    @(Get-ChildItem out/*.list).Count
    Invoke-DscRunner -ConfigurationDirectory out -Shard 1/3 -EngineAction $engine
    Remove-Item out/*.list
    Start-DscRunner out/lb.yml -EngineAction $engine
  properties: *pool
  output: ['1']
  throws: NodeListMissing … which is not beside it. Copy the whole folder that the compile wrote.

- name: a comparison and a retry see through it
  files: *fleet
  run: |
    (Get-Content repo/Projects/Prod/lb.yml) -notmatch 'Urls|Hosts|preCondition' | Set-Content repo/Projects/Prod/lb.yml
    Copy-Item repo before -Recurse
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -ReportPath reports
    Add-Content repo/Projects/Prod/web1.yml 'Rack: 1'
    @(Compare-DscRunnerConfiguration before repo).Count
    (Get-Content repo/Projects/Prod/web1.yml) -replace '10.0.0.1', '10.0.0.9' | Set-Content repo/Projects/Prod/web1.yml
    (Compare-DscRunnerConfiguration before repo).ForEach({ "$($_.NodeName) $($_.Properties.Property) $($_.Properties.After)" })
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -RetryFrom reports
  log: ['Retrying 2 of the 2 node(s) …']
  output: ['0', lb Text web1=10.0.0.9…]

- name: it hands no node another's secret
  files: *fleet
  env: { DB_TOKEN: from-the-agent }
  run: |
    Set-Content repo/Projects/Prod/web1.yml @'
    Role: web
    AdminPassword: in-the-node
    Sealed: $(secret 'DB_TOKEN')
    variables:
      Address: 10.0.0.1
      PublicKey: c2VydmVyLXB1YmxpYy1rZXk=
      Db: { Host: db, Password: abc, Dsn: "x$(variables 'Pin')" }
      Pin: $(secret 'DB_TOKEN')
      Secrets: { api: under-a-map }
      Copied: pw=[x={ $Node.AdminPassword }=]
      Users: [{ Name: a, Password: in-a-list }]
    '@
    Set-Content repo/pool.j2 '{{ Nodes[1] | to_json }}'
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Node lb -CacheDirectory reports -EngineAction {
        if ($args[0].Method -eq 'Test') { Set-Content given.txt $args[0].Property.Text }
        @{ InDesiredState = $true }
    } -WarningAction Ignore
    $listed = Get-Content given.txt | ConvertFrom-Json -AsHashtable
    "$($listed.Keys)"; "$($listed.Variables.Keys | Sort-Object)"; "$($listed.Variables.Db.Keys) $($listed.Variables.Users.Keys)"
  output: [Name Project ProjectPresence Role Variables, Address Db Mode2 Port PublicKey Secrets Url Users, Host Name]
  hidden: [in-the-node, from-the-agent, DB_TOKEN, under-a-map, in-a-list]

- name: nor one that a shared layer's handler copies for each node from elsewhere
  files: *fleet
  run: |
    Set-Content (New-Item repo/Global/Db.yml -Force) 'Password: kept-elsewhere'
    (Get-Content repo/Layers/All.yml).Replace('Port: 80', 'Port: 80, Dsn: "db://[x={ $Datum.Global.Db.Password }=]"') | Set-Content repo/Layers/All.yml
    Build-DatumConfiguration -ConfigurationPath repo -OutputPath (New-Item out -ItemType Directory) -AllowedRoot .
    'out/web1.yml', 'out/*.list' | ForEach-Object { (Get-Content $_ -Raw).Contains('kept-elsewhere') }
  output: ['True', 'False']

- name: a key that no node has is an error, however it is read
  files: *fleet
  run: |
    Add-Content repo/Projects/Prod/web1.yml 'AdminPassword: in-the-node'
    Set-Content repo/pool.j2 '{% for it in Nodes %}{{ it.Variables.Adress }}{% endfor %}'
    $texts = '(nodes).Nmae', '(nodes)[0].Variables.Weight', 'nodes | Where-Object Rol -eq web | ForEach-Object Name', '(nodes).Where({ $_.Address }).Name',
        'foreach ($it in nodes) { $it.Variables["Role"] }', 'nodes | Sort-Object Name, Rack | % Name', 'nodes | % { $_.AdminPassword }', "template 'pool.j2'",
        'nodes | % { $_.Weight ?? 1 }', '(nodes).Variables | % { $_.Port.ToString().Length }', '(nodes | Group-Object Role | % { $_.Group.Count }) + (Get-Date).Year'
    foreach ($text in $texts) {
        Set-Content repo/Projects/Prod/lb.yml ('resources:', "  - { type: T/A, name: a, properties: { Text: '`$($($text.Replace("'", "''")))' } }")
        "$((Test-DscRunnerConfiguration repo).Where({ $_.Severity -eq 'Error' }).ForEach({ "$(Split-Path -Leaf $_.File):$($_.Line) $($_.Message) $($_.Help)" }))"
    }
  output:
    - lb.yml:2 None of the nodes has 'Nmae' there. Did you mean 'Name'?
    - lb.yml:2 None of the nodes has 'Weight' there. If it is optional, give a default with ??.
    - lb.yml:2 … 'Rol' there. Did you mean 'Role'?
    - "lb.yml:2 … 'Address' there. It is a variable: write Variables.Address."
    - "lb.yml:2 … 'Role' there. It is a key of the node's own file: leave out 'Variables'."
    - lb.yml:2 … 'Rack' there. …
    - lb.yml:2 The list of nodes leaves out the 'AdminPassword' of 'web1', …
    - lb.yml:2 The template 'pool.j2' fails at line 1…Adress…
    - ''
    - ''
    - ''

- name: a node has no text, and a template cannot take a withheld key for an optional one
  files: *fleet
  run: |
    Set-Content repo/Projects/Prod/web1.yml 'variables: { DbPassword: postgres, Service: postgresql }'
    Set-Content repo/pool.j2 '{% for it in Nodes if it.Variables.Service is defined %}{{ it.Name }}{% endfor %}'
    foreach ($text in 'nodes', '(nodes) -join 1', '(nodes)[0]', 'nodes | Select-Object Name', 'nodes | % { "$_.Name" }', 'template pool.j2') {
        Set-Content repo/Projects/Prod/lb.yml "resources: [{ type: T/A, name: a, properties: { Text: '`$($text)' } }]"
        "$((Test-DscRunnerConfiguration repo).Where({ $_.Severity -eq 'Error' }).Message)"
    }
  output: [&none …stands in a text and has none…, *none, *none, *none, *none, "The list of nodes leaves out the 'Service' of 'web1', …"]

- name: where an expression runs a command, a comparison shows what has changed in the list
  files: *fleet
  run: |
    Copy-Item repo before -Recurse
    (Get-Content repo/Projects/Prod/web1.yml) -replace '10.0.0.1', '10.0.0.9' | Set-Content repo/Projects/Prod/web1.yml
    (Compare-DscRunnerConfiguration before repo).Properties.Where({ $_.Property -like 'Hosts*' }).After
  output: ['{"web1":{"Variables":{"Address":"10.0.0.9","Url":"http://10.0.0.9"}}}']

- name: another node's error fails the one that lists it, and no other
  files: *fleet
  run: |
    Set-Content repo/Projects/Prod/web1.yml 'variables: { Address: "$(variables ''Url'')" }'
    (Invoke-DscRunner -ConfigurationSourcePath repo -Node web2 -EngineAction $engine).Status
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Node lb -EngineAction $engine
  output: [Completed]
  throws: …Variables ask for each other…

- name: a single node is still a list, a variable hides it, and a ready-made file has none
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\Prod\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/own.j2: '{{ Nodes }}'
    repo/Projects/Prod/only.yml: |
      variables: { Nodes: mine }
      resources: [{ type: T/A, name: a, properties: { Text: "$((nodes).Count) $((nodes)[0].Name) $(template 'own.j2')" } }]
  config: 'resources: [{ type: T/B, name: b, properties: { Text: $(nodes) } }]'
  run: Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine; Start-DscRunner @start
  properties: { A: { Text: String 1 only mine } }
  errors: [PropertiesUnresolved … Only a node that is compiled from a repository can list the others. …]

- name: a policy decides who lists them
  files: *fleet
  run: |
    (Get-Content repo/Projects/Prod/lb.yml) -notmatch 'Urls|Hosts|preCondition' | Set-Content repo/Projects/Prod/lb.yml
    $judge = {
        "{ PolicyVersion: 1, Default: Allow, Layers: [{ Name: team, Paths: [$($args[0])], Capabilities: { Functions: [$($args[1])] } }, { Name: platform, Paths: ['*'] }] }" |
            Set-Content repo/Policy.yml
        "$((Test-DscRunnerConfiguration repo).Where({ $_.Severity -eq 'Error' }).Message | Select-Object -Unique)"
    }
    & $judge Projects/Prod/lb
    & $judge pool
    & $judge Projects/Prod/lb nodes
    Add-Content repo/Projects/Prod/lb.yml 'defaultTarget: { action: SSH, computerName: "$((nodes)[1].Variables.Address)" }'
    & $judge Projects/Prod/lb nodes
  output:
    - &denied Resource [T/Pool/pool] uses the function 'nodes', which is not allowed for layer(s) team …
    - *denied
    - ''
    - The defaultTarget lists the nodes, so any layer could steer it.
