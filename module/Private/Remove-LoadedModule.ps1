# Unloads the modules with these paths. The caller's -WhatIf and -Confirm are not about them.
param([string[]] $Path)

Get-Module -All | Where-Object Path -CIn $Path |
    Remove-Module -Force -ErrorAction Ignore -Verbose:$false -WhatIf:$false -Confirm:$false
