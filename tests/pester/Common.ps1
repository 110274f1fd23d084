# What every test file starts with: the built module, and a way to run a few lines of YAML.

$repository = Convert-Path -LiteralPath "$PSScriptRoot/../.."
Import-Module (Join-Path $repository output Dsc.PipelineRunner)

# The tests read the log where they need it; on the console it would bury Pester's own output.
$PSDefaultParameterValues = @{
    'Invoke-DscRunner:InformationAction'      = 'SilentlyContinue'
    'Start-DscRunner:InformationAction'       = 'SilentlyContinue'
    'Merge-DscRunnerResult:InformationAction' = 'SilentlyContinue'
}

function Get-EstatePath {
    Join-Path $repository examples estate
}

function Save-Configuration([string] $Yaml) {
    (New-Item (Join-Path $TestDrive web01.yml) -Value $Yaml -Force).FullName
}

# Pester can mock only a command that exists, so one that is not installed gets a stand-in.
function Import-StandIn([string] $Name, [scriptblock] $Signature) {
    if (-not (Get-Command $Name -ErrorAction Ignore)) {
        New-Module -Name "StandIn.$Name" -ArgumentList $Name, "$Signature" {
            param([string] $Name, [string] $Signature)
            Set-Item "function:script:$Name" ([scriptblock]::Create($Signature))
        } | Import-Module -Global
    }
}
