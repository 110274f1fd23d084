@{
    variables = @{
        Log = @{ Level = 'warn'; Sinks = @{ File = $true } }
        Tools = 'curl', '--wget', 'jq'
    }
    resources = @(
        @{ name = 'Site'; type = 'Web/Site'; dependsOn = 'Os/User/Web', 'Os/Folder/Root'; properties = @{ Limits = @{ Body = 1; Header = 8KB } } }
        @{ name = 'Root'; type = 'Os/Folder'; properties = @{ Mode = '0755' } }
    )
}
