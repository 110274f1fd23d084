# Opens a MOF document's password with a certificate from this machine's stores.
param([Parameter(Mandatory)] [string] $Message)

[Net.NetworkCredential]::new('', (Unprotect-CmsMessage -Content $Message -ErrorAction Stop)).SecurePassword
