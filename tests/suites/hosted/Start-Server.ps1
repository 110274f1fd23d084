# Runs each script that the test sends in a new runspace, and answers with its output as JSON.
param([int] $Port, [string] $Module)

$stream = [Net.Sockets.TcpClient]::new('127.0.0.1', $Port).GetStream()
$reader, $writer = [IO.StreamReader]::new($stream), [IO.StreamWriter]::new($stream)
while ($request = $reader.ReadLine()) {
    $script = "param([string] `$Module) Import-Module `$Module -ErrorAction Stop`n$(ConvertFrom-Json $request)"
    $shell = [powershell]::Create().AddScript($script).AddArgument($Module)
    $output = try { $shell.Invoke() } catch { "threw $_" }
    $writer.WriteLine((ConvertTo-Json -InputObject @($output; $shell.Streams.Error.ForEach({ "error $_" })) -Depth 9 -Compress))
    $writer.Flush()
    $shell.Dispose()
}
