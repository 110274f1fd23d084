# Runs another private script on the far side of a session, where nothing of this module is installed.
param([object] $Session, [string] $Name, [hashtable] $Parameter)

$farSide = {
    param([string] $Source, [hashtable] $Parameter)

    # Remoting would flatten a class within a class to its name.
    function ConvertTo-Portable([object] $Value, [int] $Depth) {
        if ($null -eq $Value -or $Depth -eq 0) { return , $Value }
        if ($Value -is [enum]) { return "$Value" }
        if ($Value -is [Collections.IList] -and $Value -isnot [byte[]]) {
            return , @(foreach ($item in $Value) { ConvertTo-Portable $item ($Depth - 1) })
        }
        $copy = [ordered] @{}
        if ($Value -is [Collections.IDictionary]) {
            foreach ($key in $Value.psbase.Keys) { $copy["$key"] = ConvertTo-Portable $Value[$key] ($Depth - 1) }
        }
        elseif ($Value.GetType().Assembly.IsDynamic) {
            foreach ($member in $Value.psobject.Properties) { $copy[$member.Name] = ConvertTo-Portable $member.Value ($Depth - 1) }
        }
        else { return , $Value }
        $copy
    }

    # This scope lasts as long as the session.
    if ($Parameter.ContainsKey('Store')) {
        if (-not $ExecutionContext.SessionState.PSVariable.GetValue('PipelineRunnerStore')) { $PipelineRunnerStore = @{} }
        $Parameter.Store = $PipelineRunnerStore
    }

    # Messages travel as data: remoting would write them straight to the console, past redaction.
    & ([scriptblock]::Create($Source)) @Parameter 3>&1 4>&1 6>&1 | ForEach-Object {
        if ($_ -is [Management.Automation.WarningRecord]) { @{ Stream = 'Warning'; Value = "$_" } }
        elseif ($_ -is [Management.Automation.VerboseRecord]) { @{ Stream = 'Verbose'; Value = "$_" } }
        elseif ($_ -is [Management.Automation.InformationRecord]) { @{ Stream = 'Information'; Value = "$_" } }
        else { @{ Stream = 'Output'; Value = ConvertTo-Portable $_ 12 } }
    }
}

$source = [IO.File]::ReadAllText("$PSScriptRoot/$Name.ps1")
Invoke-Command -Session $Session -ScriptBlock $farSide -ArgumentList $source, $Parameter -ErrorAction Stop |
    ForEach-Object {
        $value = $_.Value
        switch ($_.Stream) {
            'Warning' { Write-Warning $value }
            'Verbose' { Write-Verbose $value -Verbose }
            'Information' { Write-Information $value }
            'Output' { $value }
        }
    }
