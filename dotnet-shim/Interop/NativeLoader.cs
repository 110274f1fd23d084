using System.Runtime.InteropServices;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Finds the Rust library, for which a module folder gets no probing, and checks it at import.</summary>
public sealed class NativeLoader : IModuleAssemblyInitializer
{
    public void OnImport()
    {
        uint version = Native.AbiVersion();
        if (version != Native.ExpectedAbiVersion)
        {
            throw new InvalidOperationException(
                $"Dsc.PipelineRunner's native library has ABI version {version}, not {Native.ExpectedAbiVersion}. Reinstall the module.");
        }
    }

    internal static nint Load()
    {
        string runtimes = Path.Join(Path.GetDirectoryName(typeof(Native).Assembly.Location), "runtimes");
        (string system, string file) =
            OperatingSystem.IsWindows() ? ("win", $"{Native.Library}.dll")
            : OperatingSystem.IsMacOS() ? ("osx", $"lib{Native.Library}.dylib")
            : (RuntimeInformation.RuntimeIdentifier.Contains("musl") ? "linux-musl" : "linux", $"lib{Native.Library}.so");
        string runtime = $"{system}-{RuntimeInformation.ProcessArchitecture}".ToLowerInvariant();
        string path = Path.Join(runtimes, runtime, "native", file);
        if (File.Exists(path))
        {
            return NativeLibrary.Load(path);
        }

        string[] shipped = Directory.Exists(runtimes) ? [.. new DirectoryInfo(runtimes).GetDirectories().Select(folder => folder.Name).Order()] : [];
        throw new DllNotFoundException(
            $"Dsc.PipelineRunner has no native library for {runtime}: '{path}' does not exist. " +
            $"This copy ships: {string.Join(", ", shipped.DefaultIfEmpty("none"))}. Install a package built for {runtime}.");
    }
}
