@{
    RootModule           = 'Starter.psm1'
    ModuleVersion        = '1.0.0'
    GUID                 = '6f1d0c52-93b7-4c0e-a4d8-27e5b8a1c9f3'
    Description          = 'A resource of your own, to copy from.'
    DscResourcesToExport = @('JsonValue')
    FunctionsToExport    = @()
}
