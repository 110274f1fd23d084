# Starts another PowerShell on this machine, as $Account or as $WindowsPowerShell, and keeps under $Id
# what passes a request on to it. It ends with this one, whose streams carry it.
param(
    [hashtable] $Store,
    [string] $Id,
    # Initialize-Server.ps1.
    [string] $Preparation,
    [double] $Seconds,
    [string] $WindowsPowerShell,
    [string] $Account,
    # On Windows: the resource server, which logs on with the password.
    [string] $Launcher,
    [securestring] $Password,
    # Elsewhere: native/remote/src/become.sh.
    [string] $Become
)

$instance = [Management.Automation.Runspaces.PowerShellProcessInstance]::new($null, $null, $null, $false)
$start = $instance.Process.StartInfo
$own, $switches = $start.FileName, ('-NoLogo', '-NoProfile', '-s')
# A program that fails stays until this end closes the session. If it ends sooner, PowerShell waits a minute.
$untilClosed = "grep -q '^<Close PSGuid=.$([guid]::Empty)'"
$start.FileName, $arguments = if ($WindowsPowerShell) { $WindowsPowerShell, ('-Version', '5.1' + $switches) }
elseif ($Launcher) { $Launcher, ('as', $own + $switches) }
else { '/bin/sh', ('-c', "$Become (become `"`$@`") || { $untilClosed; exit 1; }", 'sh', $Account, $own + $switches) }

if ($PSVersionTable.PSEdition -eq 'Core') {
    $start.Arguments = ''
    $start.ArgumentList.Clear()
    foreach ($argument in $arguments) { $start.ArgumentList.Add($argument) }
}
else { $start.Arguments = $arguments.ForEach({ "`"$_`"" }) -join ' ' }

$variables = $start.EnvironmentVariables
# Windows PowerShell cannot load the modules of PowerShell 7 that come first there.
if ($WindowsPowerShell) { $variables.Remove('PSModulePath') }
if ($Launcher) {
    $variables['PIPELINERUNNER_ACCOUNT'] = $Account
    $variables['PIPELINERUNNER_PASSWORD'] = [Net.NetworkCredential]::new('', $Password).Password
}

$runspace = [runspacefactory]::CreateOutOfProcessRunspace($null, $instance)
$runspace.OpenAsync()
$clock = [Diagnostics.Stopwatch]::StartNew()
while ($runspace.RunspaceStateInfo.State -eq 'Opening' -and $clock.Elapsed.TotalSeconds -lt $Seconds) { [Threading.Thread]::Sleep(10) }
if ($runspace.RunspaceStateInfo.State -ne 'Opened') {
    $reason = $runspace.RunspaceStateInfo.Reason
    $instance.Dispose()
    if (-not $reason) { throw "No PowerShell answered within $Seconds seconds." }
    throw ($reason.Message -replace '^The background process reported an error with the following message: ')
}

$shell = [powershell]::Create()
$shell.Runspace = $runspace
$null = $shell.AddScript($Preparation, $true).Invoke()
$shell.Dispose()

# $Server is Invoke-Request.ps1, which answers there as it does here.
$Store[$Id] = {
    param([hashtable] $Request, [string] $Server, [string] $StopOverrun)

    if (-not $Request.Script) {
        # Closing it would end only the program that has started it, and not wait for the rest.
        $ending = [powershell]::Create().AddScript('[Environment]::Exit(0)')
        $ending.Runspace = $runspace
        $null = $ending.BeginInvoke(), $instance.Process.WaitForExit(10000)
        return @{ Kind = 'Output' }
    }
    $Request.Remove('Within')
    $requests = [Management.Automation.PSDataCollection[object]]::new()
    $requests.Add($Request)
    $requests.Complete()
    $shell = [powershell]::Create().AddScript($Server, $true).AddArgument($StopOverrun)
    try {
        $shell.Runspace = $runspace
        $running = $shell.BeginInvoke($requests)
        # Between the waits this pipeline can be stopped.
        while (-not $running.AsyncWaitHandle.WaitOne(100)) { $null = $running }
        $reply = @($shell.EndInvoke($running))[0]
        foreach ($record in $shell.Streams.Verbose) { Write-Verbose $record.Message -Verbose }
        foreach ($record in $shell.Streams.Warning) { Write-Warning $record.Message }
        foreach ($record in $shell.Streams.Information) { Write-Information "$record" }
        if ($shell.Streams.Error.Count) { @{ Kind = 'Failure'; Value = "$($shell.Streams.Error[0])" } }
        elseif ($reply) { $reply }
        else { @{ Kind = 'Lost'; Value = 'Its PowerShell has ended.' } }
    }
    catch { @{ Kind = 'Lost'; Value = $_.Exception.GetBaseException().Message } }
    finally { $shell.Dispose() }
}.GetNewClosure()
