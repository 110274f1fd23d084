using System.Collections;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>PowerShell remembers even an error that was caught. The runner writes its own record instead, without secrets.</summary>
internal sealed class ErrorHistory(PSCmdlet cmdlet)
{
    public object? Newest => All is [var newest, ..] ? newest : null;

    private ArrayList All => (ArrayList)cmdlet.GetVariableValue("global:Error");

    /// <summary>Takes out of <c>$Error</c> what came after <paramref name="earlier"/>, except the runner's own records.</summary>
    public void ForgetSince(object? earlier)
    {
        ArrayList errors = All;
        for (int index = 0; index < errors.Count && errors[index] != earlier; index++)
        {
            if (errors[index] is not ErrorRecord { TargetObject: Diagnostic })
            {
                errors.RemoveAt(index--);
            }
        }
    }

    /// <summary>Takes a script's failure out of <c>$Error</c>, and out of -ErrorVariable, where it stands several times.</summary>
    public void Forget(ErrorRecord caught)
    {
        All.Remove(caught);
        string? name = cmdlet.MyInvocation.BoundParameters.GetValueOrDefault("ErrorVariable") as string;
        ArrayList? errors = name is null ? null : cmdlet.GetVariableValue(name.TrimStart('+')) as ArrayList;
        Exception cause = caught.Exception.GetBaseException();
        while (errors is [.., var last] && ((last as ErrorRecord)?.Exception ?? last as Exception)?.GetBaseException() == cause)
        {
            errors.RemoveAt(errors.Count - 1);
        }
    }
}
