- name: a condition whose value is a text that says no skips its resource
  config: |
    variables: { A: no, B: Off, C: 'false', D: '0', E: yes, Map: { On: no } }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: $A }
      - { type: T/B, name: b, properties: {}, preCondition: variables 'B' }
      - { type: T/C, name: c, properties: {}, preCondition: $env:C }
      - { type: T/D, name: d, properties: {}, preCondition: $D }
      - { type: T/E, name: e, properties: {}, preCondition: $E }
      - { type: T/F, name: f, properties: {}, preCondition: $Map.On }
  calls: [Test E, Get E]

- name: such a text is an error where an operator would misread it
  config: &misread |
    variables: { Off: no, Quoted: 'false', On: yes, Map: { On: off } }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: $Off -and $true }
      - { type: T/B, name: b, properties: {}, preCondition: -not $Quoted }
      - { type: T/C, name: c, properties: {}, preCondition: $Off -ne $false }
      - { type: T/D, name: d, properties: {}, preCondition: $On -eq $true }
      - { type: T/E, name: e, properties: {}, preCondition: $true -eq $Quoted }
      - { type: T/F, name: f, properties: {}, preCondition: "('😀' -match 'x') -or !(variables 'Off')" }
      - { type: T/G, name: g, properties: { Root: "$(if ($Map.On) { 'yes' } else { 'no' })" } }
      - { type: T/H, name: h, properties: { Root: "$($Off ? 'yes' : 'no')" } }
      - { type: T/I, name: i, properties: { Root: '$([bool] $env:Off)' } }
  calls: []
  records:
    - "FAIL a: The text 'no' stands where true or false is needed. Write true or false without quotes … -eq 'no'."
    - "FAIL b: The text 'false' stands …"
    - "FAIL c: The text 'no' stands …"
    - "FAIL d: The text 'yes' stands …"
    - "FAIL e: The text 'false' stands …"
    - "FAIL f: The text 'no' stands …"
    - "FAIL g: The text 'off' stands …"
    - "FAIL h: The text 'no' stands …"
    - "FAIL i: The text 'no' stands …"
  errors: [ConditionFailed node.yml:3 …, …, …, …, …, …, PropertiesUnresolved node.yml:9 …, …, …]

- name: the check finds a text that would be misread
  config: *misread
  run: (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'DscV3' }).Where({ $_.Message -like 'The text*' }).Line -join ' '
  output: [3 4 5 6 7 8 9 10 11]

- name: operands that are read as they are meant keep their answers
  config: |
    variables: { Off: no, Quoted: 'false', On: yes, List: [a], Empty: [] }
    resources:
      - type: T/A
        name: a
        properties:
          Text: >-
            $($Off -eq 'no' ? 1 : 2)$($Quoted -eq $false ? 1 : 2)$($On ? 1 : 2)$($List ? 1 : 2)$(!$Empty ? 1 : 2)$($true -or $Off)
          Code: '$({ if ($On) { 1 } }.ToString().Trim())'
  properties: { A: { Text: String 11111True, Code: 'String if ($On) { 1 }' } }

