- name: each record says what happened
  config: &each |
    resources:
      - { type: T/Right, name: right, properties: {} }
      - { type: T/Wrong, name: wrong, properties: {} }
      - { type: T/Broken, name: broken, properties: {} }
      - { type: T/Off, name: off, properties: {}, preCondition: false }
  engine: { Test Wrong: $drift, Test Broken: throw 'no' }
  run: |
    foreach ($mode in 'Test', 'Set') { (Start-DscRunner @start -Mode $mode).Results.Outcome -join ' ' }
  errors: [TestFailed …, TestFailed …]
  output: [Unchanged Drifted Error Skipped, Unchanged Changed Error Skipped]

- name: drift with a script that throws is an error
  config: "resources: [{ type: T/A, name: a, properties: {}, postExecutionScript: throw 'no' }]"
  settings: { AllowExecutionScripts: true }
  engine: { Test A: $drift }
  run: (Start-DscRunner @start).Results.ForEach{ "$($_.Outcome) $($_.Drifted) $($_.ErrorMessage)" }
  errors: [ExecutionScriptFailed …]
  output: [Error True no]

- name: under Test, an error names the drifted dependency that may explain it
  config: &chain |
    resources:
      - { type: T/Package, name: nginx, properties: {} }
      - { type: T/File, name: conf, properties: {}, dependsOn: T/Package/nginx }
      - { type: T/Service, name: nginx, properties: {}, dependsOn: T/File/conf }
  engine: &no-service { Test Package: $drift, Test Service: throw 'No such service.' }
  errors: ['TestFailed node.yml:4 …[T/Package/nginx]…']
  records:
    - 'FAIL nginx: drifted'
    - OK conf
    - 'FAIL nginx: No such service. It depends on [T/Package/nginx], which is not in the desired state; that may be why.'

- name: under Set, a dependency that was repaired explains nothing
  config: *chain
  mode: Set
  engine: *no-service
  errors: [TestFailed …]
  records: [OK nginx, OK conf, 'FAIL nginx: No such service.']

- name: a reference to a Get that threw fails its reader
  config: |
    resources:
      - { type: T/Facts, name: facts, properties: {} }
      - { type: T/Yum, name: yum, properties: {}, preCondition: "(reference 'facts').Os -ne 'debian'" }
  engine: { Get Facts: throw 'no' }
  calls: [Test Facts, Get Facts]
  errors: [GetFailed …, ConditionFailed node.yml:3 …]
  records: [OK facts, 'FAIL yum: …its Get threw.']

- name: a property cannot refer to a resource that has no output
  config: |
    resources:
      - { type: T/Off, name: skipped, properties: {}, preCondition: false }
      - { type: T/A, name: a, properties: { Path: "/srv/$((reference 'skipped').Id)" } }
      - { type: T/B, name: b, properties: { Path: "/srv/$((reference 'later').Id)" } }
      - { type: T/C, name: c, properties: { Path: "/srv/$((reference 'latre').Id)" } }
      - { type: T/Later, name: later, properties: {} }
  calls: [Test Later, Get Later]
  errors: [PropertiesUnresolved node.yml:3 …, PropertiesUnresolved node.yml:4 …dependsOn…, "PropertiesUnresolved node.yml:5 …'later'?…"]
  records:
    - 'SKIP skipped: …'
    - 'FAIL a: …it was skipped.'
    - 'FAIL b: …it has not run yet.'
    - 'FAIL c: …no resource of that name.'
    - OK later

