namespace Dsc.PipelineRunner.Hosting;

/// <summary>Makes the process end with 1, without ending the script or closing an interactive session.</summary>
internal static class ExitCode
{
    public static void Fail(SessionState session)
    {
        // CI wrappers end in `exit $LASTEXITCODE`.
        session.PSVariable.Set("global:LASTEXITCODE", 1);
        Environment.ExitCode = 1;

        // pwsh overwrites the exit code as it ends, so have the last word.
        AppDomain.CurrentDomain.ProcessExit -= KeepFailure;
        AppDomain.CurrentDomain.ProcessExit += KeepFailure;
    }

    private static void KeepFailure(object? sender, EventArgs arguments)
    {
        if (Environment.ExitCode == 0)
        {
            Environment.ExitCode = 1;
        }
    }
}
