- name: a node that is another computer is never applied to the runner
  files: &site
    site.ps1: |
      Configuration Web {
          Node localhost { Log here { Message = 'a' } }
          Node web1 { Log there { Message = 'b' } }
      }
    Team/Actions/Target/Noted.ps1: |
      param([hashtable] $Context)
      Write-Information "connecting to $($Context.computerName)"
      @{ ComputerName = $Context.computerName; IsRemote = $true }
  run: |
    (Invoke-DscRunner -ConfigurationFile site.ps1 -Mode DryRun -EngineAction $engine).PassCount
    foreach ($settings in @{}, @{ Target = 'Process' }, @{ DefaultTarget = @{ action = 'Local' } }) {
        try { Invoke-DscRunner -ConfigurationFile site.ps1 -Mode Set -EngineAction $engine -RunnerSettings $settings } catch { "$_ $($_.TargetObject.Help)" }
    }
  calls: []
  output:
    - '2'
    - &advice The node is the computer 'web1', which is not this one, and no DefaultTarget leads there. Pass -RunnerSettings @{ DefaultTarget…
    - *advice
    - *advice

- name: DefaultTarget leads to each computer but the runner
  files: *site
  run: |
    (Get-Content site.ps1) -replace 'web1', "'$([Net.Dns]::GetHostName())'" | Set-Content own.ps1
    $noted = @{ action = 'Noted' }
    foreach ($given in ('site.ps1', $noted), ('own.ps1', $noted), ('site.ps1', ($noted + @{ computerName = '$(nodeName).corp' }))) {
        $run = Invoke-DscRunner -ConfigurationFile $given[0] -EngineAction $engine -ActionPath Team -RunnerSettings @{ DefaultTarget = $given[1] }
        $run.Configurations.Results.ForEach({ $_.Target -eq 'Local' ? 'here' : $_.ComputerName }) -join ' '
    }
  output: [here web1, here here, localhost.corp web1.corp]

- name: NodeName says to which computer a single node is applied
  files: *site
  run: |
    Set-Content one.ps1 "Configuration Web { Log a { Message = 'a' } }"
    $null = Invoke-DscRunner -ConfigurationFile one.ps1 -NodeName db1 -EngineAction $engine -ActionPath Team -RunnerSettings @{ DefaultTarget = @{ action = 'Noted' } }
    Invoke-DscRunner -ConfigurationFile one.ps1 -NodeName db1 -EngineAction $engine
  log: [connecting to db1]
  throws: NoDefaultTarget one.ps1 The node is the computer 'db1'…

- name: DefaultTarget is also that of our own nodes, and needs an action
  config: 'resources: [{ type: T/A, name: a, properties: {} }]'
  files: *site
  run: |
    $null = Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -ActionPath Team -RunnerSettings @{ DefaultTarget = @{ action = 'Noted' } }
    Invoke-DscRunner -ConfigurationFile node.yml -EngineAction $engine -RunnerSettings @{ DefaultTarget = @{ userName = 'ops' } }
  log: [connecting to node]
  throws: InvalidSetting …DefaultTarget…a mapping with an action…

- name: a node's data can give it a defaultTarget of its own
  files: *site
  run: |
    $data = @{ AllNodes = @(@{ NodeName = 'web1'; DefaultTarget = @{ computerName = '192.0.2.7' } }, @{ NodeName = 'localhost'; DefaultTarget = @{ port = 2222 } }) }
    $null = Invoke-DscRunner -ConfigurationFile site.ps1 -ConfigurationData $data -EngineAction $engine -ActionPath Team -RunnerSettings @{ DefaultTarget = @{ action = 'Noted' } }
  log: [connecting to localhost, connecting to 192.0.2.7]