- name: the fact Version compares as a version
  config: |
    variables: { Least: 22.10, Known: [22.04, 22.10] }
    resources:
      - type: T/A
        name: a
        properties:
          Twelve: $($Facts.Version = '12'; $($Facts.Version) -ge 9; '9' -lt $Facts.Version; $Facts['Version'] -eq 12.0; ($Facts.Version) -in 11..13)
          October: $($Facts.Version = '22.10'; $Facts.Version -eq 22.10; $Facts.Version -ne 22.1; $Facts.Version -in @(22.04, 22.10); $Known -contains $Facts.Version)
          April: $($Facts.Version = '22.04'; $Facts.Version -lt 22.10; $Facts.Version -lt $Least; $Facts.Version -gt 22; $Facts.Version -like '22.*')
          Windows: $($Facts.Version = '10.0.20348'; $Facts.Version -gt 10.0.9200; $Facts.Version -le [version] '10.0.20348'; $Facts.Version.Split('.')[2])
          Rolling: $($Facts.Version = ''; $Facts.Version -eq ''; $Facts.Version -ne 12; $null -ne $Facts.Version)
      - { type: T/B, name: b, properties: { Text: "$($Facts.Version = 'sid'; $Facts.Version -ge 9)" } }
      - type: T/C
        name: c
        properties: {}
        preExecutionScript: $Facts.Version = '8.10'; if ($Facts.Version -lt 8.9) { throw 'older' }
        postCondition: $Facts.Version -ge 8.9 -and $Facts.Version -lt 10
  settings: { AllowExecutionScripts: true }
  properties:
    A:
      Twelve: String True True True True
      October: String True True True True
      April: String True True True True
      Windows: String True True 20348
      Rolling: String True True True
  records: [OK a, "FAIL b: 'sid' is no version, so it is neither above nor below one.", OK c]
  errors: [PropertiesUnresolved …]

- name: a configuration's own Facts compare as PowerShell has it
  config: |
    variables: { Facts: { Version: beta } }
    resources: [{ type: T/A, name: a, properties: {}, preCondition: $Facts.Version -gt 'alpha' }]
  records: [OK a]

- name: a program that fails in an expression fails its resource, unless the expression looks
  unix: It starts sh.
  config: |
    resources:
      - { type: T/A, name: a, properties: { Text: "v$(sh -c 'exit 3')" } }
      - { type: T/B, name: b, properties: { Text: "$(sh -c 'exit 3'; $LASTEXITCODE) $(sh -c 'exit 3' || 'none')" } }
  properties: { B: { Text: String 3 none } }
  records: ['FAIL a: Program "sh" ended with non-zero exit code: 3…', OK b]
  errors: [PropertiesUnresolved node.yml:2 …]

- name: a program that fails in a handler fails the compile
  unix: It starts sh.
  files:
    Datum.yml: |
      ResolutionPrecedence: [Projects/All/web]
      PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '3.0' }
      DatumHandlers: { Datum.InvokeCommand::InvokeCommand: { SkipDuringLoad: true } }
    Projects/All/web.yml: |
      resources: [{ type: T/A, name: a, properties: {} }]
      variables:
        Optional: "[x={ sh -c 'exit 1' || 'none' }=]"
        Release: "[x={ sh -c 'exit 128' }=]"
  run: Invoke-DscRunner -ConfigurationSourcePath . -EngineAction $engine
  throws: 'HandlerFailed web.yml:4 …Program "sh" ended with non-zero exit code: 128…'

- name: a number keeps its spelling in a string, whoever evaluates it
  config: |
    parameters: { Commit: { defaultValue: 12e4 } }
    variables: { Account: 0123456, Net: { Mode: 0644 }, Racks: [01, a, 02], Unset: null }
    resources:
      - type: T/A
        name: a
        preCondition: '"$Account" -ceq "0123456" -and "$Account" -match "^0"'
        properties:
          Plain: ${Account}:$Commit $($Net.Mode) $Racks $(coalesce $Unset $Account) $(if ($true) { "v$Commit" }) `$Account
          HandedOver: ${Account}:$Commit $($Net.Mode) $Racks $($Unset ?? $Account) $(foreach ($n in 1) { "v$Commit" }) `$Account
          Functions: $(concat 'arn:' $Account) $(concat ('arn:' -replace 'a') $Account) $env:Account
          Joined: $($Racks -join ',') $(($Racks -join ',') -replace 'a') $($Racks | ForEach-Object { "r$_" }) $($Racks.ForEach({ "r$_" }))
          Arguments: $(concat 'python' 3.10) $(coalesce $Unset 0644) $(add 0644 1.50)
          Computed: $($Account + 1) $(add $Account 0) $($Account = 5)$Account
  properties:
    A:
      Plain: String 0123456:12e4 0644 01 a 02 0123456 v12e4 $Account
      HandedOver: String 0123456:12e4 0644 01 a 02 0123456 v12e4 $Account
      Functions: String arn:0123456 rn:0123456 0123456
      Joined: String 01,a,02 01,,02 r01 ra r02 r01 ra r02
      Arguments: String python3.10 0644 645.5
      Computed: String 123457 123456 5

