# Does the work of Invoke-ScriptCall.ps1 and Invoke-InlineAction.ps1 for a block that needs no parameter binder.
begin { $args[0].PrepareScope($ExecutionContext.SessionState) }

process {
    # Within try, an error that would end one of the block's statements ends the block.
    try { $args[0].InvokeWithoutPipeline() }
    catch { $args[0].Failure = $_ }
}
