<#
.SYNOPSIS
    Makes one POST for the Webhook reporter.
.OUTPUTS
    The HTTP status, or the type name of the exception when there was no answer.
.NOTES
    Invoke-WebRequest would leave the request, token included, in $Error when it fails.
#>
using namespace System.Net.Http

[CmdletBinding()]
[OutputType([int], [string])]
param(
    [Parameter(Mandatory)] [securestring] $Uri,
    [Parameter(Mandatory)] [string] $Body,
    [Parameter(Mandatory)] [string] $HeaderName,
    [securestring] $HeaderValue,
    [Parameter(Mandatory)] [int] $TimeoutSeconds
)

$ErrorActionPreference = 'Stop'

$request = [HttpRequestMessage]::new([HttpMethod]::Post, [Net.NetworkCredential]::new('', $Uri).Password)
$request.Content = [StringContent]::new($Body, [Text.Encoding]::UTF8, 'application/json')
$request.Headers.Add('User-Agent', 'Dsc.PipelineRunner')
if ($HeaderValue -and -not $request.Headers.TryAddWithoutValidation($HeaderName, [Net.NetworkCredential]::new('', $HeaderValue).Password)) {
    throw "The header '$HeaderName' cannot carry a token."
}

$client = [HttpClient]::new([SocketsHttpHandler] @{ AllowAutoRedirect = $false })
try {
    $client.Timeout = [timespan]::FromSeconds($TimeoutSeconds)
    $sending = $client.SendAsync($request, [HttpCompletionOption]::ResponseHeadersRead)

    # Short waits, because Ctrl+C takes effect only between statements.
    while (-not $sending.AsyncWaitHandle.WaitOne(100)) { continue }

    if ($sending.IsCanceled) {
        return 'TaskCanceledException'
    }
    if ($sending.IsFaulted) {
        return $sending.Exception.InnerException.GetType().Name
    }
    [int] $sending.Result.StatusCode
    $sending.Result.Dispose()
}
finally {
    $client.Dispose()
}
