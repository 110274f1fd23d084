# Starts or stops the resource server, or passes bytes to it and returns some that it has written.
# It waits a second at most for those, so that the runner can keep the time.
param([hashtable] $Store, [string] $Program, [string] $Bytes, [bool] $Listens, [bool] $Stops)

function Open-Server {
    # A package keeps no modes.
    if ([Environment]::OSVersion.Platform -ne 'Win32NT') { & /bin/chmod u+x $Program }
    $start = [Diagnostics.ProcessStartInfo]::new($Program, 'relayed')
    $start.UseShellExecute = $false
    $start.CreateNoWindow = $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
    $start.WorkingDirectory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    $process = [Diagnostics.Process]::Start($start)
    $process.StandardInput.WriteLine()
    @{ Process = $process; Errors = $process.StandardError.ReadToEndAsync(); Buffer = [byte[]]::new(1MB); Reading = $null }
}

function Send-Request([hashtable] $Server) {
    $request = [Convert]::FromBase64String($Bytes)
    $Server.Process.StandardInput.BaseStream.Write($request, 0, $request.Length)
    $Server.Process.StandardInput.BaseStream.Flush()
}

function Receive-Reply([hashtable] $Server) {
    if (-not $Server.Reading) { $Server.Reading = $Server.Process.StandardOutput.BaseStream.ReadAsync($Server.Buffer, 0, $Server.Buffer.Length) }
    if (-not $Server.Reading.Wait(1000)) { return '' }
    $count, $Server.Reading = $Server.Reading.Result, $null
    if ($count) { return [Convert]::ToBase64String($Server.Buffer, 0, $count) }
    throw "The resource server has ended. $(if ($Server.Errors.Wait(1000)) { $Server.Errors.Result })"
}

if ($Program) {
    $Store.ResourceServer = Open-Server
}
elseif ($Stops) {
    # It ends with its input, and first ends what it has started.
    $Store.ResourceServer.Process.StandardInput.Close()
    $null = $Store.ResourceServer.Process.WaitForExit(3000)
}
else {
    Send-Request $Store.ResourceServer
    if ($Listens) { Receive-Reply $Store.ResourceServer }
}
