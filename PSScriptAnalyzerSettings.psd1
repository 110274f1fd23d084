@{
    Severity     = @('Error', 'Warning')
    ExcludeRules = @(
        # It does not see a parameter that only a nested block reads, and actions must declare ones that they ignore.
        'PSReviewUnusedParameter'
        # It does not see a variable that another block or a dot-sourcing script reads.
        'PSUseDeclaredVarsMoreThanAssignments'
        # PowerShell 7 reads UTF-8 without a mark.
        'PSUseBOMForUnicodeEncodedFile'
    )
}