- name: a key that is written as a number or a boolean is found by one
  config: |
    variables: { Major: 12, Tls: true, Codename: { 11: bullseye, 12: bookworm }, Scheme: { true: https, false: http } }
    resources:
      - { type: T/A, name: a, properties: { Text: '$($Codename[$Major]) $($Codename.11) $($Scheme[$Tls]) $($Codename[13] ?? "sid")' } }
      - { type: T/B, name: b, properties: {}, preCondition: '-not $Codename[$Major]' }
  properties: { A: { Text: String bookworm bullseye https sid } }
  records: [OK a, SKIP b…]

- name: a handler finds a key by a number, not by its position
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects\Live\$($Node.Name)']
      DatumHandlers: { Datum.InvokeCommand::InvokeCommand: {} }
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 3.0 }
    Projects/Live/web.yml: |
      Size: 1
      Rack: 07
      Sizes: { 1: small, 2: medium }
      Racks: { 07: north }
      Scheme: { true: https }
      Backwards: { 3: c, 20: b, 1: a }
      resources:
        - type: T/A
          name: a
          properties:
            Text: '[x= "$($Node.Sizes[$Node.Size]) $($Node.Sizes.2) $($Node.Sizes.Contains(2)) $($Node.Sizes[0] ?? 0) $($Node.Racks[$Node.Rack]) $($Node.Scheme[$true])" =]'
            Map: '[x={ $Node.Backwards ?? @{} }=]'
  run: Invoke-DscRunner -ConfigurationSourcePath . -EngineAction $engine
  properties: { A: { Text: String small medium True 0 north https, Map: 'Hashtable {"3":"c","20":"b","1":"a"}' } }

- name: a list answers as an array does, and a script can add to it
  config: |
    variables: { Dns: [10.0.0.1, 10.0.0.2], One: [solo], None: [] }
    resources:
      - type: T/A
        name: a
        properties:
          Length: $($Dns.Length) $($None.Length) $($Dns[$Dns.Length - 1] -replace '1')
          Loop: $($n = 0; $Dns.ForEach({ $n++; "$n=$_" })) $($One.ForEach('ToUpper')) $($None.ForEach({ 'x' }).Count)
          Format: $('{0}-{1}' -f $Dns) $('{0}' -f $One) $('{0}/{1}' -f $One, 2) $('{0:x}' -f $Dns.Count) $($own = 3, 4; '{0}x{1}' -f $own)
          Kind: $($Dns -is [array]) $($Dns[0] -is [array]) $($One.GetEnumerator() -join ';')
      - { type: T/B, name: b, properties: {}, preCondition: $Dns.Length -gt 5 }
      - type: T/C
        name: c
        preExecutionScript: $Dns.ForEach({ $One.Add($_) }); $Dns.ForEach({ param($ip) $None.Add($ip) })
        properties: {}
      - { type: T/D, name: d, properties: { Text: $One / $None } }
  settings: { AllowExecutionScripts: true }
  properties:
    A:
      Length: String 2 0 0.0.0.2
      Loop: String 1=10.0.0.1 2=10.0.0.2 SOLO 0
      Format: String 10.0.0.1-10.0.0.2 solo solo/2 2 3x4
      Kind: String True False solo
    D: { Text: String solo 10.0.0.1 10.0.0.2 / 10.0.0.1 10.0.0.2 }
  records: [OK a, SKIP b…, OK c, OK d]

