# Reads a page of docs/commands into a tree of sections: Title, Paragraphs, Code, Items and Sections.
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Path
)

$ErrorActionPreference = 'Stop'

function ConvertTo-PlainText([Markdig.Syntax.Inlines.Inline] $Inline) {
    switch ($Inline.GetType().Name) {
        { $_ -in 'LiteralInline', 'CodeInline' } { "$($Inline.Content)" }
        'LineBreakInline' { ' ' }
        { $_ -in 'ContainerInline', 'EmphasisInline', 'LinkInline' } {
            -join @(foreach ($child in $Inline) { ConvertTo-PlainText $child })
        }
        default { throw "${Path}: the help cannot show Markdown's $_." }
    }
}

# The latest section at each heading level.
$open = @{}
foreach ($block in (ConvertFrom-Markdown -LiteralPath $Path).Tokens) {
    switch ($block.GetType().Name) {
        'HeadingBlock' {
            $section = @{ Title = ConvertTo-PlainText $block.Inline; Paragraphs = @(); Items = @(); Sections = [ordered] @{} }
            $open[$block.Level] = $section
            if ($block.Level -gt 1) {
                $open[$block.Level - 1].Sections[$section.Title] = $section
            }
        }
        'ParagraphBlock' { $section.Paragraphs += ConvertTo-PlainText $block.Inline }
        'FencedCodeBlock' { $section.Code = $block.Lines.ToString() }
        'ListBlock' { $section.Items += foreach ($item in $block) { ConvertTo-PlainText $item[0].Inline } }
        # The parser adds one for the headings' anchors.
        'LinkReferenceDefinitionGroup' { }
        default { throw "${Path}, line $($block.Line + 1): the help cannot show Markdown's $_." }
    }
}
$open[1]
