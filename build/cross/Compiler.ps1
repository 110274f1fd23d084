# Dot-sourced: compiling on Linux x64 for another system.

$canCrossCompile = $IsLinux -and [Runtime.InteropServices.RuntimeInformation]::OSArchitecture -eq 'X64'
$rust = Join-Path $env:PIPELINERUNNER_TOOLS rust

function Invoke-WithEnvironment([hashtable] $Variable, [scriptblock] $Action) {
    $before = @{}
    try {
        foreach ($name in $Variable.Keys) {
            $before[$name] = [Environment]::GetEnvironmentVariable($name)
            Set-Item "env:$name" $Variable[$name]
        }
        & $Action
    }
    finally {
        $before.Keys.ForEach({ Set-Item "env:$_" $before[$_] })
    }
}

function Install-CondaPackage([string] $Prefix, [string] $Platform, [string[]] $Package) {
    $client = Get-Command micromamba, mamba, conda -CommandType Application -ErrorAction Ignore | Select-Object -First 1
    if (-not $client) {
        throw "Install micromamba, mamba or conda, to fetch $Package."
    }
    Write-Information "Installing $Package into $Prefix" -InformationAction Continue
    Invoke-WithEnvironment @{ CONDA_SUBDIR = $Platform } {
        & $client create --yes --quiet --no-deps --prefix $Prefix --override-channels --channel conda-forge @Package | Out-Host
    }
}

function Invoke-WithCrossCompiler([string] $Target, [scriptblock] $Action) {
    Invoke-WithEnvironment -Action $Action -Variable @{
        PATH                      = "$rust/bin:$env:PATH"
        CARGO_BUILD_TARGET        = $Target
        # The standard library that is compiled for it holds no bitcode.
        CARGO_PROFILE_RELEASE_LTO = 'false'
        CARGO_PROFILE_SERVER_LTO  = 'false'
    }
}

function Test-CrossCompiler([string] $Target) {
    Test-Path -LiteralPath "$rust/lib/rustlib/$Target/lib"
}

# conda-forge lacks the standard library for these targets, so it is compiled once, from rust-src.
function Install-CrossCompiler([string] $Target) {
    if (Test-CrossCompiler $Target) { return }
    if (-not (Test-Path -LiteralPath "$rust/lib/rustlib/src")) {
        $version = (Select-String '^rust-version = "(.+)"' Cargo.toml).Matches[0].Groups[1].Value
        Install-CondaPackage -Prefix $rust -Platform linux-64 -Package "rust=$version", "rust-src=$version", "rust-std-x86_64-unknown-linux-gnu=$version"
    }
    $scratch = [IO.Directory]::CreateTempSubdirectory().FullName
    $built = "$scratch/$Target/release/deps"
    Invoke-WithEnvironment @{ RUSTC_BOOTSTRAP = '1'; PATH = "$rust/bin:$env:PATH" } {
        cargo new --quiet --lib --vcs none "$scratch/empty"
        cargo build --release --target $Target --manifest-path "$scratch/empty/Cargo.toml" --target-dir $scratch '-Zbuild-std=std,panic_unwind,test'
        foreach ($name in @('rsbegin', 'rsend').Where({ $Target -like '*-windows-*' })) {
            rustc --target $Target --emit obj -o "$built/$name.o" "$rust/lib/rustlib/src/rust/library/rtstartup/$name.rs"
        }
    }
    Remove-Item -LiteralPath (Get-ChildItem -LiteralPath $built -Filter *empty-*).FullName
    Move-Item -LiteralPath $built "$(New-Item -ItemType Directory "$rust/lib/rustlib/$Target" -Force)/lib"
    Remove-Item -LiteralPath $scratch -Recurse -Force
}