- name: nor does the name of a type get into a text by another way
  config: |
    variables: { Net: { Dns: [a, b] }, Users: [{ Name: ann }], Dns: [a, b] }
    resources:
      - { type: T/State, name: state, properties: {} }
      - { type: T/A, name: a, properties: { Text: "$(concat 'dns=' $Net)" } }
      - { type: T/B, name: b, properties: { Text: "$($Users -join ',')" } }
      - { type: T/C, name: c, properties: { Text: '$($Users | % { "u=$_.Name" })' } }
      - { type: T/D, name: d, properties: { Text: '$(if ($Net) { "d=$Dns[0]" })' } }
      - { type: T/E, name: e, properties: { Text: "$(ConvertTo-SecureString 'a' -AsPlainText)" } }
      - { type: T/F, name: f, properties: { Text: "$(reference 'state')" } }
      - { type: T/G, name: g, properties: { Text: "$((reference 'state').Prot)" } }
      - { type: T/H, name: h, properties: { Text: "$((reference 'state').Port) $([uri] 'http://a/') $([ipaddress] '::1') $Dns`[0] $({\"$Net\"})" } }
  engine: { Get State: 'class State { [int] $Port = 80 }; [State]::new()' }
  properties: { H: { Text: 'String 80 http://a/ ::1 a b[0] "$Net"' } }
  records:
    - OK state
    - 'FAIL a: A map, or a list of maps or lists, stands in a text…'
    - 'FAIL b: A map, or a list of maps or lists, stands in a text…'
    - 'FAIL c: A map, or a list of maps or lists, stands in a text…'
    - 'FAIL d: In a string, the index after a list is only text…'
    - 'FAIL e: A credential or a secure string stands in a text…'
    - 'FAIL f: An object stands in a text…'
    - "FAIL g: $(reference 'state') has no 'Prot'. Did you mean 'Port'?…"
    - OK h
  errors: [PropertiesUnresolved node.yml:4 …, PropertiesUnresolved node.yml:5 …, PropertiesUnresolved node.yml:6 …, PropertiesUnresolved node.yml:7 …, PropertiesUnresolved node.yml:8 …, PropertiesUnresolved node.yml:9 …, PropertiesUnresolved node.yml:10 …]

- name: what would be written as the name of a type, or as nothing, fails its resource
  config: |
    variables: { Db: { Host: { Name: db1 }, Protected: true }, Users: [{ Name: ann }, { Name: bob }], Dns: [a, b] }
    resources:
      - { type: T/State, name: state, properties: { Contents: keep } }
      - { type: T/A, name: a, properties: { Text: host=$($Db.Host) } }
      - { type: T/B, name: b, properties: { Text: '$(foreach ($user in $Users) { "user $user.Name" })' } }
      - { type: T/C, name: c, properties: { Text: 'nameserver $Dns[0]' } }
      - { type: T/D, name: d, properties: { Text: "$($Users.Nmae -join ' ')" } }
      - { type: T/E, name: e, properties: {}, preCondition: "-not (variables 'Db').Protectd" }
      - { type: T/F, name: f, properties: {}, preCondition: "(reference 'state').Content -ne 'keep'" }
      - { type: T/G, name: g, properties: { Text: "$($Users.Name -join ' ') $($Users.Shell) $($Users.Count) $($Dns[0])" } }
  properties: { G: { Text: 'String ann bob  2 a' } }
  records:
    - OK state
    - 'FAIL a: A map, or a list of maps or lists, stands in a text…'
    - 'FAIL b: A map, or a list of maps or lists, stands in a text…'
    - 'FAIL c: In a string, the index after a list is only text…'
    - "FAIL d: $Users has no 'Nmae'. Did you mean 'Name'?…"
    - "FAIL e: $(variables 'Db') has no 'Protectd'. Did you mean 'Protected'?…"
    - "FAIL f: $(reference 'state') has no 'Content'. Did you mean 'Contents'?…"
    - OK g
  errors: [PropertiesUnresolved node.yml:4 …, PropertiesUnresolved node.yml:5 …, PropertiesUnresolved node.yml:6 …, PropertiesUnresolved node.yml:7 …, ConditionFailed node.yml:8 …, ConditionFailed node.yml:9 …]

