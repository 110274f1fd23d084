# What Wine cannot show. It makes an account and a scheduled task, so its machine must be one that is thrown away.
[Diagnostics.CodeAnalysis.SuppressMessageAttribute('PSAvoidUsingConvertToSecureStringWithPlainText', '', Justification = 'The password is made for this run.')]
param()

BeforeAll {
    if ($env:RUNNER_ENVIRONMENT -ne 'github-hosted') { throw "These tests run only on GitHub's own machines." }
    Import-Module Dsc.PipelineRunner

    $env:TEST_USER, $env:TEST_PASSWORD = 'dsctest', "Aa1!$(New-Guid)"
    $null = New-LocalUser $env:TEST_USER -Password (ConvertTo-SecureString $env:TEST_PASSWORD -AsPlainText)
    $script:folder = (New-Item C:\dsctest -ItemType Directory).FullName
    icacls $folder /grant 'Everyone:(OI)(CI)M'

    $module = New-Item "$folder\Modules\Who" -ItemType Directory
    New-ModuleManifest "$module\Who.psd1" -RootModule Who.psm1 -DscResourcesToExport Who
    Set-Content "$module\Who.psm1" {
        [DscResource()]
        class Who {
            [DscProperty(Key)] [string] $Path
            [Who] Get() { return $this }
            [bool] Test() { return Test-Path $this.Path }
            [void] Set() { Set-Content $this.Path "$([Environment]::UserName) $($global:PSVersionTable.PSEdition)" }
        }
    }
    $env:PSModulePath += ";$folder\Modules"

    function Invoke-Resource([hashtable] $Resource, [hashtable] $Target, [string] $Engine = 'Direct') {
        ConvertTo-Json @{ defaultTarget = $Target; resources = @(@{ name = 'a' } + $Resource) } -Depth 9 | Set-Content $TestDrive\node.json
        (Start-DscRunner $TestDrive\node.json -Mode Set -Engine $Engine -RunnerSettings @{ ShipModules = $true } -ErrorAction Continue).Results
    }

    $script:runAs = @{ propertyName = 'PsDscRunAsCredential'; UserNameVariable = 'TEST_USER'; PasswordVariable = 'TEST_PASSWORD' }
    $script:winRm = @{ action = 'WinRM'; computerName = 'localhost'; port = 5985; authentication = 'Negotiate' }
}

Describe 'On <Name>' -ForEach @(
    @{ Name = 'the runner'; Edition = 'Core'; Target = @{ action = 'Local' } }
    @{ Name = 'Windows PowerShell'; Edition = 'Desktop'; Target = @{ action = 'Process'; powershellPath = 'powershell.exe' } }
    @{ Name = 'WinRM'; Edition = 'Desktop'; Target = @{ action = 'WinRM'; computerName = 'localhost' } }
) {
    It 'runs a class as another account' {
        $path = "$folder\$(New-Guid)"
        $record = Invoke-Resource @{ type = 'Who/Who'; properties = @{ Path = $path }; resourceCredential = $runAs } $Target
        $record.Outcome | Should -Be Changed -Because $record.ErrorMessage
        Get-Content $path | Should -Be "dsctest $Edition"
    }

    It 'runs File as another account' {
        $path = "$folder\$(New-Guid)"
        $null = Invoke-Resource @{ type = 'PSDscResources/File'; properties = @{ DestinationPath = $path }; resourceCredential = $runAs } $Target
        (Get-Acl $path).Owner | Should -BeLike '*\dsctest'
    }

    It 'runs nothing with a wrong password' {
        $properties = @{ Path = "$folder\$(New-Guid)"; PsDscRunAsCredential = @{ UserName = 'dsctest'; Password = 'wrong' } }
        (Invoke-Resource @{ type = 'Who/Who'; properties = $properties } $Target).ErrorMessage | Should -Match 'The logon failed'
        $properties.Path | Should -Not -Exist
    }

    It "sets Windows' own <_>" -ForEach 'Environment', 'Registry' {
        $name = "dsctest$(Get-Random)"
        $properties = $_ -eq 'Registry' ? @{ Key = "HKLM:\SOFTWARE\$name"; ValueName = 'a'; ValueData = 1 } : @{ Name = $name; Value = 'a' }
        $resource = @{ type = "PSDesiredStateConfiguration/$_"; properties = $properties }
        $records = (Invoke-Resource $resource $Target), (Invoke-Resource $resource $Target)
        "$($records.Outcome)" | Should -Be 'Changed Unchanged' -Because "$($records.ErrorMessage)"
    }
}

Describe 'WinRM' {
    It 'converts values for DscV2' {
        $properties = @{ DestinationPath = "$folder\$(New-Guid)"; Contents = 7; Force = 'true' }
        $record = Invoke-Resource @{ type = 'PSDesiredStateConfiguration/File'; properties = $properties } $winRm DscV2
        $record.Outcome | Should -Be Changed -Because $record.ErrorMessage
    }

    It 'ships more than one command may take' {
        [IO.File]::WriteAllBytes("$folder\Modules\Who\large.bin", [Security.Cryptography.RandomNumberGenerator]::GetBytes(60MB))
        $record = Invoke-Resource @{ type = 'Who/Who'; properties = @{ Path = "$folder\$(New-Guid)" } } $winRm
        $record.Outcome | Should -Be Changed -Because $record.ErrorMessage
    }
}

Describe 'A schedule' {
    It 'runs by itself as the system, and keeps its folder from other accounts' {
        $estate = "$env:ProgramFiles\dsctest"
        $null = New-Item "$estate\Projects\Live\web01.yml" -Force -Value "resources: [{ name: a, type: Builtin/File, properties: { Path: '$folder\scheduled' } }]"
        Set-Content "$estate\Datum.yml" @'
ResolutionPrecedence: ['Projects\$($Node.ProjectPresence)\$($Node.Project)']
PipelineRunnerSettings: { ConfigurationVersion: '0.1', PipelineRunnerVersion: '1.0' }
'@
        $schedule = Register-DscRunnerSchedule $estate -Node web01 -Mode Set -IntervalMinutes 1 -RandomDelayMinutes 0
        for ($seconds = 0; -not $schedule.LastStatus -and $seconds -lt 300; $seconds++) {
            Start-Sleep 1
            $schedule = Get-DscRunnerSchedule
        }
        $schedule.LastStatus | Should -Be Completed -Because $schedule.LastError
        "$folder\scheduled" | Should -Exist
        "$((Get-Acl $schedule.LastReportPath).Access.IdentityReference)" | Should -Not -Match 'Users|Everyone'

        $null = Disable-ScheduledTask dsc-pipelinerunner-default
        (Get-DscRunnerSchedule).State | Should -Be Stopped
        Unregister-DscRunnerSchedule
        Get-ScheduledTask dsc-pipelinerunner-* | Should -BeNullOrEmpty
    }
}
