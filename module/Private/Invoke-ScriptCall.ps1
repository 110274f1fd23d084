# Runs the PowerShell that Rust asks for; dotnet-shim/Hosting/ScriptRunner.cs steps it.
# Its variables are private, so that the code it runs sees a configuration's variables of the same name.
begin {
    $private:call = [Dsc.PipelineRunner.Hosting.ScriptCall] $args[0]
    $ErrorActionPreference = 'Stop'
}

process {
    # The loop stops a stray break or continue from reaching the caller's own loop.
    do {
        try {
            $private:positional = $call.Positional
            $private:named = $call.Named
            $call.Output = @(
                if ($call.RedactStreams) {
                    & $call.Command @positional @named *>&1 | & { process { $args[0].Relay($_) } } $call
                }
                else {
                    & $call.Command @positional @named
                }
                # In a file, exit ends that file alone, and leaves only these two traces.
                if (-not $? -and $LASTEXITCODE) { throw "The script called exit $LASTEXITCODE." }
            )
        }
        catch {
            $call.Failure = $_
        }
    } while ($false)
}
