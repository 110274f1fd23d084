# Runs for as long as a channel is open, where nothing of this module is installed, and answers each
# request with the Output or the Failure of one script. A script's source comes with its first request.
param([string] $StopOverrun)

begin {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    # These outlast this pipeline, so that the session can be free between requests.
    $variables = $ExecutionContext.SessionState.PSVariable
    if (-not $variables.Get('global:PipelineRunnerState')) { $variables.Set('global:PipelineRunnerState', (@{}, @{})) }
    $scripts, $store = $PipelineRunnerState
    $call = @{ Runspace = [runspace]::DefaultRunspace }
    $alarm = $null

    # Lists its keys in the same order, as dotnet-shim/Interop/WrittenOrder.cs explains. The comparer is made of
    # .NET's own methods, so any thread can use it. Before .NET 8 there is no way to make one.
    function ConvertTo-Hashtable {
        [Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSUseLiteralInitializerForHashtable', '', Justification = 'Its comparer ignores case too.')]
        param([Collections.IDictionary] $Ordered)

        $comparer = [StringComparer]::OrdinalIgnoreCase
        if ([Environment]::Version.Major -ge 8) {
            $isEqual = [Delegate]::CreateDelegate([Func[object, object, bool]], $comparer, 'Equals')
            $hashOf = [Delegate]::CreateDelegate([Func[object, int]], $comparer, 'GetHashCode')
            $distances = [Collections.Generic.Dictionary[object, int]]::new([Collections.Generic.EqualityComparer[object]]::Create($isEqual, $hashOf))
            foreach ($key in $Ordered.get_Keys()) { $distances[$key] = $Ordered.get_Count() - $distances.get_Count() }
            $lookUp = [Collections.Generic.CollectionExtensions].GetMethods().Where({ $_.Name -eq 'GetValueOrDefault' -and $_.GetParameters().Count -eq 2 })[0]
            $distanceOf = [Delegate]::CreateDelegate([Func[object, int]], $distances, $lookUp.MakeGenericMethod([object], [int]))
            $comparer = [Collections.Generic.EqualityComparer[object]]::Create($isEqual, $distanceOf)
        }
        $table = [hashtable]::new($Ordered.get_Count(), [Collections.IEqualityComparer] $comparer)
        foreach ($key in $Ordered.get_Keys()) { $table[$key] = $Ordered[$key] }
        $table
    }

    # Remoting turns each array into an ArrayList, and a map travels as an ordered dictionary.
    function Restore-Value([object] $Value) {
        if ($Value -is [Collections.ArrayList]) { return , @(foreach ($item in $Value) { Restore-Value $item }) }
        if ($Value -is [Collections.IDictionary]) {
            foreach ($key in @($Value.get_Keys())) {
                if ($Value[$key] -is [Collections.ICollection]) { $Value[$key] = Restore-Value $Value[$key] }
            }
        }
        if ($Value -is [Collections.Specialized.OrderedDictionary]) { return ConvertTo-Hashtable $Value }
        , $Value
    }

    # Remoting would flatten a class within a class to its name, and a runner without libmi cannot read a CIM instance.
    function ConvertTo-Portable([object] $Value, [int] $Depth) {
        if ($null -eq $Value -or $Depth -eq 0) { return , $Value }
        if ($Value -is [enum]) { return "$Value" }
        if ($Value -is [Collections.IList] -and $Value -isnot [byte[]]) {
            return , @(foreach ($item in $Value) { ConvertTo-Portable $item ($Depth - 1) })
        }
        if ($Value -is [Collections.IDictionary]) { $members = $Value.GetEnumerator() }
        elseif ($Value.pstypenames -contains 'Microsoft.Management.Infrastructure.CimInstance') { $members = $Value.CimInstanceProperties }
        elseif ($Value -is [Management.Automation.PSCustomObject] -or $Value.GetType().Assembly.IsDynamic) { $members = $Value.psobject.Properties }
        else { return , $Value }

        $copy = [ordered] @{}
        foreach ($member in $members) {
            $item = $member.Value
            $isPlain = $null -eq $item -or $item -is [string] -or $item -is [bool] -or $item -is [int]
            $copy["$($member.Name)"] = if ($isPlain) { $item } else { ConvertTo-Portable $item ($Depth - 1) }
        }
        if ($Value -is [Management.Automation.PSCustomObject]) { [pscustomobject] $copy } else { $copy }
    }

    # A timer's thread can run no script, so it starts one in a runspace that exists only from then on.
    function Get-Alarm {
        $shell = [powershell]::Create().AddScript($StopOverrun).AddArgument($call)
        $begin = [Delegate]::CreateDelegate([Func[IAsyncResult]], $shell, [powershell].GetMethod('BeginInvoke', [type]::EmptyTypes))
        $source = [Threading.CancellationTokenSource]::new()
        $null = $source.Token.Register([Delegate]::CreateDelegate([Action], [Threading.Tasks.Task[IAsyncResult]]::new($begin), 'Start'))
        $source
    }
}

process {
    $request = $_
    if ($request.Within) { return & $store[$request.Within] $request $MyInvocation.MyCommand.ScriptBlock $StopOverrun }
    $reply = @{ Kind = 'Ended' }
    # The loop catches a stray break or continue.
    do {
        try {
            if ($request.Source) { $scripts[$request.Script] = [scriptblock]::Create($request.Source) }
            $parameters = if ($request.Restore) { Restore-Value $request.Parameter } else { $request.Parameter }
            if ($parameters.ContainsKey('Store')) { $parameters.Store = $store }
            if ($request.TimeoutSeconds) {
                if (-not $alarm) { $alarm = Get-Alarm }
                $call.Started = [datetime]::UtcNow
                $alarm.CancelAfter([timespan]::FromSeconds($request.TimeoutSeconds))
            }
            $reply = @{ Kind = 'Output'; Value = ConvertTo-Portable (& $scripts[$request.Script] @parameters) 12 }
        }
        catch {
            $reply = @{ Kind = 'Failure'; Value = $_.Exception.Message }
        }
    } while ($false)

    if ($alarm) { $alarm.CancelAfter(-1) }
    if (-not ($alarm -and $alarm.IsCancellationRequested)) { $reply }
}
