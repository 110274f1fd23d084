- name: a password from the environment reaches the resource unchanged, and nothing else
  env: &env { APP_USER: deploy, APP_PASSWORD: 'p"a''s $(x) \ZEBRA' }
  config: |
    resources:
      - type: T/A
        name: a
        properties: { Login: replaced, Note: wanted }
        resourceCredential: { UserNameVariable: APP_USER, PasswordVariable: APP_PASSWORD, propertyName: Login }
      - type: T/B
        name: b
        properties: { Note: $((reference 'a').Note) }
        postExecutionScript: $env:APP_PASSWORD; Write-Warning $env:APP_PASSWORD; Write-Host $env:APP_PASSWORD
  settings: { AllowExecutionScripts: true, Report: { State: Full, Reporters: [JUnit, Summary, Html] } }
  engine:
    Test A: Write-Verbose $env:APP_PASSWORD; @{ InDesiredState = $false; Message = "is $env:APP_PASSWORD" }
    Get A: '@{ Raw = @{ Note = $env:APP_PASSWORD } }'
    Get B: throw (ConvertTo-Json $env:APP_PASSWORD)
  run: |
    Start-DscRunner @start -Verbose -ErrorVariable failures -WarningVariable warned -InformationVariable said
    "$failures $warned $said $Error"
  properties: { A: { Login: 'PSCredential deploy:p"a''s $(x) \ZEBRA', Note: String wanted } }
  records: ['FAIL a: The resource holds a secret, so its reasons are not shown.', OK b]
  warnings: ['[REDACTED]']
  errors: ['GetFailed …: "[REDACTED]"']
  hidden: [ZEBRA]

- name: a secret from the environment is known before the resource that reads it
  env: { DB_PASSWORD: ZEBRA-moved }
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: { Text: $env:DB_PASSWORD } }
  engine: { Test A: "Write-Warning ('it holds ZEBRA' + '-moved'); @{ InDesiredState = $true }" }
  warnings: ['it holds [REDACTED]']
  hidden: [ZEBRA-moved]

- name: an encrypted value is refused as a key
  config: |
    variables: { Tokens: { AGE(YWdlLWVuY3J5cHRpb24u): admin } }
    resources: [{ type: T/A, name: a, properties: {} }]
  calls: []
  throws: SecretOutOfPlace node.yml:1 An encrypted value is not opened as a key.…

- name: a value under a sensitive name is redacted for its own resource
  config: |
    resources:
      - { type: T/A, name: a, properties: { Db: { ApiToken: ZEBRA-1 } } }
      - { type: T/B, name: b, properties: { KeyName: plain } }
      - { type: T/C, name: c, properties: {} }
  engine:
    Test A: Write-Warning $Context.Property.Db.ApiToken; throw "refused $($Context.Property.Db.ApiToken)"
    Test B: throw 'plain'
    Test C: throw 'plain'
  records: ['FAIL a: refused [REDACTED]', 'FAIL b: [REDACTED]', 'FAIL c: plain']
  warnings: ['[REDACTED]']
  errors: [TestFailed …, TestFailed …, TestFailed …]
  hidden: [ZEBRA]

- name: a credential that cannot be resolved fails its resource
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, resourceCredential: { UserNameVariable: NO_USER, PasswordVariable: NO_PASSWORD } }
  calls: []
  records: ["FAIL a: [Actions/Credential/Environment] Environment variable(s) 'NO_USER'/'NO_PASSWORD' are not set."]
  errors: ['PropertiesUnresolved node.yml:2 [Start-DscRunner] Could not resolve the properties of resource [T/A/a]: …']

- name: an API key and a numeric password are hidden, and an engine's records keep their tags and ids
  config: |
    resources:
      - { type: T/A, name: a, properties: { ApiKey: sk-live-12345 } }
      - { type: T/B, name: b, properties: { Password: 12345678 } }
  engine:
    Test A: Write-Warning $Context.Property.ApiKey; Write-Error $Context.Property.ApiKey -ErrorId Mine -ErrorAction Continue; Write-Information hi -Tags own; $drift
    Test B: throw "bad $($Context.Property.Password)"
  run: Start-DscRunner @start -InformationVariable log; $log.Where({ $_.Tags -eq 'own' }).MessageData
  output: [hi]
  warnings: ['[REDACTED]']
  errors: ['Mine [REDACTED]', 'TestFailed … bad [REDACTED]']
  hidden: [sk-live-12345, '12345678']

