namespace Dsc.PipelineRunner.Hosting;

/// <summary>Gives variables other values for a while. It adds none, as one added to an advanced function's scope cannot be removed.</summary>
internal sealed class Overrides(PSVariable[] variables, object?[] values) : IDisposable
{
    private object?[]? _before;

    public Overrides Apply()
    {
        _before = Array.ConvertAll(variables, variable => variable.Value);
        Assign(values);
        return this;
    }

    /// <summary>Puts the earlier values back, until it is applied again.</summary>
    public void Dispose()
    {
        Assign(_before ?? []);
        _before = null;
    }

    private void Assign(object?[] wanted)
    {
        for (int index = 0; index < wanted.Length; index++)
        {
            if (!Equals(variables[index].Value, wanted[index]))
            {
                variables[index].Value = wanted[index];
            }
        }
    }
}
