- name: nothing is called, and each resource says what would happen
  config: |
    variables: { Site: oslo, AdminPassword: ZEBRA }
    resources:
      - { type: T/A, name: a, properties: { Where: $Site, Password: $AdminPassword }, notify: T/C/c, preExecutionScript: New-Item ran }
      - { type: T/B, name: b, properties: {}, preCondition: $Site -eq 'lima' }
      - type: T/C
        name: c
        properties: { Port: "$((using 'T/A/a').Port)", Where: $Site }
        preCondition: (reference 'a').Ready
        postCondition: result().InDesiredState
        resourceCredential: { UserNameVariable: NO_USER, PasswordVariable: NO_PASSWORD }
  settings: { AllowExecutionScripts: true }
  run: |
    ($summary = Invoke-DscRunner -ConfigurationFile node.yml -Mode DryRun -RunnerSettings $start.RunnerSettings `
        -EngineAction $engine -ConnectAction { throw 'connected' } -ReportPath reports)
    Test-Path ran
    "$($summary.Configurations[0].Rsop.Keys)"
    (Get-Content reports/node.rsop.json | ConvertFrom-Json).Resources.ForEach({
        "$($_.Order) $($_.Name) $($_.WouldRun) [$($_.PreCondition)] [$($_.DependsOn)] [$($_.CredentialActions)] [$($_.Properties.Where)]"
    })
  calls: []
  records: [OK a, "SKIP b: Would be skipped by preCondition {$Site -eq 'lima'}.", OK c]
  log:
    - '[1/3] OK T/A/a (dry run)'
    - '[2/3] SKIP T/B/b (dry run)'
    - '[3/3] OK T/C/c (dry run; deferred: preCondition, properties, postCondition)'
  output:
    - 'False'
    - SchemaVersion NodeName ConfigurationFile Engine DefaultTarget Settings Parameters Variables Resources
    - 1 a True [] [] [] [oslo]
    - 2 b False [False] [] [] []
    - 3 c True [Deferred] [T/A/a] [Environment] [$Site]
  hidden: [ZEBRA]

- name: every problem of a resource is collected
  config: |
    resources:
      - type: T/A
        name: a
        properties: { Port: <params=Port> }
        postCondition: Get-Date
        preExecutionScript: if (
        target: { action: Telnet, credential: text }
        resourceCredential: { action: Wallet }
  settings: { AllowExecutionScripts: true }
  mode: DryRun
  records:
    - "FAIL a: properties: …'Port' not found…; postCondition: …side-effect-free…; preExecutionScript: does not parse (…); target: the action 'Telnet' does not exist; credential: the action 'Wallet' does not exist; target.credential: must be a mapping"
