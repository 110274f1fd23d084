# Run.ps1 starts what a timer would, on a folder as Register-DscRunnerSchedule writes it. No scenario registers one.
- name: a scheduled run applies its own node here, whatever way leads to it
  files: &estate
    estate/Datum.yml: |
      ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
      PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '1.2', Report: { Reporters: [JUnit] } }
    estate/Projects/Live/web01.yml: |
      defaultTarget: { action: SSH, computerName: web01.invalid }
      resources:
        - { type: Builtin/File, name: a, properties: { Path: a } }
        - { type: Builtin/File, name: b, properties: { Path: b }, target: { sudo: true } }
        - { type: Builtin/File, name: c, properties: { Path: c }, target: { action: Process } }
    estate/Projects/Live/web02.yml: |
      defaultTarget: { action: SSH, computerName: deploy@web02.invalid }
      resources: [{ type: Builtin/File, name: d, properties: { Path: d } }]
    Policy.yml: |
      PolicyVersion: 1
      Layers: [{ Name: all, Paths: ['*'], Capabilities: { Sudo: false } }]
      Default: Allow
    Run.ps1: |
      param([hashtable] $Given)
      $null = New-Item schedule -ItemType Directory -Force
      $timing = @{ IntervalMinutes = 30; RandomDelayMinutes = 5; TimeLimitMinutes = 120 }
      $parameters = @{ ConfigurationSourcePath = "$PWD/estate" } + $Given
      ConvertTo-Json @{ Version = '1.0'; Timing = $timing; KeepReports = 2; Parameters = $parameters } | Set-Content schedule/schedule.json
      $run = & (Get-Module Dsc.PipelineRunner) { Invoke-RunnerSchedule schedule -ErrorAction Ignore }
      $records = $run.Configurations.Results.ForEach({ "$($_.Outcome):$($_.Target)" })
      "$($run.Status) $records"
  run: |
    'Test', 'Set', 'Test' | ForEach-Object { ./Run.ps1 @{ Node = 'web01'; Mode = $_ } }
    "$((Get-ChildItem schedule/reports).Name)"
    Test-Path schedule/reports/000003/web01.junit.xml, a, d
  output:
    - Failed Drifted:Local Drifted:Local Drifted:Process
    - Completed Changed:Local Changed:Local Changed:Process
    - Completed Unchanged:Local Unchanged:Local Unchanged:Process
    - 000002 000003
    - 'True'
    - 'True'
    - 'False'

- name: it gives no resource more rights than its target and the policy would
  unix: Windows has no root.
  files: *estate
  run: |
    foreach ($policy in @{}, @{ PolicyPath = "$PWD/Policy.yml" }) {
        try { ./Run.ps1 (@{ Node = 'web02'; Mode = 'Set' } + $policy) } catch { "$_" }
    }
    (Get-Content estate/Projects/Live/web02.yml) -replace 'deploy@web02.invalid', 'a.invalid, options: { user: deploy }' | Set-Content estate/Projects/Live/web02.yml
    try { ./Run.ps1 @{ Node = 'web02'; Mode = 'Set' } } catch { "$_" }
    Test-Path d
  output:
    - &refused "Resource [Builtin/File/d]: Its target runs it as 'deploy', and a schedule would run it as root."
    - …resource [Builtin/File/d] uses the rights of a schedule…
    - *refused
    - 'False'

- name: a repository that does not compile changes nothing, and leaves a report that says so
  files: *estate
  run: |
    Add-Content estate/Projects/Live/web01.yml '  - { unclosed'
    try { ./Run.ps1 @{ Node = 'web01'; Mode = 'Set' } } catch { 'It threw.' }
    $report = Get-Content schedule/reports/000001/report.json | ConvertFrom-Json
    $report.Status, (Test-Path a)
  output: [It threw., Aborted, 'False']
