# A part of Invoke-ConfigurationFile.ps1: the module in which a file's code runs, and the commands that it has there.

function Initialize-Scope {
    $File.Scope = [psmoduleinfo]::new($true)
    $functions = @{
        'Dsc\Node'                = { param([object] $KeywordData, [string[]] $Name, [scriptblock] $Value, [string] $SourceMetadata) Enter-Node $Name $Value }
        'Import-DscResource'      = {}
        'Get-DscSplattedResource' = ${function:Get-SplattedResource}
    }
    foreach ($header in $File.Headers.Keys) {
        $functions["Dsc\$header"] = {
            param([object] $KeywordData, [string] $Name, [scriptblock] $Value, [string] $SourceMetadata)
            Register-Configuration $File.Headers[($SourceMetadata -split '::')[-1]] $Name $Value
        }
    }
    foreach ($keyword in $File.Keywords.psbase.Keys) {
        $functions["Dsc\$keyword"] ??= {
            param([object] $KeywordData, [string] $Name, [hashtable] $Value, [string] $SourceMetadata)
            $path, $line, $null, $keyword = $SourceMetadata -split '::'
            Add-Declaration $keyword $Name $Value ($path ? $line : 0)
        }
    }
    $aliases = @{ x = 'Get-DscSplattedResource' }
    $replacements = Get-Replacement
    foreach ($command in $replacements.Keys) {
        # An alias also wins over a function that the file imports later.
        $functions["Instead of $command"] = $replacements[$command]
        $aliases[$command] = "Instead of $command"
    }
    . $File.Scope {
        $ErrorActionPreference = 'Stop'
        $PSNativeCommandUseErrorActionPreference = $false
        $PSDefaultParameterValues = @{}
        $args[0].GetEnumerator().ForEach({ Set-Item -LiteralPath "function:script:$($_.Key)" -Value $_.Value })
        $args[1].GetEnumerator().ForEach({ Set-Alias -Name $_.Key -Value $_.Value -Scope Script -Force })
    } $functions $aliases
}

function Get-Replacement {
    $replacements = @{
        'Read-Host'     = { throw 'Read-Host asks a question, and a pipeline has nobody to answer it. Make the value a parameter.' }
        'Import-Module' = $File.Scope.NewBoundScriptBlock({
                # What these two modules would bring is supplied here.
                if ($MyInvocation.ExpectingInput) { $input | Microsoft.PowerShell.Core\Import-Module @args }
                elseif (-not ($args -match '^(PSDesiredStateConfiguration|DscBuildHelpers)$')) { Microsoft.PowerShell.Core\Import-Module @args }
            })
    }
    foreach ($command in $NeverRun) {
        $replacements[$command] = $replacements["PSDesiredStateConfiguration\$command"] = { $skipped.Add($MyInvocation.InvocationName) }
    }
    if ($ExecutionContext.InvokeCommand.GetCommand('Get-Credential', 'Alias, Function, Cmdlet').CommandType -eq 'Cmdlet') {
        $replacements['Get-Credential'] = { $args.Where({ $_ -is [pscredential] })[0] ?? [pscredential]::new($Unanswered, [Net.NetworkCredential]::new('', $Unanswered).SecurePassword) }
    }
    if ($SteadyFolder) {
        $replacements['Get-Date'] = {
            if ($MyInvocation.ExpectingInput) { return $input | Microsoft.PowerShell.Utility\Get-Date @args }
            $PSDefaultParameterValues = @{ 'Get-Date:Date' = [datetime] '2000-01-01' }
            Microsoft.PowerShell.Utility\Get-Date @args
        }
        $replacements['New-Guid'] = { [guid]::new(++$run.Draws, 0, 0, [byte[]]::new(8)) }
        $replacements['Get-Random'] = { $MyInvocation.ExpectingInput ? ($input | Microsoft.PowerShell.Utility\Get-Random @args) : $args ? (Microsoft.PowerShell.Utility\Get-Random @args) : ++$run.Draws }
        $replacements['git'] = { & (Get-Command git -CommandType Application -TotalCount 1) -C $SteadyFolder @args }
    }
    $replacements
}

function Get-SplattedResource {
    param([Parameter(Mandatory)] [string] $ResourceName, [string] $ExecutionName, [hashtable] $Properties, [switch] $NoInvoke)

    $splat = @{ Add = ${function:Add-Declaration}; Keys = @($Properties.psbase.Keys); Line = $MyInvocation.ScriptLineNumber }
    $declare = {
        param([hashtable] $Parameters)
        $values = @{}
        $Parameters = @{} + $Parameters
        foreach ($key in $splat.Keys) { if ($null -ne $key) { $values[$key] = $Parameters[$key] } }
        & $splat.Add $ResourceName $ExecutionName $values $splat.Line -IsSplatted
    }.GetNewClosure()
    if ($NoInvoke) { $declare } else { & $declare $Properties }
}
