# Runs dsc in a session, and returns how it ended and what it wrote as data.
# It stands alone and suits Windows PowerShell 5.1.
param([string] $Arguments, [string] $StandardInput, [double] $TimeoutSeconds, [long] $OutputBytes)

$program = @(Get-Command -Name dsc -CommandType Application -ErrorAction Ignore)
if (-not $program) { return @{ Outcome = 'Missing' } }

$start = [Diagnostics.ProcessStartInfo]::new($program[0].Path, $Arguments)
$start.UseShellExecute = $false
$start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true

$clock = [Diagnostics.Stopwatch]::StartNew()
$process = [Diagnostics.Process]::Start($start)
try {
    $stdout, $stderr = [IO.MemoryStream]::new(), [IO.MemoryStream]::new()
    [Threading.Tasks.Task[]] $reading = @(
        $process.StandardOutput.BaseStream.CopyToAsync($stdout)
        $process.StandardError.BaseStream.CopyToAsync($stderr)
    )
    $stdin = $process.StandardInput.BaseStream
    $bytes = [Text.Encoding]::UTF8.GetBytes($StandardInput)
    $writing = $stdin.WriteAsync($bytes, 0, $bytes.Length)

    # Short waits let a stop request through.
    do {
        if ($writing.IsCompleted) { $stdin.Dispose() }
        if ($clock.Elapsed.TotalSeconds -gt $TimeoutSeconds) { return @{ Outcome = 'TimedOut' } }
        if ([Math]::Max($stdout.Length, $stderr.Length) -gt $OutputBytes) { return @{ Outcome = 'TooMuchOutput' } }
    } until ($process.WaitForExit(20))

    # A service that the resource started may hold the pipes open for good.
    $null = [Threading.Tasks.Task]::WaitAll($reading, 1000)
    @{
        Outcome  = 'Exited'
        ExitCode = $process.ExitCode
        Output   = [Text.Encoding]::UTF8.GetString($stdout.ToArray())
        Error    = [Text.Encoding]::UTF8.GetString($stderr.ToArray())
    }
}
finally {
    if (-not $process.HasExited) {
        if ($PSVersionTable.PSEdition -eq 'Core') { $process.Kill($true) }
        else { $null = & "$env:SystemRoot\System32\taskkill.exe" /T /F /PID $process.Id }
    }
    $process.Dispose()
}
