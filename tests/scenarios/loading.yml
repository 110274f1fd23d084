- name: the log has the documented lines
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b b, properties: {} }
  engine: { Test B: $drift }
  calls: [Test A, Get A, Test B, Get B]
  status: Completed
  log:
    - '---------------------------------------------------------------------'
    - 'Processing configuration file: node.yml'
    - 'Mode: Test'
    - 'Engine: DscV2'
    - 'Report Path: <dir>/reports'
    - '---------------------------------------------------------------------'
    - '--> Setting Variables:'
    - '--> Expanding notify declarations:'
    - '--> Sorting tasks based on dependencies:'
    - '--> Processing PreParse Rules:'
    - '--> Processing Formatting Tasks:'
    - '[1/2] OK T/A/a (ms)'
    - '[2/2] FAIL T/B/b b (ms)'
    - 'DSC Configuration Report: node.yml'
    - 'Run Status: Completed'
    - 'Results Summary:'
    - '[node] T/A/a - Result: [OK]'
    - '[node] T/B/b b - Result: [FAIL]'
    - 'Total Tasks Executed: 2'
    - 'Tasks Passed:  1'
    - 'Tasks Failed:  1'
    - 'Tasks Skipped: 0'
    - 'Total Tasks: 2'
    - 'Failed Resources:'
    - '  T/B/b b [node.yml] - drifted'

- name: JSON, with keys and extension in any case
  files:
    Node.JSON: '{ "RESOURCES": [ { "Type": "T/A", "NAME": 7, "Properties": { "Port": 80 } } ] }'
  run: Start-DscRunner Node.JSON -EngineAction $engine
  records: [OK 7]
  properties: { A: { Port: Int32 80 } }

- name: a lone resource, as the script module compiles a list of one
  config: |
    variables: { '': null }
    resources: { type: T/A, name: a, properties: {} }
  records: [OK a]

- name: an unsupported extension
  run: Start-DscRunner node.txt
  throws: "UnsupportedExtension node.txt [Start-DscRunner] Unsupported configuration file extension '.txt'. Expected .yaml, .yml or .json."

- name: a missing file is a FileNotFoundException
  run: try { Start-DscRunner gone.yml } catch [IO.FileNotFoundException] { $_.Exception.Message }
  output: ["[Start-DscRunner] Configuration file not found: 'gone.yml'."]

- name: an empty file
  config: "# nothing\n"
  throws: "EmptyConfiguration node.yml [Start-DscRunner] The configuration file 'node.yml' is empty or contains no readable content."

- name: an empty document
  config: '{}'
  throws: "EmptyConfiguration node.yml [Start-DscRunner] The configuration file 'node.yml' parsed to an empty document; expected at least a 'resources' section."

- name: no resources, and a hint at why
  config: 'resouces: [{ type: T/A, name: a }]'
  warnings: ["The file has the unknown key 'resouces', which is ignored. Did you mean 'resources'? (<dir>/node.yml:1)"]
  throws: "NoResources node.yml [Start-DscRunner] The configuration file 'node.yml' has no 'resources' section (or it is empty); expected a list of resources."

- name: a section that is not a map
  config: |
    resources: [{ type: T/A, name: a, properties: {} }]
    variables: text
  throws: "InvalidSection node.yml:2 [Start-DscRunner] The 'variables' section of 'node.yml' must be a mapping of names to values, not a String."

- name: a file that cannot start still gets its report
  config: "resources:\n\t- a\n"
  run: |
    try { Start-DscRunner @start } finally { (Get-Content reports/node.report.json | ConvertFrom-Json).Status }
  throws: InvalidSyntax node.yml:2 <dir>/node.yml:2:…
  output: [AbortedByException]
  calls: []

- name: a malformed resource fails alone
  config: |
    resources:
      - { type: NoSlash, name: a, properties: {} }
      - just text
      - { type: T/C, name: ' ', properties: {} }
      - { type: T/D, name: d, properties: {} }
  calls: [Test D, Get D]
  records:
    - "FAIL <malformed resource #1>: Resource #1 is malformed: 'type' must be a 'Module/Resource' string and 'name' a non-empty scalar."
    - 'FAIL <malformed resource #2>: …'
    - 'FAIL <malformed resource #3>: …'
    - OK d
  log: ['[1/4] FAIL resource #1 (malformed)']
  errors: [MalformedResource node.yml:2 …, MalformedResource node.yml:1 …, MalformedResource node.yml:4 …]

- name: a misspelt key that directs nothing draws a suggestion
  config: |
    resources:
      - type: T/A
        name: a
        descripton: a note
        properties: {}
      - { type: T/B, name: b }
  records: [OK a, OK b]
  warnings:
    - "Resource [T/A/a] has the unknown key 'descripton', which is ignored. Did you mean 'description'? (<dir>/node.yml:4)"
    - "Resource [T/B/b] has no 'properties'. …"

- name: settings inside a document are ignored
  config: |
    PipelineRunnerSettings: { AllowExecutionScripts: true }
    resources: [{ type: T/A, name: a, properties: {}, preExecutionScript: '1' }]
  warnings: ["[Start-DscRunner] 'node.yml' carries a PipelineRunnerSettings block. It is IGNORED: …"]
  throws: ExecutionScriptsNotAllowed …

- name: a setting with an unknown value
  settings: { Reboot: Later }
  throws: "InvalidSetting PipelineRunnerSettings.Reboot is 'Later'; expected Fail, Ignore, Defer or Restart."

- name: a misspelt setting
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  settings: { AllowExecutionScript: true, Team: web }
  warnings: ["PipelineRunnerSettings.AllowExecutionScript is not a known setting. Did you mean 'AllowExecutionScripts'?"]

- name: a composite that was never compiled
  config: 'resources: [{ type: Composite/Share, name: hr, properties: {} }]'
  throws: 'UnexpandedComposite node.yml:1 [Test-CompositeResourcesExpanded] 1 composite resource instance(s) reached the runner unexpanded: [Composite/Share/hr]. …'

- name: a node name cannot leave the report folder
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  run: Start-DscRunner @start -NodeName ../up
  throws: InvalidNodeName The node name '../up' is not a valid file name.…

- name: names stay text in the log
  config: |
    resources: [{ type: T/A, name: "a\n::error::b ##vso[x]", properties: {} }]
  log: ['[1/1] OK T/A/a\n::error::b #\#vso[x] (ms)']
