# Closes one session that a Target action opened.
param([psobject] $PSSession, [psobject] $CimSession)

if ($PSSession) {
    Remove-PSSession -Session $PSSession -ErrorAction Stop
}
else {
    Remove-CimSession -CimSession $CimSession -ErrorAction Stop
}
