<#
.SYNOPSIS
    An HTTPS server on loopback, with a certificate of its own, that answers as the path says.
.DESCRIPTION
    Writes its certificate to server.pem, prints its port, and adds each request to requests.jsonl.
#>
using namespace System.Security.Cryptography
using namespace System.Security.Cryptography.X509Certificates

$ErrorActionPreference = 'Stop'

$names = [SubjectAlternativeNameBuilder]::new()
$names.AddIpAddress([ipaddress]::Loopback)
$signing = [CertificateRequest]::new('CN=Report test', [ECDsa]::Create([ECCurve+NamedCurves]::nistP256), 'SHA256')
$signing.CertificateExtensions.Add($names.Build())
$certificate = $signing.CreateSelfSigned((Get-Date).AddHours(-1), (Get-Date).AddHours(1))
Set-Content server.pem $certificate.ExportCertificatePem()

$listener = [Net.Sockets.TcpListener]::new([ipaddress]::Loopback, 0)
$listener.Start()
$listener.LocalEndpoint.Port

$wasBusy = $false
while ($true) {
    $stream = [Net.Security.SslStream]::new($listener.AcceptTcpClient().GetStream())
    try {
        $stream.AuthenticateAsServer($certificate)

        # Latin-1 makes one character of each byte, so Content-Length counts characters.
        $reader = [IO.StreamReader]::new($stream, [Text.Encoding]::Latin1)
        $head = @(while ($line = $reader.ReadLine()) { $line })
        if (-not $head) { continue }
        $body = [char[]]::new([int] ($head -match '^Content-Length:' -replace '\D')[0])
        $null = $reader.ReadBlock($body, 0, $body.Length)
        $text = [Text.Encoding]::UTF8.GetString([Text.Encoding]::Latin1.GetBytes($body))
        ConvertTo-Json @{ head = $head; body = $text } -Compress | Add-Content requests.jsonl

        $status = switch -Wildcard ($head[0]) {
            'POST /ok*' { 200 }
            'POST /busy*' { $wasBusy ? 200 : 503; $wasBusy = $true }
            'POST /moved*' { 307 }
            'POST /denied*' { 403 }
            'POST /silent*' { $null = $reader.ReadToEnd(); 500 }
        }
        $stream.Write([Text.Encoding]::ASCII.GetBytes("HTTP/1.1 $status Test`r`nLocation: /ok`r`nConnection: close`r`n`r`nthe-answer"))
    }
    catch [IO.IOException], [Security.Authentication.AuthenticationException] {
        Write-Verbose "The client hung up: $_"
    }
    finally {
        $stream.Dispose()
    }
}
