# What Invoke-ScriptCall.ps1 is to other code, for an inline block that needs no parameter binder.
# Within try, an error that would end one of the block's statements ends the block.
begin { $ErrorActionPreference = 'Stop' }

process {
    try { $args[0].InvokeWithoutPipeline() }
    catch { $args[0].Failure = $_ }
}
