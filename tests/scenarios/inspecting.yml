- name: every problem of every node, at the layer where it was written
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)', 'Layers\All']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0, Reboot: Later }
      lookup_options:
        resources: { merge_hash_array: UniqueKeyValTuples, merge_options: { tuple_keys: [name] } }
    Layers/All.yml: |
      variables: { Site: oslo }
      resources:
        - { type: T/All, name: all, properties: { Where: $Stie } }
    Projects/Prod/db.yml: '{}'
    Projects/Prod/web.yml: |
      resources:
        - { type: T/A, name: a, properties: {}, dependOn: T/B/b }
        - { type: T/B, name: b, properties: { X: <params=Port> }, dependsOn: T/A/x }
        - { type: T/C, name: c, properties: { X: "$((using 'T/A/a').X)" } }
        - { type: T/D, name: d, properties: { X: $(reference 'all'), Y: $(reference 'a'), Z: $(reference 'nobody') } }
        - { type: T/E, name: e, properties: {}, preCondition: Get-Date }
        - { type: T/F, name: f, properties: {}, postExecutionScript: '1' }
        - { type: T/G, name: g, properties: {}, target: { action: Telnet } }
        - { type: Bad, name: h, properties: {} }
  run: |
    Test-DscRunnerConfiguration . | ForEach-Object {
        "$($_.Severity) $($_.Code) $(Split-Path -Leaf $_.File):$($_.Line) [$($_.NodeName)] [$($_.Resource)]"
    }
  output:
    - Error InvalidSetting Datum.yml:2 [] []
    - Error UndefinedVariable All.yml:3 [db] [T/All/all]
    - Error UndefinedVariable All.yml:3 [web] [T/All/all]
    - Error MisspeltKey web.yml:2 [web] [T/A/a]
    - Error UnknownDependency web.yml:3 [web] [T/B/b]
    - Error UndefinedParameter web.yml:3 [web] [T/B/b]
    - Error UngatedUsing web.yml:4 [web] [T/C/c]
    - Error ReferenceNotEarlier web.yml:5 [web] [T/D/d]
    - Error UnknownReference web.yml:5 [web] [T/D/d]
    - Error … web.yml:6 [web] [T/E/e]
    - Error ExecutionScriptsNotAllowed web.yml:7 [web] [T/F/f]
    - Error ActionNotFound web.yml:8 [web] [T/G/g]
    - Error MalformedResource web.yml:9 [web] []

- name: a layer that does not parse is a finding, not a throw
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0 }
    Projects/Prod/db.yml: "a: 1\nb: 'open\n"
    Projects/Prod/web.yml: 'resources: [{ type: T/A, name: a, properties: {}, notify: T/A/a }]'
  run: (Test-DscRunnerConfiguration .).ForEach({ "$($_.Code) $(Split-Path -Leaf $_.File):$($_.Line)" })
  output: ['InvalidSyntax db.yml:2', 'SelfReference web.yml:1']

- name: dollar signs in text are reported with the escape
  config: |
    resources:
      - type: T/A
        name: a
        properties:
          Note: cost $5 for pa$word
  run: (Test-DscRunnerConfiguration node.yml).ForEach({ "$($_.Line) $($_.Message)" })
  output:
    - 5 The variable '$5' is not defined.…`$5…
    - 5 The variable '$word' is not defined.…`$word…

- name: a sound file has no findings
  config: &sound |
    variables: { db.port: 1 }
    parameters: { Tier: { defaultValue: gold } }
    resources:
      - { type: T/Pool, name: 'say "hi" <b>', properties: { X: $db_port $Tier $env:PATH $PWD $Made }, dependsOn: T/Db/db }
      - { type: T/Db, name: db, properties: {}, notify: T/App/app, postExecutionScript: $script:Made = $n = 1; $n }
      - { type: T/App, name: app, properties: { X: "$((using 'T/Db/db').X) $(reference 'db')" } }
  run: '@(Test-DscRunnerConfiguration node.yml -RunnerSettings @{ AllowExecutionScripts = $true }).Count'
  output: ['0']

- name: the plan is the order with its edges
  config: *sound
  run: (Get-DscRunnerPlan node.yml).ForEach({ "$($_.NodeName) $($_.Order) $($_.Resource) [$($_.DependsOn)] [$($_.Notify)]" })
  output:
    - node 1 T/Db/db [] [T/App/app]
    - node 2 T/Pool/say "hi" <b> [T/Db/db] []
    - node 3 T/App/app [T/Db/db] []

- name: names stay text in Mermaid
  config: *sound
  run: Get-DscRunnerPlan node.yml -As Mermaid
  output:
    - |-
      flowchart TD
        subgraph plan["node"]
          r1["1: T/Db/db"]
          r2["2: T/Pool/say #34;hi#34; #60;b#62;"]
          r3["3: T/App/app"]
        end
        r1 --> r2
        r1 -. notify .-> r3

- name: calls, credential keys and reporters that cannot work
  config: |
    resources:
      - { type: T/A, name: a, properties: { X: $(varibles Tier), Y: "$(if ($false) { cat file }) $(equals 'a,b' 'c')" } }
      - { type: T/B, name: b, properties: {}, preCondition: "equals('a', 'b')" }
      - { type: T/C, name: c, properties: {}, resourceCredential: { acton: Static } }
  run: |
    (Test-DscRunnerConfiguration node.yml -RunnerSettings @{ Report = @{ Reporters = 'Junt' } }).ForEach({ "$($_.Code) $($_.Line) $($_.Help)" })
  output:
    - ActionNotFound  …JUnit…
    - MisspeltFunction 2 Did you mean 'variables'?
    - 'ScriptFailed 2 '
    - "CommaInCall 3 Separate them with a space: equals 'a' 'b'."
    - 'ScriptFailed 3 '
    - MisspeltKey 4 Did you mean 'action'?
    - 'InvalidActionContext 4 '

- name: RunnerSettings lie over a repository's own
  files:
    Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0, AllowExecutionScripts: true }
    Projects/Prod/web.yml: 'resources: [{ type: T/A, name: a, properties: {}, preExecutionScript: "1" }]'
  run: (Test-DscRunnerConfiguration . -RunnerSettings @{ AllowExecutionScripts = $false }).Code
  output: [ExecutionScriptsNotAllowed]

- name: the plan's view gives a CI system no command
  config: |
    resources:
      - { type: T/A, name: "a\n::error::x ##vso[y]", properties: {}, notify: T/B/b }
      - { type: T/B, name: b, properties: {} }
  run: Get-DscRunnerPlan node.yml | Out-String -Width 80
  output: ['…1 T/A/a \::error::x #\#vso[y]…2 T/B/b …T/A/a \::error::x #\#vso[y]…']
