# Checks each pull request, applies what is merged, and looks for drift every night.
# The runners need PowerShell 7.5 or later and the module Dsc.PipelineRunner.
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

jobs:
  check:
    if: github.event_name == 'pull_request'
    # A pull request can run code here, so give this job a runner that cannot reach your machines.
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 2, submodules: recursive, persist-credentials: false }
      - name: Check
        run: |
          Test-DscRunnerConfiguration . -FailOnError
      - name: Show what it changes
        # The checkout is the merge commit, whose first parent is the target branch.
        run: Compare-DscRunnerConfiguration 'HEAD^1' -As Markdown | Add-Content -LiteralPath $env:GITHUB_STEP_SUMMARY

  run:
    if: github.event_name != 'pull_request'
    runs-on: self-hosted
    # One run of each kind at a time. A nightly test must not take the place of a waiting merge.
    concurrency: dsc-${{ github.event_name }}
    steps:
      - uses: actions/checkout@v4
        with: { submodules: recursive, persist-credentials: false }
      - name: Apply a merge, or look for drift
        env:
          RUN_MODE: ${{ github.event_name == 'push' && 'Set' || 'Test' }}
        run: |
          $null = New-Item reports -ItemType Directory -Force
          Invoke-DscRunner -ConfigurationSourcePath . -Mode $env:RUN_MODE -ReportPath reports -FailOnError
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: reports, path: reports }
