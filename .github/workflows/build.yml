name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: pwsh

env:
  POWERSHELL_VERSION: 7.6.6
  GLIBC_VERSION: '2.27'

jobs:
  test:
    name: ${{ matrix.runtime }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runtime: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runtime: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runtime: osx-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runtime: osx-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { runtime: win-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runtime: win-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    env:
      RUNTIME: ${{ matrix.runtime }}
      RUST_TARGET: ${{ matrix.target }}
      PIPELINERUNNER_TEST_DISPOSABLE: 'true'
      # With the C runtime linked in, users need no Visual C++ redistributable.
      RUSTFLAGS: ${{ startsWith(matrix.runtime, 'win') && '-C target-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 10.0.x

      - name: Install Rust
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          rustup toolchain install "stable-$env:RUST_TARGET" --profile minimal --component clippy --component rustfmt
          rustup default "stable-$env:RUST_TARGET"

      # The same version on every runner.
      - name: Install PowerShell
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $folder = (New-Item -ItemType Directory (Join-Path $env:RUNNER_TEMP powershell)).FullName
          $archive = "*-$env:POWERSHELL_VERSION-$env:RUNTIME.$($IsWindows ? 'zip' : 'tar.gz')"
          gh release download "v$env:POWERSHELL_VERSION" --repo PowerShell/PowerShell --pattern "$archive" --dir $folder
          $file = (Get-ChildItem $folder).FullName
          if ($IsWindows) {
              Expand-Archive $file $folder
          }
          else {
              tar -xzf $file -C $folder
              chmod +x "$folder/pwsh"
          }
          Add-Content $env:GITHUB_PATH $folder

      - name: Install Pester
        run: Install-PSResource Pester -Version '[5.7,6.0)' -TrustRepository

      - name: Build and test
        run: ./build.ps1 Test -Full

      # A library loads only where glibc is as new as the one that it was linked against.
      - name: Link against an old glibc
        if: runner.os == 'Linux'
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          python3 -m venv "$env:RUNNER_TEMP/zig"
          $env:PATH = "$env:RUNNER_TEMP/zig/bin:$env:PATH"
          pip install cargo-zigbuild
          cargo zigbuild --locked --release --package pipeline-ffi --target "$env:RUST_TARGET.$env:GLIBC_VERSION"
          Copy-Item "target/$env:RUST_TARGET/release/libdsc_pipeline_runner.so" "output/Dsc.PipelineRunner/runtimes/$env:RUNTIME/native"

      - name: Run the demo with the library that ships
        run: ./examples/Invoke-Demo.ps1

      - uses: actions/upload-artifact@v4
        with:
          name: module-${{ matrix.runtime }}
          path: output/Dsc.PipelineRunner
          if-no-files-found: error

  real-windows:
    name: WinRM, Windows PowerShell, logons and the scheduled task
    needs: test
    runs-on: windows-2025
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v5
        with:
          name: module-win-x64
          path: C:\Program Files\PowerShell\Modules\Dsc.PipelineRunner

      # Another account and the system must be able to start it.
      - name: Install PowerShell for all accounts
        shell: powershell
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "v$env:POWERSHELL_VERSION" --repo PowerShell/PowerShell --pattern '*-win-x64.zip' --output powershell.zip
          Expand-Archive powershell.zip "$env:ProgramFiles\PowerShell\pinned"
          Add-Content $env:GITHUB_PATH "$env:ProgramFiles\PowerShell\pinned"
          Enable-PSRemoting -Force -SkipNetworkProfileCheck

      - name: Test
        run: |
          Install-PSResource Pester -Version '[5.7,6.0)' -TrustRepository
          Invoke-Pester tests/real-windows -CI -Output Detailed

  package:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v5
        with:
          pattern: module-*
          path: builds

      # Everything but the native library and the resource server is the same on every platform.
      - name: Assemble one package
        run: |
          $null = New-Item -ItemType Directory output
          Move-Item builds/module-linux-x64 output/Dsc.PipelineRunner
          Copy-Item builds/*/runtimes/* output/Dsc.PipelineRunner/runtimes -Recurse
          Copy-Item builds/*/servers/* output/Dsc.PipelineRunner/servers -Recurse -Force
          ./build/New-Package.ps1 -Runtime linux-x64, linux-arm64, osx-x64, osx-arm64, win-x64, win-arm64

      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: output/*.nupkg
          if-no-files-found: error
