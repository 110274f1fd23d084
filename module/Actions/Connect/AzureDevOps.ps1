<#
.SYNOPSIS
Authenticates the resources of AzureDevOpsDsc to an Azure DevOps organization.

.PARAMETER Context
OrganizationName; AuthenticationType, which is ManagedIdentity (the default) or PAT; and for PAT
the PATToken, as a string or a secure string.
#>
param([hashtable] $Context = @{})

$ErrorActionPreference = 'Stop'
$prefix = '[Actions/Connect/AzureDevOps]'

$organization = $Context.OrganizationName
if ([string]::IsNullOrWhiteSpace($organization)) {
    throw "$prefix No 'OrganizationName' supplied in the action context."
}

if (-not (Get-Command -Name New-AzDoAuthenticationProvider -ErrorAction Ignore)) {
    if (-not (Get-Module -Name AzureDevOpsDsc.Common -ListAvailable)) {
        throw "$prefix Azure DevOps support requires the 'AzureDevOpsDsc.Common' module. Put it on PSModulePath, or use another Connect action."
    }
    Import-Module -Name AzureDevOpsDsc.Common -Verbose:$false
}

$type = "$($Context.AuthenticationType)".Trim()
if ($type -in '', 'ManagedIdentity') {
    New-AzDoAuthenticationProvider -OrganizationName $organization -useManagedIdentity
}
elseif ($type -eq 'PAT') {
    $token = $Context.PATToken
    if ($token -isnot [securestring]) {
        $token = [Net.NetworkCredential]::new('', "$token".Trim()).SecurePassword
    }
    if ($token.Length -eq 0) {
        throw "$prefix AuthenticationType 'PAT' requires a 'PATToken' in the action context."
    }
    New-AzDoAuthenticationProvider -OrganizationName $organization -SecureStringPersonalAccessToken $token
}
else {
    throw "$prefix Unsupported AuthenticationType '$type'. Use 'ManagedIdentity' or 'PAT'."
}
