# Checks each pull request, applies what is merged, and looks for drift every night.
#
# Before the first run:
# - Label runners that have PowerShell 7.5 or later: dsc-deploy for those that can reach your machines, and
#   dsc-check for others. A pull request can run code, so no runner should have both.
# - Set the variable DSC_MODULE_FEED to the folder or NuGet feed that has the module's package, and needs no sign-in.
# - If you have encrypted values, put the private key into the secret PIPELINERUNNER_SECRET_KEY of the
#   environment dsc-deploy, and allow that environment only for main.
name: DSC

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read

defaults:
  run:
    shell: pwsh

env:
  DSC_MODULE_FEED: ${{ vars.DSC_MODULE_FEED }}

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: [self-hosted, dsc-check]
    steps:
      # The comparison needs the earlier commit, and that of each submodule.
      - uses: actions/checkout@v4
        with: { fetch-depth: 0, submodules: recursive, persist-credentials: false }
      - name: Install the module
        run: ./.pipeline/Import-Runner.ps1
      - name: Check
        run: |
          ./.pipeline/Import-Runner.ps1
          Test-DscRunnerConfiguration . -FailOnError
      - name: Show what it changes
        # The checkout is the merge commit, whose first parent is the target branch.
        run: |
          ./.pipeline/Import-Runner.ps1
          Compare-DscRunnerConfiguration 'HEAD^1' -As Markdown | Add-Content -LiteralPath $env:GITHUB_STEP_SUMMARY

  run:
    if: github.event_name != 'pull_request'
    runs-on: [self-hosted, dsc-deploy]
    environment: dsc-deploy
    timeout-minutes: 360
    # One run of each kind at a time. A nightly test must not take the place of a waiting merge.
    concurrency: dsc-${{ github.event_name }}
    steps:
      - uses: actions/checkout@v4
        with: { submodules: recursive, persist-credentials: false }
      - name: Install the module
        run: ./.pipeline/Import-Runner.ps1
      - name: Apply a merge, or look for drift
        env:
          RUN_MODE: ${{ github.event_name == 'push' && 'Set' || 'Test' }}
          PIPELINERUNNER_SECRET_KEY: ${{ secrets.PIPELINERUNNER_SECRET_KEY }}
        run: |
          ./.pipeline/Import-Runner.ps1
          # To change a few nodes at a time, add -Canary and -Batch.
          Invoke-DscRunner -ConfigurationSourcePath . -Mode $env:RUN_MODE -ReportPath reports -FailOnError
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: 'reports-${{ github.run_attempt }}', path: reports }
