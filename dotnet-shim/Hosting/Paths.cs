namespace Dsc.PipelineRunner.Hosting;

/// <summary>Paths as PowerShell means them: its location is not the process's directory, and it has drives of its own.</summary>
internal static class Paths
{
    public static string Resolve(PathIntrinsics paths, string path)
    {
        string resolved = paths.GetUnresolvedProviderPathFromPSPath(path, out ProviderInfo provider, out _);
        if (provider.Name == "FileSystem")
        {
            return Path.GetFullPath(resolved);
        }

        // The location may be a drive such as Env: or HKLM:.
        return Path.IsPathRooted(path) || !path.Contains(':')
            ? Path.GetFullPath(path, paths.CurrentFileSystemLocation.ProviderPath)
            : throw new ArgumentException($"'{path}' is not a path in the file system.");
    }
}
