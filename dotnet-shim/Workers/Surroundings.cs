using System.Collections;
using System.Globalization;

namespace Dsc.PipelineRunner.Workers;

/// <summary>What a worker takes over from its caller, so that a file sees there what it would see here.</summary>
internal static class Surroundings
{
    private static readonly string[] Variables = ["ErrorActionPreference", "InformationPreference", "VerbosePreference"];

    public static Hashtable Capture(SessionState session) => new()
    {
        ["Environment"] = Environment.GetEnvironmentVariables().Cast<DictionaryEntry>().Select(entry => $"{entry.Key}={entry.Value}").ToArray(),
        ["Location"] = session.Path.CurrentFileSystemLocation.ProviderPath,
        ["Culture"] = CultureInfo.CurrentCulture.Name,
        ["Variables"] = Variables.ToDictionary(name => name, name => $"{session.PSVariable.GetValue(name)}"),
    };

    public static void Apply(Hashtable captured, SessionState session)
    {
        T Read<T>(string key) => LanguagePrimitives.ConvertTo<T>(captured[key]);

        // PowerShell changes PATH and PSModulePath as it starts.
        foreach (string name in Environment.GetEnvironmentVariables().Keys)
        {
            Environment.SetEnvironmentVariable(name, null);
        }

        foreach (string[] pair in Read<string[]>("Environment").Select(line => line.Split('=', 2)).Where(pair => pair[0].Length > 0))
        {
            Environment.SetEnvironmentVariable(pair[0], pair[1]);
        }

        session.Path.SetLocation(WildcardPattern.Escape(Read<string>("Location")));
        CultureInfo.CurrentCulture = CultureInfo.GetCultureInfo(Read<string>("Culture"));
        foreach (DictionaryEntry variable in Read<IDictionary>("Variables"))
        {
            session.PSVariable.Set($"global:{variable.Key}", LanguagePrimitives.ConvertTo<ActionPreference>(variable.Value));
        }
    }
}
