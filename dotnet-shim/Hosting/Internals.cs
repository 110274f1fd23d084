using System.Collections;
using System.Management.Automation.Runspaces;
using System.Reflection;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>
/// All that the shim takes from PowerShell's non-public members, for what has no public way. A version that lacks
/// one gets an error that names it.
/// </summary>
internal static class Internals
{
    private const BindingFlags NonPublic = BindingFlags.Instance | BindingFlags.NonPublic;

    /// <summary>Has <paramref name="block"/> run where <paramref name="model"/> does. Pester depends on this property too.</summary>
    /// <exception cref="MissingMemberException">This version lacks the property.</exception>
    public static void BindLike(ScriptBlock block, ScriptBlock model)
    {
        PropertyInfo binding = Property(typeof(ScriptBlock), "SessionStateInternal", "run an inline action in its caller's scope");
        binding.SetValue(block, binding.GetValue(model));
    }

    /// <summary>The transcripts of Start-Transcript, as the very list that the runspace writes to.</summary>
    /// <exception cref="MissingMemberException">This version keeps them elsewhere.</exception>
    public static IList Transcripts(Runspace runspace)
    {
        const string Purpose = "keep secrets out of a transcript";
        PropertyInfo data = Property(runspace.GetType(), "TranscriptionData", Purpose);
        PropertyInfo transcripts = Property(data.PropertyType, "Transcripts", Purpose);
        return transcripts.GetValue(data.GetValue(runspace)) as IList ?? throw Missing(data.PropertyType, transcripts.Name, Purpose);
    }

    /// <summary>What stops the pipeline that <paramref name="runspace"/> is running, from any thread.</summary>
    /// <exception cref="MissingMemberException">This version lacks the method.</exception>
    public static Action PipelineStopper(Runspace runspace)
    {
        const string Name = "GetCurrentlyRunningPipeline";
        MethodInfo running = runspace.GetType().GetMethod(Name, NonPublic) ?? throw Missing(runspace.GetType(), Name, "stop a running script on SIGTERM");
        return () => (running.Invoke(runspace, null) as Pipeline)?.StopAsync();
    }

    private static PropertyInfo Property(Type owner, string name, string purpose) =>
        owner.GetProperty(name, NonPublic) ?? throw Missing(owner, name, purpose);

    private static MissingMemberException Missing(Type owner, string name, string purpose) =>
        new($"This version of PowerShell lacks {owner.FullName}.{name}, without which Dsc.PipelineRunner cannot {purpose}.");
}
