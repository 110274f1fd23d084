# Sends the requests, if there are any, and waits a moment for the next reply or message.
param([Dsc.PipelineRunner.Remoting.SessionPipeline] $Pipeline, [hashtable[]] $Requests)

$Pipeline.Exchange($Requests)
