# Answers each case of cases.json by PowerShell alone. It runs as an execution script, so that the
# function language has a file to answer for.
$ErrorActionPreference = 'Stop'

function Get-Description([object] $Of) {
    if ($null -eq $Of) { 'null:' }
    elseif ($Of -is [double]) { 'Double:{0:X}' -f ([double]::IsNaN($Of) ? 'NaN' : [BitConverter]::DoubleToInt64Bits($Of)) }
    elseif ($Of -is [System.Collections.IList]) { '[' + (@(foreach ($item in $Of) { Get-Description $item }) -join ', ') + ']' }
    elseif ($Of -is [System.Collections.IDictionary]) { "map of $($Of.psbase.Count)" }
    elseif ($Of -is [System.Management.Automation.PSCustomObject]) { "map of $(@($Of.psobject.Properties).Count)" }
    else { "$($Of.GetType().Name):$Of" }
}

${the answers} = foreach (${the case} in Get-Content -Raw cases.json | ConvertFrom-Json -DateKind String) {
    try {
        if (${the case}.form -eq 'Template') {
            Get-Description $ExecutionContext.InvokeCommand.ExpandString(${the case}.text)
            continue
        }
        ${the value} = & ([scriptblock]::Create(${the case}.text))
        if (${the case}.form -eq 'Code') { Get-Description ${the value} }
        elseif ($null -eq ${the value}) { 'Nothing' }
        elseif (${the value} -eq $false -or (${the value} -is [string] -and ${the value}.Trim() -in '0', 'no', 'off', 'false')) { 'False' }
        else { 'True' }
    }
    catch {
        "error:$($_.Exception.GetBaseException().Message)"
    }
}
ConvertTo-Json -InputObject @(${the answers}) | Set-Content answers.json
