using Dsc.PipelineRunner.Hosting;

namespace Dsc.PipelineRunner.Commands;

/// <summary>Refuses a path that is not a directory. Blank counts as not given.</summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class ExistingDirectoryAttribute : ValidateArgumentsAttribute
{
    protected override void Validate(object arguments, EngineIntrinsics engineIntrinsics)
    {
        foreach (string? path in arguments as string?[] ?? [arguments as string])
        {
            if (!string.IsNullOrWhiteSpace(path) && !Directory.Exists(Paths.Resolve(engineIntrinsics.SessionState.Path, path)))
            {
                throw new ValidationMetadataException($"The directory '{path}' does not exist.");
            }
        }
    }
}
