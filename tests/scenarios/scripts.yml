- name: scripts need the setting, and a quoted false is false
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {}, preExecutionScript: '1', preCondition: $false }
      - { type: T/C, name: c, properties: {}, postExecutionScript: '1' }
  settings: { AllowExecutionScripts: 'false' }
  calls: []
  throws: "ExecutionScriptsNotAllowed node.yml:3 [Test-ExecutionScriptsAllowed] preExecutionScript/postExecutionScript are used by 2 resource(s) ([T/B/b], [T/C/c]) but PipelineRunnerSettings.AllowExecutionScripts is not enabled. Add 'AllowExecutionScripts: true' to the PipelineRunnerSettings block in Datum.yml to allow lifecycle scripts, or remove preExecutionScript/postExecutionScript from these resources."

- name: output goes to the log, and the function language is there
  config: |
    variables: { Tier: gold }
    resources:
      - type: T/A
        name: a
        properties: { Port: 80 }
        preExecutionScript: '"before $script:currentResourceKey $Tier $script:Tier"'
      - type: T/B
        name: b
        properties: {}
        postExecutionScript: concat (nodeName) ':' (reference 'a').Port ':' (toUpper (variables 'Tier'))
  settings: &allow { AllowExecutionScripts: true }
  run: '@(Start-DscRunner @start).Count'
  output: ['1']
  log: [before T/A/a gold gold, '[1/2] OK T/A/a (ms)', 'node:80:GOLD', '[2/2] OK T/B/b (ms)']

- name: later resources see what a script changed, and the next file does not
  config: |
    variables: { Tier: gold, Kept: kept, Net: { Dns: a }, Tags: [x] }
    resources:
      - type: T/A
        name: a
        properties: { Seen: '[$($Made ?? $null)]' }
        postExecutionScript: |
          $script:Tier = 'silver'; $Kept = 'local'; $script:Made = 1; $Net.Dns = 'b'; $Tags.Add('y')
      - type: T/B
        name: b
        properties: { Seen: $Tier $Kept $Made $($Net.Dns) $((variables 'Net').Dns) $Tags }
        preCondition: $Tier -eq 'silver'
  settings: *allow
  run: 1..2 | ForEach-Object { Start-DscRunner @start }
  properties:
    A: { Seen: 'String []' }
    B: { Seen: String silver kept 1 b b x y }

- name: a failed script fails its resource only
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, preExecutionScript: throw 'early' }
      - { type: T/B, name: b, properties: {}, postExecutionScript: throw 'late' }
      - { type: T/C, name: c, properties: {}, preExecutionScript: 'if (' }
      - { type: T/D, name: d, properties: {}, preExecutionScript: exit 0 }
      - { type: T/E, name: e, properties: {}, preExecutionScript: break }
      - { type: T/F, name: f, properties: {} }
  settings: *allow
  status: Completed
  calls: [Test B, Get B, Test F, Get F]
  records: ['FAIL a: early', 'FAIL b: late', 'FAIL c: …', 'FAIL d: The script called exit…', 'FAIL e: The script called exit…', OK f]
  errors:
    - 'ExecutionScriptFailed node.yml:2 The preExecutionScript of resource [T/A/a] failed: early'
    - ExecutionScriptFailed node.yml:3 …
    - ExecutionScriptFailed node.yml:4 …
    - ExecutionScriptFailed node.yml:5 …
    - ExecutionScriptFailed node.yml:6 …

- name: the post script runs after a failed Set
  config: "resources: [{ type: T/A, name: a, properties: {}, postExecutionScript: Write-Information ran }]"
  settings: *allow
  mode: Set
  engine: { Test A: $drift, Set A: throw 'no' }
  records: ['FAIL a: no']
  log: [ran]
  errors: [SetFailed …]

- name: the resource that calls Stop-TaskProcessing finishes
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, preExecutionScript: Stop-TaskProcessing }
      - { type: T/B, name: b, properties: {} }
  settings: *allow
  status: StoppedByRequest
  calls: [Test A, Get A]

- name: a script may set the flag by hand
  config: |
    resources:
      - { type: T/A, name: a, properties: {}, postExecutionScript: $script:StopTaskProcessing = $true }
      - { type: T/B, name: b, properties: {} }
  settings: *allow
  status: StoppedByRequest
  calls: [Test A, Get A]

- name: an ordinary error fails a script under Invoke-DscRunner
  config: 'resources: [{ type: T/A, name: a, properties: {}, preExecutionScript: Write-Error soft }]'
  settings: *allow
  run: Invoke-DscRunner -ConfigurationFile node.yml -RunnerSettings $start.RunnerSettings -EngineAction $engine
  records: ['FAIL a: soft']
  errors: [ExecutionScriptFailed …]

- name: a script may run another file, and gets its own variables back
  config: |
    variables: { Who: outer }
    resources:
      - type: T/A
        name: a
        properties: {}
        preExecutionScript: |
          (Start-DscRunner inner.yml -EngineAction { @{ InDesiredState = $true } }).Status
          "$Who $(nodeName) $currentResourceKey"
  files:
    inner.yml: |
      variables: { Who: inner }
      resources: [{ type: T/B, name: b, properties: {}, postCondition: stopProcessing() }]
  settings: *allow
  status: Completed
  log: [StoppedByRequest, outer node T/A/a]
  warnings: ["…Not exporting 'Who'…"]

- name: objects that a script outputs are logged as the console would show them
  settings: { AllowExecutionScripts: true }
  config: |
    resources: [{ type: T/A, name: a, properties: {}, preExecutionScript: "'first'; @{ Port = 443 }" }]
  log: [first, 'Port … 443']
