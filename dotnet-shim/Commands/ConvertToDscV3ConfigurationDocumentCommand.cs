using System.Collections.Specialized;

namespace Dsc.PipelineRunner.Commands;

[Cmdlet(VerbsData.ConvertTo, "DscV3ConfigurationDocument")]
[OutputType(typeof(OrderedDictionary))]
public sealed class ConvertToDscV3ConfigurationDocumentCommand : RunnerCmdlet
{
    [Parameter(Position = 0, Mandatory = true), AllowEmptyCollection]
    public object[]? Resource { get; set; }

    [Parameter(Position = 1)]
    public string[]? AvailableResourceType { get; set; }

    [Parameter(Position = 2)]
    public string? SchemaUri { get; set; }
}
