- name: rules run alphabetically, and get the documented arguments
  config: &two |
    resources:
      - { type: T/B, name: b, properties: { Value: $Mode } }
      - { type: T/A, name: a, properties: {}, notify: T/B/b }
  settings: { Team: web }
  files:
    team [1]/Pipeline Rules/PreParse/b-Second.ps1: |
      param([object[]] $PipelineResources, [hashtable] $Settings)
      Write-Information "second $($Settings.Team) $($Settings.ResolvedEngine)"
      $PipelineResources[1].properties.Added = 'by a rule'
    team [1]/Pipeline Rules/PreParse/A-First.ps1: |
      [CmdletBinding()] param([object[]] $PipelineResources)
      Write-Information "first $($PipelineResources.name) $($PipelineResources[0].dependsOn) $($PipelineResources[0].properties.Value)"
    team [1]/Pipeline Rules/Format/1.ps1: |
      param([object[]] $PipelineResources)
      Write-Information "format $($PipelineResources.name)"
      $PipelineResources + [pscustomobject] @{ type = 'T/C'; name = 'c'; properties = @{} }
    team [1]/Pipeline Rules/Format/2.ps1: |
      param([object[]] $PipelineResources)
      , @($PipelineResources | Where-Object name -ne b)
  run: Start-DscRunner @start -ActionPath 'team [1]'
  log: [first b a T/A/a $Mode, second web DscV2, format a b]
  records: [OK a, OK c]
  properties: { A: { Added: String by a rule } }

- name: a rule that throws stops the file, with its own exception
  config: *two
  files:
    team/Pipeline Rules/PreParse/Owner.ps1: throw [FormatException]::new('No owner.')
  env: { PIPELINERUNNER_ACTION_PATH: team }
  run: try { Start-DscRunner @start } catch [FormatException] { throw }
  calls: []
  throws: RuleFailed Owner.ps1 No owner.

- name: a format rule that leaks output is refused
  config: *two
  files:
    team/Pipeline Rules/Format/Chatty.ps1: param($PipelineResources) 'working'; $PipelineResources
  run: Start-DscRunner @start -ActionPath team
  calls: []
  throws: RuleFailed Chatty.ps1 The rule 'Chatty' returned a String among its resources. …

- name: a script takes the place of the built-in rule of its name
  config: |
    resources:
      - { type: T/A, name: a, properties: {} }
      - { type: T/B, name: b, properties: {} }
  files:
    team/Pipeline Rules/Custom/Sort-DependsOn.ps1: param($PipelineResources) $PipelineResources[1, 0]
  run: Start-DscRunner @start -ActionPath team
  records: [OK b, OK a]

- name: an engine under the action path, chosen by the settings
  config: *two
  files:
    my [team]/Actions/Engine/Echo.ps1: |
      param([hashtable] $Context)
      @{ InDesiredState = $false; Message = "$($Context.ModuleName) $($Context.Name) $($null -eq $Context.Session)" }
  run: Invoke-DscRunner -ConfigurationFile node.yml -RunnerSettings @{ Engine = 'Echo' } -ActionPath 'my [team]'
  records: ['FAIL a: T A True', 'FAIL b: T B True']
  log: ['Engine: Echo']

- name: a configuration cannot set the action path
  config: |
    variables: { PIPELINERUNNER_ACTION_PATH: team }
    resources: [{ type: T/A, name: a, properties: {} }]
  files:
    team/Pipeline Rules/PreParse/Never.ps1: throw 'ran'
  settings: { ActionPath: team }
  records: [OK a]
  warnings: ["…Not exporting 'PIPELINERUNNER_ACTION_PATH'…"]

- name: an action path that does not exist
  env: { PIPELINERUNNER_ACTION_PATH: gone }
  throws: ActionPathNotFound The action path 'gone' is not a directory. …