- name: with a secret in the file, standard error and a non-terminating error still end nothing
  env: { U: ada, P: hunter22 }
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, resourceCredential: { UserNameVariable: U, PasswordVariable: P } }
  engine:
    Test A: |
      & ([Environment]::ProcessPath) -NoProfile -Command '[Console]::Error.WriteLine("progress $env:P")'
      Write-Error "minor $env:P" -ErrorId Minor -ErrorAction Continue
      [DscMethodResult]::new()
  run: Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -ErrorVariable errors; $errors.Count; "$Error"
  status: Completed
  output: ['1', 'minor [REDACTED]…']
  log: ['progress [REDACTED]']
  errors: ['Minor minor [REDACTED]']
  hidden: [hunter22]

- name: a resource that read a secret holds one, whatever became of the text
  env: { PW: ZEBRA$new, DB_PASSWORD: ZEBRA$env }
  files:
    db.j2: "[database]\npassword = {{ Pw | replace('$', '$$') }}\n"
  config: |
    variables:
      Pw: $(secret 'PW')
      ApiToken: ZEBRA$plain
      Db: { Host: db01, Pw: $(secret 'PW') }
      Header: Bearer $(variables 'ApiToken')
      Login: ada:$(variables 'Pw')
    parameters: { Given: { defaultValue: $(secret 'PW') } }
    resources:
      - { type: T/A, name: template, properties: { Text: $(template 'db.j2'), Mode: '0600' } }
      - { type: T/A, name: variable, properties: { Text: "$Pw $($Pw.Replace('$', '$$'))" } }
      - { type: T/A, name: parameter, properties: { Text: "$((parameters 'Given').Substring(0, 5))" } }
      - { type: T/A, name: function, properties: { Text: "$((secret 'PW').Replace('$', ''))" } }
      - { type: T/A, name: environment, properties: { Text: $($env:DB_PASSWORD -replace '\$') } }
      - { type: T/A, name: named, properties: { Text: $($ApiToken -replace '\$') } }
      - { type: T/A, name: borrowed, properties: { Text: $($Login -replace '\$') } }
      - { type: T/A, name: borrowed by name, properties: { Text: $($Header -replace '\$') } }
      - { type: T/A, name: reference, properties: { Text: $((reference 'template').Text)! } }
      - { type: T/A, name: script, properties: { Text: open }, preExecutionScript: '$script:Made = $Pw.Substring(0, 5)' }
      - { type: T/A, name: assigned, properties: { Text: $Made } }
      - { type: T/A, name: copy, properties: { Text: pw=$($Db.Pw) } }
      - { type: T/B, name: beside, properties: { Text: $($Db.Host) }, preCondition: $Pw.Length -gt 1 }
  settings: { AllowExecutionScripts: true, Report: { State: Full, Reporters: [JUnit, Html] } }
  engine:
    Test A: Write-Information "wants $($Context.Property.Text -replace '(?s).*= ')"; $drift
    Get A: '@{ Raw = @{ Text = "[database]`npassword = ZEBRA-old`n"; Mode = "0644" } }'
    Test B: $drift
    Get B: '@{ Raw = @{ Text = "db02" } }'
  log:
    - "    Text: desired [REDACTED], actual [REDACTED]"
    - "    Mode: desired '0600', actual '0644'"
    - "    Text: desired 'open', actual [REDACTED]"
    - "    Text: desired 'pw=[REDACTED]', actual [REDACTED]"
    - "    Text: desired 'db01', actual 'db02'"
  hidden: [ZEBRA]

