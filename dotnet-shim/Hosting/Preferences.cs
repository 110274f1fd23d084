using System.Globalization;

namespace Dsc.PipelineRunner.Hosting;

/// <summary>The caller's preferences decide what is shown, and never what happens.</summary>
internal sealed class Preferences
{
    private readonly PSVariableIntrinsics _variables;
    private readonly Dictionary<string, object> _bound;
    private PSVariable[]? _forScripts;

    public Preferences(PSCmdlet cmdlet)
    {
        _variables = cmdlet.SessionState.PSVariable;
        _bound = cmdlet.MyInvocation.BoundParameters;
        Error = Bound("ErrorAction") ?? Read("ErrorActionPreference");
        Warning = Bound("WarningAction") ?? ShownOrNot("WarningPreference");
        Verbose = Bound("Verbose") ?? ShownOrNot("VerbosePreference");
        Progress = Bound("ProgressAction") ?? Read("ProgressPreference");
        Information = Bound("InformationAction") ?? ActionPreference.Continue;
    }

    public ActionPreference Error { get; }

    public ActionPreference Warning { get; }

    public ActionPreference Verbose { get; }

    public ActionPreference Progress { get; }

    public ActionPreference Information { get; }

    /// <summary>With -Debug, a cmdlet asks before it goes on from a warning or a verbose line.</summary>
    public bool CmdletWouldPrompt => Bound("Debug") == ActionPreference.Continue;

    /// <summary>What an action or a script starts with. Any error ends it.</summary>
    public PSVariable[] OfActions => [.. ForScripts, new("ErrorActionPreference", ActionPreference.Stop)];

    private PSVariable[] ForScripts => _forScripts ??=
    [
        new("ConfirmPreference", ConfirmImpact.High),
        new("DebugPreference", ShownOrNot("global:DebugPreference")),
        new("InformationPreference", Information),
        new("ProgressPreference", ActionPreference.SilentlyContinue),
        new("PSNativeCommandUseErrorActionPreference", false),
        new("VerbosePreference", Verbose),
        new("WarningPreference", Warning),
        new("WhatIfPreference", false),
    ];

    public static bool Interrupts(ActionPreference preference) =>
        preference is not (ActionPreference.Continue or ActionPreference.SilentlyContinue or ActionPreference.Ignore);

    /// <summary>The cmdlet reads its own preferences in the caller's scope.</summary>
    public Overrides OfCmdlet() => Override(
        "", [new("InformationPreference", Information), new("VerbosePreference", Verbose), new("WarningPreference", Warning)]);

    /// <summary>Every module reads its preferences in the global scope. A program's exit code is no business of the caller's.</summary>
    public Overrides OfModules() => Override(
        "global:", [.. ForScripts, new("ErrorActionPreference", ActionPreference.Continue), new("LASTEXITCODE", null)]);

    private Overrides Override(string scope, PSVariable[] settings) => new(
        Array.ConvertAll(settings, setting => Find(scope + setting.Name)), Array.ConvertAll(settings, setting => setting.Value));

    private PSVariable Find(string name)
    {
        if (_variables.Get(name) is null)
        {
            _variables.Set(name, null);
        }

        return _variables.Get(name);
    }

    private ActionPreference ShownOrNot(string variable) => Interrupts(Read(variable)) ? ActionPreference.Continue : Read(variable);

    private ActionPreference Read(string variable) =>
        LanguagePrimitives.TryConvertTo(_variables.GetValue(variable), CultureInfo.InvariantCulture, out ActionPreference set) ? set : default;

    private ActionPreference? Bound(string parameter) => _bound.GetValueOrDefault(parameter) switch
    {
        ActionPreference preference => preference,
        SwitchParameter given => given ? ActionPreference.Continue : ActionPreference.SilentlyContinue,
        _ => null,
    };
}
