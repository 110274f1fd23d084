<#
.SYNOPSIS
Reads a credential from a vault of Microsoft.PowerShell.SecretManagement.

.PARAMETER Context
Name, the secret's name; optionally its Vault; and optionally the UserName to pair with a secret
that is only a secure string.
#>
[OutputType([pscredential])]
param([hashtable] $Context = @{})

$ErrorActionPreference = 'Stop'
$prefix = '[Actions/Credential/SecretManagement]'

$name = "$($Context.Name)"
if ([string]::IsNullOrWhiteSpace($name)) {
    throw "$prefix 'Name' (the secret name) is required in the Credential context."
}

if (-not (Get-Command -Name Get-Secret -ErrorAction Ignore)) {
    $module = 'Microsoft.PowerShell.SecretManagement'
    if (-not (Get-Module -Name $module -ListAvailable)) {
        throw "$prefix Secret vault support requires the '$module' module and a registered vault. Install it, or use another Credential action."
    }
    Import-Module -Name $module -Verbose:$false
}

$query = @{ Name = $name }
if ($Context.Vault) { $query.Vault = $Context.Vault }
try {
    $secret = Get-Secret @query -ErrorAction Stop
}
catch {
    # Any other failure, such as a locked vault, speaks for itself.
    if ($_.FullyQualifiedErrorId -notlike 'GetSecretNotFound*') { throw }
    $secret = $null
}

if ($null -eq $secret) {
    throw "$prefix Secret '$name' was not found in vault '$($Context.Vault)'."
}
if ($secret -is [pscredential]) {
    return $secret
}
if ($secret -is [securestring]) {
    return [pscredential]::new(($Context.UserName ? $Context.UserName : $name), $secret)
}
throw "$prefix Secret '$name' is a '$($secret.GetType().Name)', not a PSCredential or SecureString - cannot resolve it to a credential."
