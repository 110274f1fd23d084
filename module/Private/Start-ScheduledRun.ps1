# What a schedule's timer or task starts. Schedules that earlier releases have registered name this path too.
param([Parameter(Mandatory)] [string] $Folder)

$PSStyle.OutputRendering = 'PlainText'
$module = Import-Module -Name ([IO.Path]::GetFullPath("$PSScriptRoot/../Dsc.PipelineRunner.psd1")) -PassThru -ErrorAction Stop
& $module { param([string] $Folder) Invoke-RunnerSchedule $Folder -FailOnError } $Folder
