# Checks each pull request, applies what is merged, and looks for drift every night.
# The agents need PowerShell 7.5 or later and the module Dsc.PipelineRunner.
trigger:
  batch: true
  branches:
    include: [main]

# Azure Repos ignores this: add the pipeline to the branch's policy, as build validation.
pr: [main]

schedules:
  - cron: '17 3 * * *'
    branches:
      include: [main]
    always: true

jobs:
  - job: check
    condition: eq(variables['Build.Reason'], 'PullRequest')
    # A pull request can run code here, so give this job a pool that cannot reach your machines.
    pool: Default
    steps:
      - checkout: self
        clean: true
        fetchDepth: 2
        submodules: recursive
      - pwsh: |
          Test-DscRunnerConfiguration . -FailOnError
        displayName: Check
      # The checkout is the merge commit, whose first parent is the target branch.
      - pwsh: |
          $page = Join-Path $env:AGENT_TEMPDIRECTORY changes.md
          Compare-DscRunnerConfiguration 'HEAD^1' -As Markdown | Set-Content -LiteralPath $page
          Write-Host "##vso[task.uploadsummary]$page"
        displayName: Show what it changes

  - job: run
    condition: ne(variables['Build.Reason'], 'PullRequest')
    pool: Default
    steps:
      - checkout: self
        clean: true
        submodules: recursive
      - pwsh: |
          $null = New-Item reports -ItemType Directory -Force
          $isMerge = $env:BUILD_REASON -in 'IndividualCI', 'BatchedCI' -and $env:BUILD_SOURCEBRANCH -eq 'refs/heads/main'
          Invoke-DscRunner -ConfigurationSourcePath . -Mode ($isMerge ? 'Set' : 'Test') -ReportPath reports -FailOnError
        displayName: Apply a merge, or look for drift
      - publish: reports
        artifact: reports
        condition: always()
