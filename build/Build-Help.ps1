<#
.SYNOPSIS
Writes the module's MAML help: the words from docs/commands, the syntax from the cmdlets themselves.

.PARAMETER Destination
The built module's folder.
#>
[CmdletBinding()]
param(
    [Parameter(Mandatory)]
    [string] $Destination
)

$ErrorActionPreference = 'Stop'

$namespaces = @{
    command = 'http://schemas.microsoft.com/maml/dev/command/2004/10'
    dev     = 'http://schemas.microsoft.com/maml/dev/2004/10'
    maml    = 'http://schemas.microsoft.com/maml/2004/10'
}

# $Content is text, or a script block that writes the children.
function Write-Element([string] $Name, [object] $Content, [Collections.IDictionary] $Attributes = @{}) {
    $prefix, $localName = $Name -split ':'
    $writer.WriteStartElement($prefix, $localName, $namespaces[$prefix])
    foreach ($key in $Attributes.Keys) {
        $writer.WriteAttributeString($key, "$($Attributes[$key])".ToLowerInvariant())
    }
    if ($Content -is [scriptblock]) { & $Content } else { $writer.WriteString($Content) }
    $writer.WriteEndElement()
}

function Write-Paragraph([string] $Element, [string[]] $Paragraphs) {
    Write-Element $Element { foreach ($paragraph in $Paragraphs) { Write-Element maml:para $paragraph } }
}

function Write-Parameter([hashtable] $Parameter, [hashtable] $Page) {
    $attributes = [ordered] @{
        required = $Parameter.Required; globbing = $Parameter.Wildcards; pipelineInput = $false; position = $Parameter.Position
    }
    Write-Element command:parameter -Attributes $attributes {
        Write-Element maml:name $Parameter.Name
        Write-Paragraph maml:description $Page.Sections.Parameters.Sections["-$($Parameter.Name)"].Paragraphs
        if ($Parameter.Values) {
            Write-Element command:parameterValueGroup {
                foreach ($value in $Parameter.Values) { Write-Element command:parameterValue $value }
            }
        }
        if ($Parameter.Type -ne 'SwitchParameter') {
            Write-Element command:parameterValue $Parameter.Type -Attributes @{ required = $true }
        }
        Write-Element dev:type { Write-Element maml:name $Parameter.Type }
    }
}

function Write-Syntax([hashtable] $Cmdlet, [hashtable] $Page) {
    foreach ($set in $Cmdlet.Sets) {
        Write-Element command:syntaxItem {
            Write-Element maml:name $Page.Title
            $inOrder = $set.Parameters | Sort-Object -Stable { ($_.Position -as [int]) ?? [int]::MaxValue }
            foreach ($parameter in $inOrder) { Write-Parameter $parameter $Page }
        }
    }
}

function Write-Example([hashtable] $Page) {
    $number = 0
    foreach ($example in $Page.Sections.Examples.Sections.Values) {
        $number++
        Write-Element command:example {
            Write-Element maml:title "Example ${number}: $($example.Title)"
            Write-Element dev:code $example.Code
            # Get-Help puts no space of its own after an example.
            Write-Paragraph dev:remarks ($example.Paragraphs + '')
        }
    }
}

function Write-Command([hashtable] $Cmdlet, [hashtable] $Page) {
    Write-Element command:details {
        $verb, $noun = $Page.Title -split '-'
        Write-Element command:name $Page.Title
        Write-Element command:verb $verb
        Write-Element command:noun $noun
        Write-Paragraph maml:description $Page.Paragraphs
    }
    Write-Paragraph maml:description $Page.Sections.Description.Paragraphs
    Write-Element command:syntax { Write-Syntax $Cmdlet $Page }
    Write-Element command:parameters {
        foreach ($parameter in $Cmdlet.Sets.Parameters | Sort-Object Name -Unique) { Write-Parameter $parameter $Page }
    }
    Write-Element command:returnValues {
        Write-Element command:returnValue {
            Write-Element dev:type { Write-Element maml:name ($Cmdlet.OutputTypes -join ', ') }
            Write-Paragraph maml:description $Page.Sections.Outputs.Paragraphs
        }
    }
    Write-Element command:examples { Write-Example $Page }
    Write-Element command:relatedLinks {
        foreach ($link in $Page.Sections['See also'].Items) {
            Write-Element maml:navigationLink { Write-Element maml:linkText $link }
        }
    }
}

$module = Convert-Path -LiteralPath $Destination
$assembly = 'Dsc.PipelineRunner.Shim.dll'
$job = Start-Job -LiteralPath "$PSScriptRoot/Get-CmdletMetadata.ps1" -ArgumentList (Join-Path $module $assembly)

# The parser's types are loaded by its first use.
$null = ConvertFrom-Markdown -InputObject ' '
$pages = Get-ChildItem -LiteralPath "$PSScriptRoot/../docs/commands" -Filter *-*.md |
    ForEach-Object { & "$PSScriptRoot/Read-HelpPage.ps1" -Path $_.FullName }
$cmdlets = Receive-Job $job -Wait -AutoRemoveJob | ConvertFrom-Json -AsHashtable

$folder = [IO.Directory]::CreateDirectory((Join-Path $module en-US))
$writer = [Xml.XmlWriter]::Create((Join-Path $folder "$assembly-Help.xml"), [Xml.XmlWriterSettings] @{ Indent = $true })
try {
    $writer.WriteStartElement('helpItems', 'http://msh')
    $writer.WriteAttributeString('schema', 'maml')
    foreach ($prefix in $namespaces.Keys | Sort-Object) {
        $writer.WriteAttributeString('xmlns', $prefix, $null, $namespaces[$prefix])
    }
    foreach ($page in $pages) {
        if ($cmdlets.ContainsKey($page.Title)) {
            Write-Element command:command { Write-Command $cmdlets[$page.Title] $page }
        }
        else {
            Write-Warning "docs/commands has a page for $($page.Title), which is not a cmdlet."
        }
    }
}
finally {
    $writer.Dispose()
}
