# Runs each script that it reads, so that many runs share one start of PowerShell. A line of JSON answers each.
Import-Module Dsc.PipelineRunner -ErrorAction Stop

while ($request = [Console]::In.ReadLine()) {
    $output = [Collections.Generic.List[object]]::new()
    try {
        & ([scriptblock]::Create((ConvertFrom-Json $request))) *>&1 | ForEach-Object { $output.Add($_) }
    }
    catch {
        $output.Add($_)
    }
    $summaries = $output.Where({ $_.PSObject.Properties['Configurations'] })
    $records = $summaries.Configurations.Results | Select-Object InstanceName, Outcome, ErrorMessage, Differences
    $answer = @{ Status = "$($summaries.Status)"; Records = @($records); Log = $output -join "`n" }
    [Console]::Out.WriteLine((ConvertTo-Json $answer -Depth 8 -Compress -EnumsAsStrings))
}