- name: a guard does not take an expression's source, or a boolean's other spelling, for an answer
  config: |
    parameters: { Wipe: { defaultValue: "$(variables 'Allowed')" } }
    variables: { Allowed: false }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: parameters 'Wipe' }
      - { type: T/B, name: b, properties: {}, preCondition: not (equals $Allowed 'false') }
  calls: []
  records: ['FAIL a: …gave an expression, which is not evaluated.', "FAIL b: …Write $false for 'false'."]
  errors: [ConditionFailed node.yml:4 …, ConditionFailed node.yml:5 …]

- name: a variable that was meant to read the environment is a mistake
  config: |
    variables:
      Stage: $env:STAGE
      Login: pw=$($env:DB_PASSWORD)
      Spaced: $( Secret -Name 'DB_PASS' )
      Wrapped: $($env:STAGE)
      Script: if ($env:SSH_KEY_PATH) { `$env:API_TOKEN }
      Kept: '`$env:STAGE'
    resources: [{ type: T/A, name: a, properties: {} }]
  run: Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'DscV3' } | ForEach-Object { "$($_.Line) $($_.Message)" }
  output:
    - "2 The variable 'Stage' holds '$env:STAGE', and a variable is not expanded. For a value, write the expression in the property, …"
    - "3 The variable 'Login' holds '$env:DB_PASSWORD', and a variable is not expanded. For the value, write $(secret 'DB_PASSWORD'). …"
    - "4 The variable 'Spaced' holds …"
    - "5 The variable 'Wrapped' holds '$env:STAGE'…"

- name: a variable asks for another's value
  config: |
    parameters: { Port: { defaultValue: 443 } }
    variables:
      Url: https://$(variables 'Site'):$(parameters 'Port')/
      Site: www.$(variables('Domain'))
      Domain: a.test
      Net: { Dns: [1.1.1.1, 9.9.9.9], Mode: 0644 }
      Servers: $((variables 'Net').Dns)
      Line: $($variables.Net.Dns[1]) $((variables 'Net').Mode) $(variables 'Servers')
      All: ["$(variables 'Servers')", last]
      Kept: "`$Domain `${Domain} `$(variables 'Domain') `{{ Domain }} $host $(date) $Kept `$5"
    resources:
      - type: T/A
        name: a
        properties: { Url: $Url, Second: '$($Servers[1])', All: $All, Line: $env:Line, Kept: $Kept }
  properties:
    A:
      Url: String https://www.a.test:443/
      Second: String 9.9.9.9
      All: String 1.1.1.1 9.9.9.9 last
      Line: String 9.9.9.9 0644 1.1.1.1 9.9.9.9
      Kept: "String $Domain ${Domain} $(variables 'Domain') {{ Domain }} $host $(date) $Kept `$5"

- name: a variable that would not be expanded refuses its file
  config: |
    variables:
      Domain: a.test
      Root: /srv/$Domain
    resources: [{ type: T/A, name: a, properties: { Path: $Root } }]
  calls: []
  throws: "InvalidVariable node.yml:3 The variable 'Root' holds '$Domain', and a variable is not expanded. For the value, write $(variables 'Domain'). To keep the text, put a backtick before it: `$Domain"

