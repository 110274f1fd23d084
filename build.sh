#!/usr/bin/env bash
# Runs build.ps1 on a machine that may lack PowerShell or the .NET SDK, by installing them into .tools/.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
tools="$root/.tools"

use_local_tools() {
    export PATH="$tools/bin:$tools/lib/dotnet:$PATH"
    export DOTNET_ROOT="$tools/lib/dotnet"
}

has_toolchain() {
    [[ $(pwsh -Version 2>/dev/null) =~ ^PowerShell\ (7\.([6-9]|[1-9][0-9])|[89]\.) ]] &&
        [[ $'\n'$(dotnet --list-sdks 2>/dev/null) == *$'\n'10.* ]]
}

install_toolchain() {
    for client in micromamba mamba conda; do
        if command -v "$client" >/dev/null; then
            echo "Installing PowerShell and the .NET SDK into $tools"
            "$client" create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
                'powershell>=7.6' 'dotnet-sdk=10'
            return
        fi
    done
    echo 'Install PowerShell 7.6 and the .NET 10 SDK, or micromamba, mamba or conda to fetch them.' >&2
    exit 1
}

if ! has_toolchain; then
    use_local_tools
    has_toolchain || install_toolchain
fi

exec pwsh -NoLogo -NoProfile -File "$root/build.ps1" "$@"
