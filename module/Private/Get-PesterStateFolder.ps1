# Names a folder for the state of the Pester test that is running, in the drive that Pester deletes
# after it. Returns nothing unless Pester is among the callers.
$pester = (Get-PSCallStack).InvocationInfo.MyCommand.Module.Where({ $_.Name -eq 'Pester' }, 'First')
if (-not $pester) { return }

# The tests of a block share the drive. Outside a test, as in BeforeAll, there is no current one.
$test = & $pester[0] { $ExecutionContext.SessionState.PSVariable.GetValue('state') } | ForEach-Object CurrentTest
$drive = $ExecutionContext.SessionState.PSVariable.GetValue('global:TestDrive')
[IO.Path]::Combine($drive, ".dsc-pipelinerunner-$([Runtime.CompilerServices.RuntimeHelpers]::GetHashCode($test))")
