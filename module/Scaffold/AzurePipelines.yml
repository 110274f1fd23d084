# Checks each pull request, applies what is merged, and looks for drift every night.
#
# Before the first run:
# - Make two pools of agents that have PowerShell 7.5 or later: dsc-deploy for those that can reach your machines,
#   and dsc-check for others. A pull request can run code, so give dsc-deploy a branch control that allows only main.
# - Set the variable DSC_MODULE_FEED to the folder or NuGet feed that has the module's package, and needs no sign-in.
# - Make a variable group dsc-deploy with the same branch control. If you have encrypted values, put the private key
#   into its secret variable PIPELINERUNNER_SECRET_KEY. A pull request could read a variable of the pipeline itself.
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

# A pool's branch control holds for a whole stage, so each job has its own.
stages:
  - stage: check
    condition: eq(variables['Build.Reason'], 'PullRequest')
    jobs:
      - job: check
        pool: dsc-check
        steps:
          # The comparison needs the earlier commit, and that of each submodule.
          - checkout: self
            clean: true
            fetchDepth: 0
            submodules: recursive
          - pwsh: ./.pipeline/Import-Runner.ps1
            displayName: Install the module
          - pwsh: |
              ./.pipeline/Import-Runner.ps1
              Test-DscRunnerConfiguration . -FailOnError
            displayName: Check
          # The checkout is the merge commit, whose first parent is the target branch.
          - pwsh: |
              ./.pipeline/Import-Runner.ps1
              $page = Join-Path $env:AGENT_TEMPDIRECTORY changes.md
              Compare-DscRunnerConfiguration 'HEAD^1' -As Markdown | Set-Content -LiteralPath $page
              Write-Host "##vso[task.uploadsummary]$page"
            displayName: Show what it changes

  - stage: run
    dependsOn: []
    condition: ne(variables['Build.Reason'], 'PullRequest')
    variables:
      - group: dsc-deploy
    jobs:
      - job: run
        pool: dsc-deploy
        # Without it, a job is cancelled after an hour.
        timeoutInMinutes: 360
        steps:
          - checkout: self
            clean: true
            submodules: recursive
          - pwsh: ./.pipeline/Import-Runner.ps1
            displayName: Install the module
          - pwsh: |
              ./.pipeline/Import-Runner.ps1
              $isMerge = $env:BUILD_REASON -in 'IndividualCI', 'BatchedCI' -and $env:BUILD_SOURCEBRANCH -eq 'refs/heads/main'
              # To change a few nodes at a time, add -Canary and -Batch.
              Invoke-DscRunner -ConfigurationSourcePath . -Mode ($isMerge ? 'Set' : 'Test') -ReportPath reports -FailOnError
            displayName: Apply a merge, or look for drift
            env:
              PIPELINERUNNER_SECRET_KEY: $(PIPELINERUNNER_SECRET_KEY)
          - task: PublishTestResults@2
            condition: always()
            inputs: { testResultsFormat: JUnit, testResultsFiles: 'reports/*.junit.xml' }
          # An artifact cannot be replaced, so a job that is run again needs another name.
          - publish: reports
            artifact: reports-$(System.StageAttempt)-$(System.JobAttempt)
            condition: always()
