- name: a preview tests, and says what would be set and notified
  config: &site |
    resources:
      - type: T/A
        name: a
        properties: {}
        notify: T/R/r
        preCondition: $Mode -eq 'Set'
        postCondition: result().InDesiredState
        preExecutionScript: throw 'ran'
      - { type: T/B, name: b, properties: {}, postExecutionScript: throw 'ran' }
      - { type: T/R, name: r, properties: {}, refreshOnly: true }
  mode: Set
  settings: &scripts { AllowExecutionScripts: true }
  engine: { Test A: $drift }
  run: ($result = Start-DscRunner @start -WhatIf); $result.Mode; $result.Results.Outcome
  calls: [Test A, Get A, Test B, Get B, Test R, Get R]
  output: [WhatIf, Drifted, Unchanged, Drifted]
  records: ['FAIL a: drifted', OK b, 'FAIL r: Would be set, since notified by [T/A/a].']
  log:
    - 'Mode: WhatIf'
    - 'What if: the preExecutionScript of [T/A/a] would run.'
    - 'What if: [T/A/a] would be set, and would notify [T/R/r].'
    - 'What if: the postExecutionScript of [T/B/b] would run.'
    - 'What if: [T/R/r] would be set.'
    - 'Node node would be changed: 2 resources would be set, 1 passed.'

- name: in Test mode it holds back only the scripts
  config: *site
  settings: *scripts
  run: (Start-DscRunner @start -WhatIf).Mode
  output: [Test]

- name: -Confirm is refused, since nothing would prompt
  config: *site
  mode: Set
  run: Start-DscRunner @start -Confirm
  calls: []
  throws: ConfirmUnsupported …

- name: a script's own -WhatIf reaches the workers, and no batch ends the preview
  files: &nodes
    nodes/a.yml: &one 'resources: [{ type: T/A, name: a, properties: {} }]'
    nodes/b.yml: *one
  run: |
    function Deploy {
        [CmdletBinding(SupportsShouldProcess)] param()
        Invoke-DscRunner -ConfigurationDirectory nodes -Mode Set -ThrottleLimit 2 -Batch 1 -ReportPath reports -EngineAction {
            if ($args[0].Method -eq 'Set') { throw 'set' }
            @{ InDesiredState = $false }
        }
    }
    $summary = Deploy -WhatIf
    ($summary | Out-String).Trim().Split("`n")[0].Trim()
    $report = Get-Content reports/report.json | ConvertFrom-Json
    "$($report.Mode): $($report.Configurations.Mode) $($report.Configurations.Outcome)"
  output: ['Preview: 2 resources would be set', 'WhatIf: WhatIf WhatIf Drifted Drifted']

- name: a preview's report never passes for a Set's
  files: *nodes
  engine: { Test A: $drift, Set A: throw 'no' }
  run: |
    $run = @{ ConfigurationDirectory = 'nodes'; Mode = 'Set'; EngineAction = $engine; ErrorAction = 'Ignore' }
    $preview = Invoke-DscRunner @run -Shard 1/2 -ReportPath preview -WhatIf
    $real = Invoke-DscRunner @run -Shard 2/2 -ReportPath real
    $mistakes = { Invoke-DscRunner @run -RetryFrom preview }, { Invoke-DscRunner @run -RetryFrom real -ReportPath real -WhatIf },
        { Merge-DscRunnerResult -Path preview, real }, { Merge-DscRunnerResult $preview, $real }
    foreach ($mistake in $mistakes) { try { & $mistake } catch { $_.Exception.Message } }
    (Get-Content real/report.json | ConvertFrom-Json).Mode
  output:
    - … was a preview with -WhatIf, which set nothing.
    - … would lose its report to this run in WhatIf mode.
    - …mode…WhatIf…
    - … mixes previews from -WhatIf with the results of a Set.
    - Set

- name: an edit deep in a long text shows as a diff, also after a merge
  files:
    nodes/web.yml: |
      resources:
        - type: T/A
          name: a
          properties:
            Content: $((1..300).ForEach({ "option $_ is switched on" }) -join "`n")
  engine:
    Test A: $drift
    Get A: '@{ Raw = @{ Content = $Context.Property.Content.Replace("290 is switched on", "290 ##[error]") } }'
  run: |
    $null = Invoke-DscRunner -ConfigurationDirectory nodes -EngineAction $engine -ReportPath reports
    $merged = Merge-DscRunnerResult -Path reports
    $merged.FailedResources.Differences.Diff.Split("`n")[0, 4, 5]
    $merged | Out-String -Stream | Where-Object { $_ -match '290' }
  log:
    - '    Content: desired (+), actual (-) @@ -287,7 +287,7 @@'
    - '       option 289 is switched on'
    - '      -option 290 #\#[error]'
    - '      +option 290 is switched on'
  output:
    - '@@ -287,7 +287,7 @@'
    - '-option 290 ##[error]'
    - '+option 290 is switched on'
    - '… -option 290 #\#[error]…'
    - '… +option 290 is switched on…'

- name: a resource that holds a secret shows no diff
  config: |
    resources:
      - { type: T/A, name: a, properties: { Password: new-Secret-1, Content: "user app\npassword new-Secret-1" } }
  engine:
    Test A: $drift
    Get A: '@{ Raw = @{ Content = "user app`npassword old-Secret-0" } }'
  run: ($result = Start-DscRunner @start); $null -eq $result.Results.Differences[0].Diff
  output: ['True']
  hidden: [new-Secret-1, old-Secret-0]