- name: an error shows nothing that was made of a secret, and still says what is wrong
  env: { PW: ZEBRA-pw, DB_PASSWORD: ZEBRA-db }
  config: |
    resources:
      - { type: T/A, name: a, properties: { Password: '$([int] $env:PW)' } }
      - { type: T/A, name: b, properties: { Password: $(int $env:PW) } }
      - { type: T/A, name: c, properties: { Text: '$(throw "bad $($env:DB_PASSWORD.Substring(0, 5))")' } }
      - { type: T/A, name: d, properties: { Text: '$($env:DB_PASSWORD.Substring(1))$Typo' } }
      - { type: T/A, name: e, properties: {}, preCondition: "(int ($env:DB_PASSWORD[0..4] -join '')) -gt 1" }
  run: |
    Start-DscRunner @start -ErrorVariable failures
    $start.Mode = 'DryRun'; $start.ReportPath += '/dry'
    $null = Start-DscRunner @start -ErrorVariable +failures
    $null = "$failures $($failures.Exception) $Error" | Set-Content reports/variables.txt
  records:
    - 'FAIL a: [REDACTED] (The rest of this PSInvalidCastException may quote a secret.)'
    - 'FAIL b: [int] Expected a number but received [[REDACTED]], which is not numeric.'
    - 'FAIL c: bad [REDACTED] (The rest of this RuntimeException may quote a secret.)'
    - "FAIL d: The variable '$Typo' is not defined. For a literal dollar sign, write `$Typo."
    - 'FAIL e: [int] Expected a number but received [[REDACTED]], which is not numeric.'
  errors: [PropertiesUnresolved …, PropertiesUnresolved …, PropertiesUnresolved …, PropertiesUnresolved …, ConditionFailed …]
  hidden: [ZEBRA]

- name: a dry run shows no property that was made of a secret
  mode: DryRun
  env: { DB_PASSWORD: ZEBRA-db }
  config: |
    resources: [{ type: T/A, name: a, properties: { Text: '$($env:DB_PASSWORD.Substring(0, 5))', Note: open } }]
  run: Start-DscRunner @start | ForEach-Object { "$($_.Rsop.Resources[0].Properties.Values)" }
  output: ['[REDACTED] open']
  hidden: [ZEBRA]

- name: a script that reads a secret is heard only in the configuration's own words
  env: { PW: ZEBRA-pw }
  config: |
    variables: { Pw: $(secret 'PW'), User: ada }
    resources:
      - type: T/A
        name: a
        properties: {}
        preExecutionScript: |
          Write-Host "Signing in as $User with $($Pw.Substring(0, 5))"
          "header: $($Pw.Replace('-', ''))"
          Write-Warning $Pw.Split('-')[0]
      - { type: T/B, name: b, properties: {}, preExecutionScript: Write-Host (6 * 7) }
  settings: { AllowExecutionScripts: true }
  log: ['Signing in as ada with [REDACTED]', 'header: [REDACTED]', '42']
  warnings: ['[REDACTED]']
  hidden: [ZEBRA]

- name: a Set that is not verified keeps its reasons to itself
  mode: Set
  config: 'resources: [{ type: T/A, name: a, properties: { Password: new-one } }]'
  settings: { VerifySet: true }
  engine:
    Test A: '@{ InDesiredState = $false; Message = "It is ZEBRA-old." }'
  records: ['FAIL a: After Set, it is still not in the desired state. The resource holds a secret, …']
  errors: [SetUnverified …]
  hidden: [ZEBRA]

- name: no program inherits the private key, and the run knows it although no value needs it
  env: { PIPELINERUNNER_SECRET_KEY: AGE-SECRET-KEY-1ZEBRA, COPY: AGE-SECRET-KEY-1ZEBRA, SYSTEM_ACCESSTOKEN: ZEBRA-job }
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  engine:
    Test A: throw (& ([Environment]::ProcessPath) -NoProfile -Command '"<$env:PIPELINERUNNER_SECRET_KEY> $env:COPY $env:SYSTEM_ACCESSTOKEN"')
  records: ['FAIL a: <> [REDACTED] [REDACTED]']
  errors: [TestFailed …]
  hidden: [ZEBRA]

- name: a Set that fails does not show the previous secret that Test found
  mode: Set
  env: { PW: hunter2 }
  config: 'resources: [{ type: T/A, name: a, properties: { Text: "user=ada password=$(secret ''PW'')" } }]'
  engine:
    Test A: '@{ InDesiredState = $false; Raw = @{ Text = "user=ada password=ZEBRA-old" } }'
    Set A: throw "Cannot replace 'ZEBRA-old' for ada."
  records: ["FAIL a: Cannot replace '[REDACTED]' for ada."]
  errors: [SetFailed …]
  hidden: [ZEBRA]

