# The folders in which this PowerShell looks for modules.
$env:PSModulePath.Split([IO.Path]::PathSeparator).Where({ $_ })
