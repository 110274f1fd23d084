using Dsc.PipelineRunner.Interop;

namespace Dsc.PipelineRunner.Commands;

/// <summary>A cmdlet that can change resources or a repository. Rust previews the whole command, so ShouldProcess is never asked.</summary>
public abstract class SettingCmdlet : RunnerCmdlet
{
    private const string WhatIf = "WhatIf";

    private protected override WireMap MarshalParameters()
    {
        WireMap parameters = base.MarshalParameters();
        if (!MyInvocation.BoundParameters.ContainsKey(WhatIf))
        {
            parameters.Add((WhatIf, LanguagePrimitives.IsTrue(GetVariableValue("WhatIfPreference"))));
        }

        return parameters;
    }
}
