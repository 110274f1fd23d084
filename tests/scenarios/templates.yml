- name: a template keeps the spelling and the order of the node's values, by every way to it
  files:
    own.j2: '{{ Modes }} {{ Mode }} {{ RootLogin }} {{ RootLogin | ternary(1, 0) }}'
    given.j2: '{{ file }} {{ all }}'
  config: |
    variables: { Mode: 0640, RootLogin: no, Modes: { file: 0644, all: [0755, 1.10] } }
    resources:
      - type: T/A
        name: a
        properties:
          Own: $(template own.j2)
          Map: $(template given.j2 $Modes)
          Table: $(template given.j2 @{ file = $Mode; all = $Modes.all })
          Code: $($Modes | ForEach-Object { template -Values @{ 'file' = $Mode; all = $_.all } -Path given.j2 })
  properties:
    A:
      Own: "String {'file': 0644, 'all': [0755, 1.10]} 0640 no 0"
      Map: String 0644 [0755, 1.10]
      Table: String 0640 [0755, 1.10]
      Code: String 0640 [0755, 1.10]

- name: further values and the node's keys work from a compiled file, which holds only the keys that are read
  files: &repository
    repo/Datum.yml: &datum |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)', Base\Common]
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0, RestrictPropertyExpressions: true }
      DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
    repo/files/site.j2: &site "{{ Name }}:{{ Port }} {{ Node.role }} {{ Node['Fqdn'] }} {{ Node.Rack | default('none') }}"
    repo/Base/Common.yml: &common |
      variables: { Port: 80, Sites: { shop: { Name: shop, Port: 8443 } } }
      resources:
        - type: T/A
          name: a
          properties:
            Table: $(template 'files/site.j2' @{ Name = toUpper (nodeName) })
            Map: $(template 'files/site.j2' $Sites.shop)
    repo/Projects/Prod/web.yml: |
      Role: Web
      Fqdn: '[x="$($Node.Project).example.test"=]'
      Unread: private
      Broken: '[x={ throw "no" }=]'
  run: |
    @(Test-DscRunnerConfiguration repo).Count
    $null = New-Item compiled -ItemType Directory
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -CacheDirectory compiled -Mode DryRun -EngineAction $engine
    Remove-Item repo -Recurse
    (Get-Content compiled/web.yml -Raw).Contains('private')
    $null = Invoke-DscRunner -ConfigurationDirectory compiled -EngineAction $engine
  output: ['0', 'False']
  properties:
    A: { Table: 'String WEB:80 Web web.example.test none', Map: 'String shop:8443 Web web.example.test none' }

- name: a key of the node that a template reads is compared, and cannot be a secret, an expression or a handler that failed
  files: *repository
  run: |
    Copy-Item repo new -Recurse
    foreach ($keys in 'Unread: other', 'Rack: 7') {
        Set-Content new/Projects/Prod/web.yml 'Role: Web', 'Fqdn: web.example.test', $keys
        @(Compare-DscRunnerConfiguration repo new).Count
    }
    foreach ($keys in 'Rack: AGE(YWdl)', 'Rack: $(nodeName)', 'Rack: r$(variables ''Port'')', 'Rack: $Port', 'Rack: ''[x={ throw "no" }=]''') {
        Set-Content new/Projects/Prod/web.yml 'Role: Web', 'Fqdn: web.example.test', $keys
        Test-DscRunnerConfiguration new | ForEach-Object { "$($_.Severity) $($_.Line) $($_.Message)" }
    }
  output: ['0', '1', "Error 3 A template may read the node's key 'Rack', whose secret is not opened there.", &unexpanded "Error 3 …'Rack', whose expression is not expanded there.", *unexpanded, 'Error 3 …no…']

