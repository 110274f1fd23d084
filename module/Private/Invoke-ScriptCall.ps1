# Runs every piece of PowerShell that Rust asks for; dotnet-shim/Hosting/ScriptRunner.cs steps it.
# Its variables are private, so that the code it runs sees a configuration's variables of the same name.
begin {
    $private:call = [Dsc.PipelineRunner.Hosting.ScriptCall] $args[0]
    $ErrorActionPreference = $call.ErrorPreference
    $InformationPreference = $call.InformationPreference
    $ProgressPreference = 'SilentlyContinue'
    $VerbosePreference = $call.VerbosePreference
    $WarningPreference = $call.WarningPreference
}

process {
    # The loop stops a stray break or continue from reaching the caller's own loop.
    do {
        try {
            if ($call.SkipsPipeline) {
                $call.InvokeWithoutPipeline()
                return
            }
            $private:positional = $call.Positional
            $private:named = $call.Named
            if ($call.RedactStreams) {
                $call.Output = @(& $call.Command @positional @named *>&1 | & { process { $args[0].Relay($_) } } $call)
            }
            else {
                $call.Output = @(& $call.Command @positional @named)
            }
        }
        catch {
            $call.Failure = $_
        }
    } while ($false)
}
