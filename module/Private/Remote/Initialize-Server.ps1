# Readies a PowerShell that was started for a session: it works where it was started, and the programs
# that resources start inherit nothing of the session.
param([string[]] $StartUpVariables)

foreach ($name in $StartUpVariables) { [Environment]::SetEnvironmentVariable($name, [NullString]::Value) }
$null = $ExecutionContext.SessionState.Path.SetLocation([WildcardPattern]::Escape([Environment]::CurrentDirectory))

# A child would inherit the streams that carry the session, and could eat its requests or keep it from
# closing. The server has copies of them, so the originals can point elsewhere. Add-Type would take a second.
function Import-Function([string] $Library, [string] $Name, [type] $Result, [type[]] $Parameters) {
    $assembly = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly([Reflection.AssemblyName]::new($Name), 'Run')
    $builder = $assembly.DefineDynamicModule($Name).DefineType($Name, 'Public')
    $method = $builder.DefinePInvokeMethod($Name, $Library, 'Public, Static, PinvokeImpl', 'Standard', $Result, $Parameters, 'Winapi', 'Ansi')
    $method.SetImplementationFlags('PreserveSig')
    $builder.CreateType().GetMethod($Name)
}

if ([Environment]::OSVersion.Platform -eq 'Win32NT') {
    $get = Import-Function kernel32 GetStdHandle ([IntPtr]) ([int])
    $set = Import-Function kernel32 SetStdHandle ([int]) ([int], [IntPtr])
    $mark = Import-Function kernel32 SetHandleInformation ([int]) ([IntPtr], [int], [int])
    $open = Import-Function kernel32 CreateFileA ([IntPtr]) ([string], [int], [int], [IntPtr], [int], [int], [IntPtr])
    $readAndWrite, $shared, $existing, $inherited = -0x40000000, 3, 3, 1
    foreach ($stream in -10, -11, -12) {
        $nothing = $open.Invoke($null, @('NUL', $readAndWrite, $shared, [IntPtr]::Zero, $existing, 0, [IntPtr]::Zero))
        $null = $mark.Invoke($null, @($nothing, $inherited, $inherited))
        $null = $mark.Invoke($null, @($get.Invoke($null, @($stream)), $inherited, 0))
        $null = $set.Invoke($null, @($stream, $nothing))
    }
    return
}

$dup2 = Import-Function libc dup2 ([int]) ([int], [int])
$nothing = [IO.FileStream]::new('/dev/null', 'Open', 'ReadWrite', 'ReadWrite')
foreach ($stream in 0, 1, 2) { $null = $dup2.Invoke($null, @([int] $nothing.SafeFileHandle.DangerousGetHandle(), $stream)) }
$nothing.Dispose()