- name: the check finds each mistake in a variable, once
  config: |
    variables:
      Domain: a.test
      Net: { Dns: a }
      A: ['${domain}']
      B: { Url: 'https://{{ Domain }}' }
      C: /var/log/$(nodeName).log
      D: $(toUpper (variables 'Domain'))
      E: $(variables 'Domian')
      F: $((variables 'Net').Ntp)
      G: x$(variables 'Net')
      H: $(variables 'I')
      I: $(variables 'H')
      J: $($Facts.Cores)
      K: $(variables 'A')
      L: '{{ nodeName }}'
      M: $(parameters 'Root')
    parameters: { Root: { defaultValue: /srv/$Domain } }
    resources: [{ type: T/A, name: a, properties: {} }]
  run: Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'DscV3' } | ForEach-Object { "$($_.Line) $($_.Message)" }
  output:
    - "4 The variable 'A' holds '${domain}', … write $(variables 'Domain')…"
    - "5 The variable 'B' holds '{{ Domain', …"
    - "6 The variable 'C' holds '$(nodeName', … use a handler…"
    - "7 The variable 'D' holds '$(toUpper', …"
    - "8 The variable 'Domian' is not defined. Did you mean 'Domain'?"
    - "9 'Net' has nothing under 'Ntp'."
    - "10 'Net' is a map or …"
    - '12 Variables ask for each other: H -> I -> H.'
    - "13 The variable 'J' holds '$Facts', …"
    - "15 The variable 'L' holds '{{ nodeName', …"
    - "16 The parameter 'Root' holds an expression, …"

- name: a secret stays one in the variable that asks for it
  config: |
    variables:
      Password: $(secret 'DB_LOGIN')
      Url: postgres://app:$(variables 'Password')@db
    resources: [{ type: T/A, name: a, properties: { Url: $Url, Exported: "$($null -ne $env:Url)" } }]
  env: { DB_LOGIN: hunter2-hunter2 }
  engine: { Test A: $drift }
  properties: { A: { Url: 'String postgres://app:hunter2-hunter2@db', Exported: String False } }
  hidden: [hunter2]

- name: variables cannot multiply each other without end
  run: |
    $lines = 1..60 | ForEach-Object { "  V${_}: [`$(variables 'V$($_ - 1)'), `$(variables 'V$($_ - 1)')]" }
    Set-Content node.yml ('resources: [{ type: T/A, name: a, properties: {} }]', 'variables:', '  V0: a' + $lines)
    (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Engine = 'DscV3' })[0].Message
  output: ['Variables ask for each other more than 100 levels deep, or for more than 1000000 values.']

- name: a key that is close to one of the map's fails its resource, and another absent one is empty
  config: |
    variables: { Net: { Dns1: a, Key: c, Proxy: { Host: b } } }
    resources:
      - { type: T/A, name: a, properties: { Url: 'http://$($Net.Proxy.Hots)/$(1..2)' } }
      - { type: T/B, name: b, properties: { Text: "<$($Net.Dns2)$($Net.Ntp)$($Net.Keys.Count)$($Net.Prox ?? 'none')>" } }
      - { type: T/C, name: c, properties: { Url: "$('http://{0}/' -f $Net.Proxy.Hots)" } }
  properties: { B: { Text: String <3none> } }
  records: ["FAIL a: $Net.Proxy has no 'Hots'. Did you mean 'Host'? If it is optional, give a default with ??.", OK b, "FAIL c: $Net.Proxy has no 'Hots'. …"]
  errors: [PropertiesUnresolved node.yml:3 …, PropertiesUnresolved node.yml:5 …]

- name: a near miss of tags refuses the file, since -SkipTag would let its resource run
  config: 'resources: [{ type: T/A, name: a, properties: {}, tag: danger }]'
  throws: MisspeltKey node.yml:1 …Did you mean 'tags'?

- name: other guards that would be misread
  config: |
    variables: { Zero: '0', On: yes, Sites: [{ Name: a }] }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: no }
      - { type: T/B, name: b, properties: {}, preCondition: ($Zero) -and ($true) }
      - { type: T/C, name: c, properties: {}, preCondition: '{ $false }' }
      - { type: T/D, name: d, properties: {}, preCondition: not (equals $On $true) }
      - { type: T/E, name: e, properties: { Text: all $Sites } }
  calls: []
  records:
    - SKIP a…
    - "FAIL b: The text '0' stands …"
    - 'FAIL c: The condition {{ $false }} is a script block, which is not run.'
    - "FAIL d: The text 'yes' stands …"
    - "FAIL e: The list '$Sites' holds maps or lists, which have no text."
  errors: […, …, …, …]

