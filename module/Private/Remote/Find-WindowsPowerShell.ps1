# Returns true in Windows PowerShell itself, and elsewhere its path if this machine has it.
if ($PSVersionTable.PSEdition -ne 'Core') { return $true }
$path = "$env:SystemRoot/System32/WindowsPowerShell/v1.0/powershell.exe"
if ($env:SystemRoot -and [IO.File]::Exists($path)) { [IO.Path]::GetFullPath($path) }
