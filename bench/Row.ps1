# One row of the benchmark. Its target, if it has one, is a least speed-up or a greatest multiple of the baseline.
function Get-Row {
    param(
        [string] $Work,
        [Nullable[double]] $Figure,
        [string] $Baseline,
        [Nullable[double]] $BaselineFigure,
        [double] $TimesAsFast,
        [double] $AtMost
    )

    $ratio = if ($Figure -and $BaselineFigure) { $TimesAsFast ? $BaselineFigure / $Figure : $Figure / $BaselineFigure }
    $isMet = $TimesAsFast ? $ratio -ge $TimesAsFast : $ratio -le $AtMost
    [pscustomobject] @{
        Work     = $Work
        Ours     = '{0:0.000}' -f $Figure
        Baseline = $Baseline
        Theirs   = '{0:0.000}' -f $BaselineFigure
        Ratio    = '{0:0.00}' -f $ratio
        Target   = $TimesAsFast ? ">= $TimesAsFast" : $AtMost ? "<= $AtMost" : ''
        Met      = if (-not $ratio) { 'not measured' } elseif ($TimesAsFast -or $AtMost) { $isMet ? 'yes' : 'NO' }
    }
}
