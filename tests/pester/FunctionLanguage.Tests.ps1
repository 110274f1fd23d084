BeforeAll {
    . "$PSScriptRoot/Common.ps1"
}

Describe 'The function language, in the scope of the module' {
    It '<Code> is <Expected>' -ForEach @(
        @{ Code = { equals 1 '1' }; Expected = $true }
        @{ Code = { equals 'a' 'A' }; Expected = $false }
        @{ Code = { not (empty ' ') }; Expected = $true }
        @{ Code = { concat 'web' @(0, 1) }; Expected = 'web01' }
        @{ Code = { coalesce $null 'spare' }; Expected = 'spare' }
        @{ Code = { toUpper 'shop' }; Expected = 'SHOP' }
        @{ Code = { startsWith 'Web01' 'web' -CaseSensitive }; Expected = $false }
        @{ Code = { contains @{ Port = 80 } 'port' }; Expected = $true }
        @{ Code = { div 9 4 }; Expected = 2L }
        @{ Code = { div (float 9) 4 }; Expected = 2.25 }
        @{ Code = { max 3 '12' 7 }; Expected = 12L }
    ) {
        $actual = InModuleScope Dsc.PipelineRunner $Code

        $actual | Should -BeExactly $Expected
        $actual | Should -BeOfType $Expected.GetType()
    }

    It 'throws for a division by zero' {
        InModuleScope Dsc.PipelineRunner {
            { div 1 0 } | Should -Throw '`[div`] Division by zero*'
        }
    }

    It 'knows no node outside a file' {
        InModuleScope Dsc.PipelineRunner { nodeName | Should -BeNullOrEmpty }
    }

    It 'stays out of the scope of the caller' {
        Get-Command coalesce -CommandType Function -ErrorAction Ignore | Should -BeNullOrEmpty
    }
}
