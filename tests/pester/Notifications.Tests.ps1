BeforeAll {
    . "$PSScriptRoot/Common.ps1"
}

Describe 'A notification that was not delivered' {
    BeforeAll {
        $stateDirectory = $env:PIPELINERUNNER_STATE_DIRECTORY
        $env:PIPELINERUNNER_STATE_DIRECTORY = $null
        $path = Save-Configuration 'resources:
          - { type: T/File, name: file, properties: {}, notify: T/Service/service }
          - { type: T/Service, name: service, properties: {}, refreshOnly: true }'

        function Get-ServiceOutcome([string] $Mode, [scriptblock] $Engine) {
            (Start-DscRunner $path -Mode $Mode -EngineAction $Engine -ErrorAction Ignore).Results[1].Outcome
        }
    }

    AfterAll {
        $env:PIPELINERUNNER_STATE_DIRECTORY = $stateDirectory
    }

    It 'is drift for the rest of its test' {
        $failing = { if ($args[0].Name -eq 'Service' -and $args[0].Method -eq 'Set') { throw 'no' }; @{ InDesiredState = $false } }

        Get-ServiceOutcome Set $failing | Should -Be 'Error'
        Get-ServiceOutcome Test { @{ InDesiredState = $true } } | Should -Be 'Drifted'
    }

    It 'is not inherited by the next test' {
        Get-ServiceOutcome Test { @{ InDesiredState = $true } } | Should -Be 'Unchanged'
    }
}
