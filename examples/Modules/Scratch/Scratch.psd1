@{
    RootModule           = 'Scratch.psm1'
    ModuleVersion        = '1.0.0'
    GUID                 = '18962622-0714-4e24-8d99-0401dbbde57d'
    Description          = 'DSC resources that manage files and folders in a scratch directory.'
    PowerShellVersion    = '7.2'
    DscResourcesToExport = @('Folder', 'Service', 'Setting', 'TextFile')
    FunctionsToExport    = @()
}
