namespace Dsc.PipelineRunner.Hosting;

/// <summary>Decides how the process ends, without ending the script or closing an interactive session.</summary>
internal static class ExitCode
{
    /// <summary>From the best to the worst. Any other code is the script's own, and stands.</summary>
    private static readonly int[] Ranking = [0, 2, 3, 1];

    public static void Set(SessionState session, int code)
    {
        // CI wrappers end in `exit $LASTEXITCODE`.
        session.PSVariable.Set("global:LASTEXITCODE", code);

        // pwsh overwrites the exit code as it ends, so have the last word.
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Raise(code);
    }

    private static void Raise(int code)
    {
        if (Ranking.AsSpan(0, Array.IndexOf(Ranking, code)).Contains(Environment.ExitCode))
        {
            Environment.ExitCode = code;
        }
    }
}
