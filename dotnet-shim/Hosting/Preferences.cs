using System.Globalization;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>The preferences that hold while a command runs: the log shows, and resources draw no progress.</summary>
internal sealed class Preferences : IDisposable
{
    private readonly PSVariableIntrinsics _variables;
    private readonly Dictionary<string, object> _bound;
    private readonly List<Action> _undo = [];

    public Preferences(PSCmdlet cmdlet, bool errorsStopScripts)
    {
        _variables = cmdlet.SessionState.PSVariable;
        _bound = cmdlet.MyInvocation.BoundParameters;
        Error = Read("ErrorAction", "ErrorActionPreference");
        ScriptError = errorsStopScripts ? ActionPreference.Stop : Error;
        Warning = Read("WarningAction", "WarningPreference");
        Verbose = Read("Verbose", "VerbosePreference");
        Progress = Read("ProgressAction", "ProgressPreference");
        Information = Bound("InformationAction") ?? ActionPreference.Continue;
    }

    public ActionPreference Error { get; }

    public ActionPreference ScriptError { get; }

    public ActionPreference Warning { get; }

    public ActionPreference Verbose { get; }

    public ActionPreference Progress { get; }

    public ActionPreference Information { get; }

    /// <summary>Inline actions run in the caller's scope, and the cmdlet reads its own preferences there.</summary>
    public void ApplyToCaller()
    {
        Override("InformationPreference", Information);
        Override("ProgressPreference", ActionPreference.SilentlyContinue);
        Override("VerbosePreference", Verbose);
        Override("WarningPreference", Warning);
    }

    public void Dispose() => _undo.ForEach(undo => undo());

    private void Override(string name, ActionPreference value)
    {
        object? before = _variables.GetValue(name);
        if (!value.Equals(before))
        {
            bool wasLocal = _variables.Get($"local:{name}") is not null;
            _variables.Set(name, value);
            _undo.Add(wasLocal ? () => _variables.Set(name, before) : () => _variables.Remove(name));
        }
    }

    private ActionPreference Read(string parameter, string variable) =>
        Bound(parameter)
        ?? (LanguagePrimitives.TryConvertTo(_variables.GetValue(variable), CultureInfo.InvariantCulture, out ActionPreference set) ? set : default);

    private ActionPreference? Bound(string parameter) => _bound.GetValueOrDefault(parameter) switch
    {
        ActionPreference preference => preference,
        SwitchParameter given => given ? ActionPreference.Continue : ActionPreference.SilentlyContinue,
        _ => null,
    };
}
