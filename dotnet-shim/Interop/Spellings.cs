using System.Runtime.CompilerServices;

namespace Dsc.PipelineRunner.Interop;

/// <summary>Remembers that a number was written as, say, 0644, or a word such as no without quotes, so that Rust gets it back so.</summary>
/// <remarks>It goes by the object, which PowerShell hands on as it is. A result that it computes is a new one.</remarks>
internal static class Spellings
{
    private static readonly ConditionalWeakTable<object, string> Kept = [];

    public static object Keep(string spelling, object value)
    {
        Kept.Add(value, spelling);
        return value;
    }

    public static string? Of(object? value) =>
        value is ValueType or string { Length: <= 3 } && Kept.TryGetValue(value, out string? spelling) ? spelling : null;

    /// <summary>PowerShell itself remembers how a command's argument was written, as in <c>concat 'python' 3.10</c>.</summary>
    public static string? OfArgument(object? value) => value is PSObject { BaseObject: int or long or double } argument
        && LanguagePrimitives.ConvertTo<string>(argument) is var written && written != LanguagePrimitives.ConvertTo<string>(argument.BaseObject)
        ? written
        : null;
}
