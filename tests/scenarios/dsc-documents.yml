- name: a document for dsc config runs, and its text is literal
  files:
    web.dsc.yaml: |
      $schema: https://aka.ms/dsc/schemas/v3/bundled/config/document.json
      parameters:
        port: { type: int, defaultValue: 80 }
        token: { type: secureString }
      variables: { host: shop }
      resources:
        - type: T/B
          name: b
          dependsOn: ["[resourceId('T/A', 'a')]"]
          properties: { Port: "[parameters('port')]", Token: "[parameters('token')]" }
        - type: T/A
          name: a
          properties: { Script: $(New-Item expanded) $HOME, Url: "[concat(variables('host'), '.', envvar('SITE'))]", Mask: 0x1F, Quoted: '0x1F', Mode: 0644 }
  env: { SITE: north }
  run: |
    $run = Invoke-DscRunner -ConfigurationFile web.dsc.yaml -ConfigurationParameter @{ port = 443; token = 'hunter-22' } -EngineAction $engine -ReportPath reports
    $run.Configurations.NodeName
    Test-Path expanded
  calls: [Test A, Get A, Test B, Get B]
  output: [web, 'False']
  properties: { A: { Script: String $(New-Item expanded) $HOME, Url: String shop.north, Mask: Int32 31, Quoted: String 0x1F, Mode: String 0644 } }
  hidden: [hunter-22]

- name: a secure parameter reaches a text property under Direct
  files:
    web.dsc.yaml: |
      $schema: https://aka.ms/dsc/schemas/v3/bundled/config/document.json
      parameters: { token: { type: secureString } }
      resources: [{ type: Classic/Note, name: a, properties: { Path: note, Text: "[parameters('token')]" } }]
  run: |
    Invoke-DscRunner -ConfigurationFile web.dsc.yaml -ConfigurationParameter @{ token = 'hunter-22' } -Mode Set -ReportPath reports
    (Get-Content note) -ceq 'hunter-22'
  records: [OK a]
  output: ['True']
  hidden: [hunter-22]

- name: what is not honoured is refused by name, with advice that holds for the file
  files:
    function.yaml: |
      $schema: https://aka.ms/dsc/schemas/v3/bundled/config/document.json
      resources:
        - { type: T/A, name: a, properties: { Text: "[base64('a')]" } }
    elevated.yaml: |
      $schema: https://aka.ms/dsc/schemas/v3/bundled/config/document.json
      metadata: { Microsoft.DSC: { securityContext: elevated } }
      resources: [{ type: T/A, name: a, properties: {} }]
    old.winget: 'properties: { configurationVersion: 0.2.0, resources: [] }'
    linked.yml: |
      resources: [{ type: T/A, name: a, properties: {}, dependsOn: ["[resourceId('T/B', 'b')]"] }]
    context.yml: |
      metadata: { Microsoft.DSC: { securityContext: elevated } }
      resources: [{ type: T/A, name: a, properties: {} }]
  run: |
    foreach ($file in 'function.yaml', 'elevated.yaml', 'old.winget', 'linked.yml', 'context.yml') {
        try { Invoke-DscRunner -ConfigurationFile $file -EngineAction $engine } catch { "$($_.TargetObject.Line) $_ $($_.TargetObject.Help)" }
    }
  calls: []
  output:
    - 3 …base64…Microsoft.DSC/Include…
    - 2 …securityContext…
    - 1 …dsc cannot run it either. Apply it with 'winget configure'…
    - 1 …it calls the function resourceId(). Such a document needs dsc's $schema…
    - 1 …it has 'Microsoft.DSC'. Such a document needs dsc's $schema…

- name: a schema of our own leaves a file ours
  config: |
    $schema: .schemas/layer.schema.json
    resources: [{ type: T/A, name: a, properties: { Text: '[concat(a)] $(add 1 2)' } }]
  properties: { A: { Text: 'String [concat(a)] 3' } }
