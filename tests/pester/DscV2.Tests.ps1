BeforeAll {
    . "$PSScriptRoot/Common.ps1"
    Import-StandIn Invoke-DscResource {
        [CmdletBinding()] param([string] $Name, [object] $ModuleName, [string] $Method, [hashtable] $Property)
    }
    Import-StandIn Get-DscResource { [CmdletBinding()] param([string[]] $Name, [object] $Module) }
}

AfterAll {
    Remove-Module StandIn.*
}

Describe 'The DscV2 engine, with Invoke-DscResource mocked' {
    BeforeAll {
        $file = Save-Configuration @'
variables: { Folder: shop }
resources:
  - { name: Shop, type: Acme/Site, notify: Acme/Service/Web, properties: { Path: srv/$Folder, Port: 80 } }
  - { name: Web, type: Acme/Service, properties: { Path: $((using 'Acme/Site/Shop').Path) } }
'@
        Mock Get-DscResource -ModuleName Dsc.PipelineRunner {
            [pscustomobject] @{
                Name       = "$Name"
                Properties = @(
                    [pscustomobject] @{ Name = 'Path'; IsMandatory = $true; Values = @() }
                    [pscustomobject] @{ Name = 'Port'; IsMandatory = $false; Values = @() }
                )
            }
        }
        Mock Invoke-DscResource -ModuleName Dsc.PipelineRunner {
            switch ($Method) {
                'Test' { [pscustomobject] @{ InDesiredState = $Name -ne 'Site' } }
                'Set' { [pscustomobject] @{ RebootRequired = $false } }
                'Get' { [pscustomobject] @{ Path = 'from Get' } }
            }
        }
    }

    It 'reports drift in Test mode, and sets nothing' {
        (Start-DscRunner $file).Results.Status | Should -Be 'FAIL', 'OK'

        Should -Invoke Invoke-DscResource -ModuleName Dsc.PipelineRunner -Exactly 2 -ParameterFilter { $Method -eq 'Test' }
        Should -Invoke Invoke-DscResource -ModuleName Dsc.PipelineRunner -Exactly 0 -ParameterFilter { $Method -eq 'Set' }
    }

    It 'sets a drifted resource with its expanded, typed properties' {
        (Start-DscRunner $file -Mode Set).PassCount | Should -Be 2

        Should -Invoke Invoke-DscResource -ModuleName Dsc.PipelineRunner -Exactly 1 -ParameterFilter {
            $Method -eq 'Set' -and $Name -eq 'Site' -and "$ModuleName" -eq 'Acme' -and
            $Property.Path -eq 'srv/shop' -and $Property.Port -is [int]
        }
    }

    It 'sets a notified resource, which reads the Get result of its notifier' {
        $null = Start-DscRunner $file -Mode Set

        Should -Invoke Invoke-DscResource -ModuleName Dsc.PipelineRunner -Exactly 1 -ParameterFilter {
            $Method -eq 'Set' -and $Name -eq 'Service' -and $Property.Path -eq 'from Get'
        }
    }

    It 'records what a mock throws' {
        Mock Invoke-DscResource -ModuleName Dsc.PipelineRunner { throw 'The disk is full.' } -ParameterFilter {
            $Method -eq 'Set' -and $Name -eq 'Site'
        }

        $result = Start-DscRunner $file -Mode Set 2>$null

        $result.Status | Should -Be 'Completed'
        $result.FailedResources.ErrorMessage | Should -Be 'The disk is full.'
    }

    It 'refuses a property that Get-DscResource does not list, before any call' {
        $wrong = Join-Path $TestDrive wrong.yml
        Set-Content $wrong 'resources: [{ name: Shop, type: Acme/Site, properties: { Path: srv, Prot: 80 } }]'

        { Start-DscRunner $wrong -Mode Set } | Should -Throw -ErrorId IncorrectProperties

        Should -Invoke Get-DscResource -ModuleName Dsc.PipelineRunner -Exactly 1
        Should -Invoke Invoke-DscResource -ModuleName Dsc.PipelineRunner -Exactly 0
    }
}
