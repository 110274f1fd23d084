# Runs one of the private scripts through Invoke-Command, which a test may have mocked along with the session.
param([psobject] $PSSession, [string] $Script)

$code = [scriptblock]::Create([IO.File]::ReadAllText("$PSScriptRoot/$Script.ps1"))
Invoke-Command -Session $PSSession -ScriptBlock $code -ErrorAction Stop