- name: a secret is followed into a template as a further value or a key of the node
  env: { PW: ZEBRA-pw }
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects/Live/$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
    repo/Projects/Live/web.yml: |
      JoinToken: ZEBRA-node
      resources:
        - { type: T/A, name: given, properties: { Text: "$(template 'given.j2' @{ Given = secret 'PW' })" } }
        - { type: T/A, name: key, properties: { Text: $(template 'key.j2') } }
        - { type: T/A, name: wrong, properties: { Text: "$(template 'wrong.j2' @{ Given = secret 'PW' })" } }
    repo/given.j2: '{{ Given[:5] }}'
    repo/key.j2: '{{ Node.JoinToken[:5] }}'
    repo/wrong.j2: '{{ [{}] | map(attribute=Given[:5]) | list }}'
  engine:
    Test A: $drift
    Get A: '@{ Raw = @{ Text = "ZEBRA-old" } }'
  run: Invoke-DscRunner -ConfigurationSourcePath repo -EngineAction $engine -ReportPath reports
  log: ["    Text: desired [REDACTED], actual [REDACTED]"]
  errors: ["PropertiesUnresolved …The template 'wrong.j2' fails at line 1: …'[REDACTED]'…"]
  hidden: [ZEBRA]

- name: a dry run's report hides a plain password that a variable has borrowed
  config: |
    variables:
      DbPassword: hunter22
      Db: { Password: sesame99 }
      Url: db;Password=$(variables 'DbPassword')
      Copy: $((variables 'Db').Password)
    resources: [{ type: T/A, name: a, properties: {} }]
  run: |
    $null = New-Item reports -ItemType Directory -Force
    (Start-DscRunner @start -Mode DryRun -ReportPath reports).Rsop.Variables.Url
  output: ['db;Password=[REDACTED]']
  hidden: [hunter22, sesame99]

- name: a plain password stays hidden when a handler or a composite has copied it
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
      DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
    repo/Composites/Db.yml: |
      parameters: { Password: default55 }
      resources: [{ type: T/A, name: url, properties: { Text: 'app:<composite=Password>@db' } }]
    repo/Projects/Prod/web.yml: |
      SitePassword: hunter22
      OtherPassword: untouched
      Users: [{ Name: ada, Password: listed66 }]
      variables: { Line: 'pw=[x={ $Node.SitePassword }=]', Has: '[x={ $null -ne $Node.OtherPassword }=]' }
      resources:
        - { type: T/A, name: copied, properties: { Text: 'pw=[x={ $Node.SitePassword }=]' } }
        - { type: T/A, name: literal, literal: Text, properties: { Text: 'pw=[x={ $Node.SitePassword }=]' } }
        - { type: T/A, name: variable, properties: { Text: $Line } }
        - { type: Composite/Db, name: db, properties: { Password: sesame99 } }
        - { type: Composite/Db, name: default }
        - { type: T/A, name: piped, properties: { Text: '[x={ $Node.Users | ForEach-Object { $_.Name + $_.Password } }=]' } }
        - { type: T/B, name: plain, properties: { Text: shown } }
  engine:
    Test A: $drift
    Test B: $drift
    Get A: "@{ Raw = @{ Text = 'pw=previous7' } }"
    Get B: "@{ Raw = @{ Text = 'old' } }"
  run: |
    $null = New-Item reports/Test, reports/DryRun, compiled -ItemType Directory -Force
    $null = Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun -ReportPath reports/DryRun -EngineAction $engine
    (Invoke-DscRunner -ConfigurationSourcePath repo -ReportPath reports/Test -EngineAction $engine -CacheDirectory compiled).Configurations.Results.Differences.Actual
    (Get-Content compiled/web.yml) -match 'untouched'
    Copy-Item repo new -Recurse
    (Get-Content repo/Projects/Prod/web.yml) -replace '22|99', '33' | Set-Content new/Projects/Prod/web.yml
    (Compare-DscRunnerConfiguration repo new | ConvertTo-Json -Depth 9) -match 'hunter|sesame'
  output: [&hidden '[REDACTED]', *hidden, *hidden, *hidden, *hidden, *hidden, old, 'False']
  hidden: [hunter22, sesame99, default55, listed66, previous7]
