@{
    RootModule           = 'Bench.psm1'
    ModuleVersion        = '1.0.0'
    GUID                 = 'c0a3f1de-5b0e-4f43-8d55-2f6f0f6b7a21'
    DscResourcesToExport = @('Item')
}
