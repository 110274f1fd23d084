@{
    RootModule           = 'Acme.psm1'
    ModuleVersion        = '1.0.0'
    DscResourcesToExport = @('Backend', 'File', 'Restart', 'HttpCheck')
}