- name: a layer without code may give further values, but may not hide the node's keys
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
    repo/Policy.yml: |
      PolicyVersion: 1
      Default: Allow
      Layers:
        - { Name: team, Paths: [Projects/*], Capabilities: { Secrets: [], DatumScriptBlocks: false, ExecutionScripts: false } }
        - { Name: platform, Paths: ['*'] }
    repo/files/t.j2: '{{ Name }} {{ Node.Project }}'
    repo/Projects/Prod/web.yml: ''
  run: |
    foreach ($case in ('{}', '1'), ('{}', "secret 'TOKEN'"), ('{ Node: { Project: db } }', '1')) {
        Set-Content repo/Projects/Prod/web.yml "variables: $($case[0])", 'resources:', '- type: T/A', '  name: a', '  properties:', "    Text: `$(template files/t.j2 @{ Name = $($case[1]) })"
        "[$((Test-DscRunnerConfiguration repo).Message)]"
    }
  output: ['[]', '[…TOKEN…not allowed for layer(s) team…]', "[…'Node' hides…not allowed for layer(s) team…]"]

- name: a template that waits for a fact is still tried, with the values that its call gives
  files:
    fact.j2: '{{ Facts.Typo | default(1) }}'
    key.j2: "{{ Facts.Cores }}\n{{ [Net.Dsn] | join }}"
    name.j2: '{{ Facts.Cores }} {{ Dns }}'
  config: |
    variables: { Net: { Dns: a }, Other: { Dsn: a } }
    resources:
      - { type: T/A, name: fact, properties: { Text: $(template fact.j2) } }
      - { type: T/A, name: key, properties: { Text: $(template key.j2) } }
      - { type: T/A, name: table, properties: { Text: '$(template name.j2 @{ Dsn = 1 })' } }
      - { type: T/A, name: code, properties: { Text: '$(template name.j2 @{ Dsn = [int] 1 })' } }
      - { type: T/A, name: map, properties: { Text: $(template name.j2 $Other) } }
      - { type: T/B, name: right, properties: { A: $(template name.j2 $Net), B: '$(template name.j2 @{ Dns = [int] 1 })' } }
      - { type: T/B, name: loop, properties: { Text: '$(foreach ($Other in $Net) { template name.j2 $Other })' } }
      - { type: T/B, name: branch, properties: { Text: '$(if ($Facts.Cores -eq 0) { template key.j2 })' } }
  run: |
    (Test-DscRunnerConfiguration node.yml).ForEach{ "$($_.Severity) $($_.Line) $($_.Message)" }
    foreach ($mode in 'DryRun', 'Test') {
        (Start-DscRunner @start -Mode $mode 2> $null 3> $null).Results.Where{ $_.Status -eq 'FAIL' }.InstanceName -join ' '
    }
  output:
    - Error 3 There is no fact 'Typo'.
    - "Error 4 The template 'key.j2' fails at line 2: 'Net.Dsn' is not defined."
    - "Error 5 The template 'name.j2' fails at line 1: 'Dns' is not defined."
    - "Error 6 The template 'name.j2' fails at line 1: 'Dns' is not defined."
    - "Error 7 The template 'name.j2' fails at line 1: 'Dns' is not defined."
    - "Warning 10 The template 'key.j2' fails at line 2: 'Net.Dsn' is not defined."
    - fact key table code map
    - fact key table code map

- name: a secret reaches a template under its own name or as a further value, and nothing else
  env: { APP_PASSWORD: zebra-crossing }
  files: { login.j2: "{% set Login = Login | default('none') %}{{ Login | b64encode }}" }
  config: |
    variables: { Login: $(secret 'APP_PASSWORD') }
    resources:
      - { type: T/A, name: a, properties: { Text: $(template login.j2) } }
      - { type: T/B, name: b, properties: { Text: "$(template login.j2 @{ Login = secret 'APP_PASSWORD' })" } }
      - { type: T/C, name: c, properties: { Text: '$(template login.j2 @{ Login = 1 })' } }
  settings: { Report: { State: Full } }
  run: |
    (Start-DscRunner @start -Mode DryRun).Rsop.Resources.ForEach{ "$($_.Deferred)" } -join ','
    Start-DscRunner @start -ReportPath reports
  output: ['properties,properties,']
  properties: { A: { Text: String emVicmEtY3Jvc3Npbmc= }, B: { Text: String emVicmEtY3Jvc3Npbmc= }, C: { Text: String MQ== } }
  hidden: [zebra-crossing, emVicmEtY3Jvc3Npbmc]

- name: further values must be a map, and the version is compared as one
  files: { t.j2: '{{ Facts.Version >= 100000 }}' }
  config: |
    resources:
      - { type: T/A, name: a, properties: { Text: $(template t.j2 text) } }
      - { type: T/B, name: b, properties: { Text: $(template t.j2) } }
  errors: ["PropertiesUnresolved node.yml:2 …A template's further values must be a map, not String…"]
  properties: { B: { Text: String False } }

- name: ciphertext is never deployed
  files:
    sealed.txt: "user=app\npassword=AGE(YWdlLWVuY3J5cHRpb24)\n"
    file.yml: |
      resources: [{ type: T/A, name: a, properties: { Text: $(fileText sealed.txt) } }]
  config: |
    variables:
      Login: |
        -----BEGIN AGE ENCRYPTED FILE-----
        YWdlLWVuY3J5cHRpb24
        -----END AGE ENCRYPTED FILE-----
    resources: [{ type: T/A, name: a, properties: { Text: $Login } }]
  run: |
    'file.yml', 'node.yml' | ForEach-Object { Test-DscRunnerConfiguration $_ } | ForEach-Object { "$($_.Code) $($_.Line) $($_.Message)" }
    Start-DscRunner @start
  output: ["SecretOutOfPlace 1 The file 'sealed.txt' has an encrypted value at line 2…", "SecretArmoured 2 …age's armour…"]
  calls: []
  throws: SecretArmoured node.yml:2 …

- name: a word such as no is a boolean to the tests of a type
  files:
    t.j2: '{% for v in Flags %}{{ v }}:{{ v is boolean }},{{ v is string }},{{ v | type_debug }} {% endfor %}.'
  config: |
    variables: { Flags: [no, 'no'] }
    resources: [{ type: T/A, name: a, properties: { Text: $(template t.j2) } }]
  properties: { A: { Text: 'String no:True,False,bool no:False,True,str .' } }