- name: a handler does not take no for true, and one layer's condition is not lost under another's preCondition
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects/All/$($Node.Name)', "[x={ if ($Node.Public) { 'Layers/Edge' } }=]"]
      PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '3.0' }
      DatumHandlers: { Datum.InvokeCommand::InvokeCommand: { SkipDuringLoad: true } }
      lookup_options: { resources: { merge_hash_array: DeepTuple, merge_options: { tuple_keys: [name] } } }
    Layers/Edge.yml: 'resources: [{ type: T/A, name: a, properties: {}, preCondition: true }]'
    Projects/All/inner.yml: 'Public: no'
    Projects/All/outer.yml: '{ Public: yes, resources: [{ name: a, condition: false }] }'
  run: |
    'inner', 'outer' | ForEach-Object {
        try { Invoke-DscRunner -ConfigurationSourcePath . -Node $_ -EngineAction $engine } catch { "$_" }
    }
  calls: []
  output: ["…A handler failed: The text 'no' stands …", "…its 'condition' is ignored.…"]

- name: a template tells no from 'no' on every path, as Ansible does
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects/All/$($Node.Name)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '3.0' }
    Projects/All/web.yml: |
      variables: { Root: 'no', Dns: no, Options: { Password: 'no', X11: off } }
      resources: [{ type: T/A, name: a, properties: { Text: "$(template 'sshd.j2')" } }]
    sshd.j2: "{{ Root | default('key', true) }} {{ Dns or 'unset' }} {% for k, v in Options.items() if v %}{{ k }} {{ v }}{% endfor %}"
  run: |
    $show = { Write-Information $args[0].Property.Text; @{ InDesiredState = $true } }
    $null = New-Item compiled -ItemType Directory
    $runs = @{ ConfigurationSourcePath = '.'; CacheDirectory = 'compiled' }, @{ ConfigurationFile = 'compiled/web.yml' }, @{ ConfigurationSourcePath = '.'; ThrottleLimit = 2 }
    $runs | ForEach-Object { Invoke-DscRunner @_ -EngineAction $show 6>&1 } | ForEach-Object { "$_" } | Where-Object { $_ -like '*Password*' } | Select-Object -Unique
  output: [no unset Password no]

- name: a slip among a template's further values fails its resource
  files: { site.j2: '{{ Port | default(80) }}' }
  config: |
    variables: { Sites: { wiki: { Port: 8443 } } }
    resources:
      - { type: T/A, name: a, properties: { Text: "$(template 'site.j2' $Sites.wikii)" } }
      - { type: T/B, name: b, properties: { Text: "$(template 'site.j2' @{ Port = $Sites.wiki.Portt })" } }
      - { type: T/C, name: c, properties: { Text: "$(template 'site.j2' $Sites.blog)" } }
      - { type: T/D, name: d, properties: { Text: "$(1..2)$(template 'site.j2' $Sites.blog)" } }
      - { type: T/E, name: e, properties: { Text: "$(template 'site.j2' @{ Port = concat 'AG' 'E(YWdlLQ==)' })" } }
  records:
    - 'FAIL a: …must be a map, not null.'
    - "FAIL b: $Sites.wiki has no 'Portt'. …"
    - 'FAIL c: …must be a map, not null.'
    - 'FAIL d: …must be a map, not null.'
    - "FAIL e: …An encrypted value among a template's further values…"
  errors: […, …, …, …, …]

