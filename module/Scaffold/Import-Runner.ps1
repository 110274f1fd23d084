# Imports this version of Dsc.PipelineRunner, and first installs it on an agent that lacks it.
$module = @{ ModuleName = 'Dsc.PipelineRunner'; RequiredVersion = '<module version>' }

$ErrorActionPreference = 'Stop'
if (-not (Get-Module -ListAvailable -FullyQualifiedName $module)) {
    if (-not $env:DSC_MODULE_FEED) {
        throw "Set the pipeline's variable DSC_MODULE_FEED to the folder or NuGet feed that has $($module.ModuleName) $($module.RequiredVersion)."
    }
    Register-PSResourceRepository -Name DscModuleFeed -Uri $env:DSC_MODULE_FEED -Trusted -Force
    Install-PSResource -Name $module.ModuleName -Version $module.RequiredVersion -Repository DscModuleFeed
}
Import-Module -FullyQualifiedName $module -Global
