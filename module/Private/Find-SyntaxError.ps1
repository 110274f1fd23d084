# Describes the first mistake in these files that would keep them from loading anywhere. None of them runs.
param([string[]] $Path)

# The parser reports on each module that a using statement names, straight to the console.
$VerbosePreference = $WarningPreference = 'SilentlyContinue'
# These say only that something is not loaded here, or not yet. A class without its base seems to lack members.
$notLoaded = 'TypeNotFound$|^ModuleNotFoundDuringParse$|^ErrorLoadingAssembly$|^RequiresModuleInvalid$'

foreach ($file in $Path | Sort-Object) {
    $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseFile($file, [ref] $null, [ref] $errors)
    $ignored = $errors.Where({ $_.ErrorId -match $notLoaded }) ? "$notLoaded|^DscResource" : $notLoaded
    foreach ($mistake in $errors.Where({ $_.ErrorId -notmatch $ignored })) {
        return "${file}:$($mistake.Extent.StartLineNumber): $($mistake.Message.TrimEnd('.'))"
    }
}
