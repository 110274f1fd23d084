- name: an undefined name fails its resource before any call, at its own line
  config: &slips |
    variables: { Site: shop, Net: { Dns: a } }
    resources:
      - type: T/A
        name: a
        properties:
          Fine: $Site $Mode $env:Site $($variables.Site) $(coalesce (variables 'Tier') 'low')
          Path: /srv/$Sitee
      - { type: T/B, name: b, properties: { Text: $(variables 'Sitee') } }
      - { type: T/C, name: c, properties: { Text: $env:Sitee } }
      - { type: T/D, name: d, properties: { Text: Host $host } }
      - { type: T/E, name: e, properties: { Text: $Net.Dns } }
      - { type: T/F, name: f, properties: {}, preCondition: $Enabledd }
      - { type: T/G, name: g, properties: { Login: { Password: hunter$2secret } } }
  mode: Set
  calls: []
  errors:
    - PropertiesUnresolved node.yml:7 …The variable '$Sitee' is not defined. Did you mean '$Site'?…
    - PropertiesUnresolved node.yml:8 …
    - PropertiesUnresolved node.yml:9 …
    - PropertiesUnresolved node.yml:10 …
    - PropertiesUnresolved node.yml:11 …
    - ConditionFailed node.yml:12 …
    - PropertiesUnresolved node.yml:13 …For a literal dollar sign, write `$.…
  hidden: [2secret]

- name: the check finds the same errors
  config: *slips
  run: &check |
    Test-DscRunnerConfiguration node.yml -RunnerSettings @{ AllowExecutionScripts = $true } |
        ForEach-Object { "$($_.Severity) $($_.Line) $($_.Message)" }
  output:
    - Error 7 The variable '$Sitee' is not defined. Did you mean '$Site'?…
    - Error 8 The variable 'Sitee' is not defined. Did you mean 'Site'?
    - Error 9 The environment variable '$env:Sitee' is not set. Did you mean '$env:Site'?…
    - Error 10 The variable '$host' is PowerShell's own…
    - Error 11 The variable '$Net' is a map…
    - Error 12 The variable '$Enabledd' is not defined.
    - Error 13 The name after a dollar sign in this secret is not defined.…

- name: the check only warns where a run may never read the name, and trusts a test for it
  config: |
    variables: { Site: shop }
    resources:
      - { type: T/A, name: a, properties: { Text: '$(if ($Tier) { $Tier } else { $Site })' } }
      - { type: T/B, name: b, properties: { Text: $Tier }, preCondition: not (empty $Tier) }
      - { type: T/C, name: c, properties: { Text: '$(if (-not $Site) { $Branch })' } }
      - { type: T/D, name: d, properties: { Text: $Guarded }, preCondition: $Site -eq 'other' }
      - { type: T/E, name: e, properties: { Text: $Made $env:Made }, preExecutionScript: $script:Made = $env:Made = $Scripted }
      - { type: T/F, name: f, properties: { Text: '$(if ($Site) { $Taken })' } }
  run: *check
  output:
    - Warning 5 The variable '$Branch' is not defined.
    - Warning 6 The variable '$Guarded' is not defined.…
    - Warning 7 The variable '$Scripted' is not defined.
    - Error 8 The variable '$Taken' is not defined.

- name: a comparison with an undefined name warns once for each name and file
  config: &compared |
    resources:
      - { type: T/A, name: a, properties: {}, preCondition: $task.name -eq 'a' }
      - { type: T/B, name: b, properties: {}, preCondition: $TASK.name -eq 'b' }
      - { type: T/C, name: c, properties: { Flag: $($Tier -match 'gold') }, preCondition: $null -eq $Optional }
  run: 1..2 | ForEach-Object { Start-DscRunner @start }
  warnings:
    - &task A comparison takes an undefined name for null. The variable '$task' is not defined.…node.yml:2…
    - &tier A comparison takes an undefined name for null. The variable '$Tier' is not defined.…node.yml:4…
    - *task
    - *tier

- name: and so does the check
  config: *compared
  run: *check
  output: ["Warning 2 …'$task'…", "Warning 4 …'$Tier'…"]

- name: a condition can ask for the mode
  config: "resources: [{ type: T/A, name: a, properties: {}, preCondition: $Mode -eq 'Set' }]"
  run: foreach ($mode in 'Test', 'Set') { $start.Mode = $mode; Start-DscRunner @start }
  records: ['SKIP a: …', OK a]

- name: variables past the limit of the environment are still variables
  run: |
    $variables = [ordered] @{}
    1..2003 | ForEach-Object { $variables["V$_"] = $_ }
    $resource = @{ type = 'T/A'; name = 'a'; properties = @{ Text = '$env:V2000 $V2003 $(empty $env:V2001)' } }
    @{ variables = $variables; resources = @($resource) } | ConvertTo-Json -Depth 4 | Set-Content many.json
    Start-DscRunner many.json -EngineAction $engine
  properties: { A: { Text: String 2000 2003 True } }
  warnings: ["Not exporting 'V2001' and the 2 after it to the environment: a file exports at most 2000 variables."]

- name: a reference that cannot be read fails with its cause, also where PowerShell evaluates it
  config: |
    resources:
      - { type: T/Facts, name: facts, properties: {} }
      - { type: T/A, name: a, properties: {}, preCondition: (reference 'facts').Os -ne 'debian' }
      - { type: T/B, name: b, properties: {}, preCondition: (reference 'facts').Os -notmatch 'debian' }
      - { type: T/C, name: c, properties: { Os: "$([string] (reference 'later').Os)" } }
      - { type: T/D, name: later, properties: {} }
  engine: { Get Facts: throw 'no' }
  run: Start-DscRunner @start -ErrorAction Ignore
  records: [… facts…, 'FAIL a: …its Get threw…', 'FAIL b: …its Get threw…', 'FAIL c: …it has not run yet…', OK later]
