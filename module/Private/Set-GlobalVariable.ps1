# Gives a worker the caller's global variables. One that PowerShell keeps constant is the worker's own already.
param([hashtable] $Variable)

foreach ($name in $Variable.get_Keys()) {
    Set-Variable -Scope Global -Name $name -Value $Variable[$name] -ErrorAction Ignore
}