- name: a guard that PowerShell would take for true by mistake fails its resource
  config: |
    variables: { Wipe: true, Keep: false, Tier: low, Net: { Protected: true } }
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: $Wipe -eq 'no' }
      - { type: T/A, name: b, properties: {}, preCondition: $Keep -ne "false" }
      - { type: T/A, name: c, properties: {}, preCondition: coalesce $Tier 'low' -eq 'gold' }
      - { type: T/A, name: d, properties: {}, preCondition: -not $Net.Protectd }
      - { type: T/A, name: e, properties: {}, preCondition: $Wipe -and (equals $Net.Protectd 1) }
      - { type: T/A, name: f, properties: {}, preCondition: "$Keep\n$Wipe" }
      - { type: T/B, name: g, properties: {}, preCondition: $Tier -ne 'no' -and $Wipe -eq 'true' -and -not $Net.Other }
      - { type: T/B, name: h, properties: {}, preCondition: $null -eq $Net.Protectd -and (coalesce $Tier 'x') -eq 'low' }
  records:
    - "FAIL a: A boolean is compared with a text that says no…"
    - "FAIL b: A boolean is compared with a text that says no…"
    - "FAIL c: …coalesce would take -eq for an operand…"
    - "FAIL d: $Net has no 'Protectd'. Did you mean 'Protected'?…"
    - "FAIL e: $Net has no 'Protectd'.…"
    - "FAIL f: …gave several answers."
    - OK g
    - OK h
  errors: [&guard ConditionFailed node.yml:…, *guard, *guard, *guard, *guard, *guard]

- name: a guard cannot read a resource that the tags leave out
  config: |
    resources:
      - { type: T/A, name: state, properties: { Step: done } }
      - { type: T/B, name: init, properties: {}, tags: db, preCondition: (reference 'state').Step -ne 'done' }
  run: (Start-DscRunner @start -Tag db).Results.ErrorMessage
  calls: []
  output: [Resource skipped because -Tag…, "There is no output of 'state' for reference: -Tag or -SkipTag leaves it out."]
  errors: [ConditionFailed node.yml:3 …]

- name: a variable may be a parameter's token
  config: |
    parameters: { Https: { defaultValue: 443 } }
    variables: { Port: <params=Https> }
    resources: [{ type: T/A, name: a, properties: { Text: listen $Port } }]
  properties: { A: { Text: String listen 443 } }

- name: a call that a variable or a static credential would keep as text refuses the file
  files:
    trimmed.yml: "variables: { Pw: $((secret 'PW').Trim()) }"
    named.yml: "variables: { Pw: $(secret -Name 'PW') }"
    split.yml: "variables: { Host: a.b, Short: $((variables 'Host').Split('.').Count) }"
    shell.yml: "variables: { Run: $(kubectl get secret 'a' | cut -c 1) $(secret-tool lookup) $(Secret) }"
    credential.yml: |
      variables: { Pw: hunter22 }
      defaultTarget: { action: WinRM, computerName: far, credential: { action: Static, UserName: a, Password: $Pw } }
  run: |
    'trimmed', 'named', 'split', 'shell', 'credential' | ForEach-Object {
        Add-Content "$_.yml" '', 'resources: [{ type: T/A, name: a, properties: {} }, { type: T/A, name: b, properties: {} }]'
        try { (Start-DscRunner "$_.yml" -Mode DryRun -EngineAction $engine).Status } catch { $_.FullyQualifiedErrorId.Split(',')[0] }
    }
  output: [InvalidVariable, InvalidVariable, InvalidVariable, Completed, InvalidCredential]

- name: a handler may compute with a key that is missing, or fall back on one
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects/Live/$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
      DatumHandlers: { Datum.InvokeCommand::InvokeCommand: { SkipDuringLoad: true } }
    repo/Global/Net.yml: '{ Domain: example.org }'
    repo/Projects/Live/a.yml: |
      resources:
        - name: a
          type: Builtin/File
          properties:
            Path: port-[x={ $Datum.Global.Net.Offset + 80 }=]
            Content: '[x={ $Datum.Global.Net.Motd ?? $Datum.Global.Net.Banner }=]'
  run: |
    (Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set).Status
    Test-Path port-80
  output: [Completed, 'True']