- name: a guard's reference is null only for a resource that was skipped, or that may be another node's
  config: |
    resources:
      - { type: T/Facts, name: facts, properties: { Os: debian } }
      - { type: T/Off, name: skipped, properties: {}, preCondition: false }
      - { type: T/A, name: a, properties: {}, preCondition: "(reference 'fatcs').Os -ne 'debian'" }
      - { type: T/B, name: b, properties: {}, preCondition: "(reference 'T/Facts/facts').Os -ne 'debian'" }
      - { type: T/C, name: c, properties: {}, preCondition: "(reference 'later').Os -ne 'debian'" }
      - { type: T/D, name: d, properties: {}, preCondition: "(empty (reference 'skipped')) -and (empty (reference 'elsewhere'))" }
      - { type: T/Later, name: later, properties: {} }
      - { type: T/Marker, name: 'Hr::marker', properties: {} }
      - { type: T/E, name: e, properties: {}, preCondition: "(reference 'marker').Os -ne 'debian'" }
  errors:
    - ConditionFailed node.yml:4 …'facts'?…
    - ConditionFailed node.yml:5 …'facts'?…
    - ConditionFailed node.yml:6 …dependsOn…
    - ConditionFailed node.yml:10 …'Hr::marker'?…
  records:
    - OK facts
    - 'SKIP skipped: …'
    - 'FAIL a: …no resource of that name.'
    - 'FAIL b: …no resource of that name.'
    - 'FAIL c: …it has not run yet.'
    - OK d
    - OK later
    - OK Hr::marker
    - 'FAIL e: …no resource of that name.'

- name: a compile that fails leaves no green report
  files:
    repo/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    repo/Projects/Prod/web.yml: 'resources: [{ type: T/A, name: a, properties: {} }]'
  run: |
    $run = @{ ConfigurationSourcePath = 'repo'; EngineAction = $engine; ReportPath = 'new/reports' }
    $mistakes = { $run.Shard = '3/2' }, { $run.Remove('Shard'); $run.Node = 'db' },
        { $run.Remove('Node'); Add-Content repo/Projects/Prod/web.yml 'x: [' }, { Remove-Item repo -Recurse }
    $null = Invoke-DscRunner @run
    $green = Get-Content new/reports/report.json -Raw
    foreach ($mistake in $mistakes) {
        Set-Content new/reports/report.json $green
        . $mistake
        try { Invoke-DscRunner @run } catch { (Get-Content new/reports/report.json | ConvertFrom-Json).Status }
    }
    Test-Path new/reports/web.report.json
  output: [Aborted, Aborted, Aborted, Aborted, 'False']

- name: a report folder that cannot be made stops the run before any call
  config: &one 'resources: [{ type: T/A, name: a, properties: {} }]'
  files: { taken: a file }
  run: Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -Mode Set -ReportPath taken/reports
  calls: []
  throws: ReportNotWritten …

- name: reports that cannot be written fail the run
  config: *one
  engine: { Get A: "Remove-Item reports -Recurse -Force; Set-Content reports 'a file'; @{ Raw = 1 }" }
  run: (Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -ReportPath reports).Status
  errors: [ReportNotWritten …, ReportNotWritten …]
  output: [Failed]

- name: a document with the name of a report runs, and a report beside it does not
  files: &named-like-reports
    nodes/report.json: '{ "resources": [{ "type": "T/A", "name": "a", "properties": {} }] }'
    nodes/ny.state.json: '{ "resources": [{ "type": "T/B", "name": "b", "properties": {} }] }'
    nodes/la.rsop.json: '{ "SchemaVersion": "1.0", "Resources": [] }'
  run: (Invoke-DscRunner -ConfigurationDirectory nodes -EngineAction $engine).Configurations.NodeName
  output: [ny.state, report]

- name: no report overwrites an input
  files: *named-like-reports
  run: |
    try { Invoke-DscRunner -ConfigurationDirectory nodes -EngineAction $engine -ReportPath nodes } catch { $_.FullyQualifiedErrorId }
    try { Start-DscRunner nodes/ny.state.json -NodeName ny -EngineAction $engine -ReportPath nodes } catch { $_.FullyQualifiedErrorId }
    (Select-String resources nodes/report.json, nodes/ny.state.json).Count
  calls: []
  output: [ReportOverwritesInput, ReportOverwritesInput, '2']
