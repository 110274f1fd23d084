//! What a variable's name says about where it is read from.

use pipeline_model::redaction::is_sensitive_name;
use pipeline_model::{Text, caseless};

/// Automatic variables whose value depends on the scope that reads them.
const PER_SCOPE: &str = "_ args Error foreach input Matches MyInvocation PSBoundParameters \
    PSCmdlet PSCommandPath PSCulture PSItem PSScriptRoot PSUICulture StackTrace switch this $ ? ^";

/// The variables that decide how commands behave.
const PREFERENCES: &str = "ConfirmPreference DebugPreference ErrorActionPreference \
    InformationPreference ProgressPreference PSModuleAutoLoadingPreference \
    PSNativeCommandUseErrorActionPreference VerbosePreference WarningPreference WhatIfPreference";

/// The other variables that PowerShell or the runner provides.
const PROVIDED: &str = "currentResourceKey EnabledExperimentalFeatures ExecutionContext false \
    HOME Host IsCoreCLR IsLinux IsMacOS IsWindows LASTEXITCODE NestedPromptLevel null OFS \
    OutputEncoding parameters PID PROFILE PSDefaultParameterValues PSEdition PSHOME PSStyle \
    PSVersionTable PWD ShellId true variables";

/// Of all these, the ones that someone may mean to have in a text.
const TEXTUAL: &str = "currentResourceKey false HOME IsCoreCLR IsLinux IsMacOS IsWindows null \
    PROFILE PSCulture PSEdition PSHOME PSUICulture PWD true";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Nearest,
    Script,
    Global,
    Environment,
    /// Another scope, or a drive.
    Other,
}

/// Splits a path such as `env:HOME`.
pub(crate) fn split(path: &str) -> (Scope, &str) {
    let Some((qualifier, name)) = path.split_once(':') else { return (Scope::Nearest, path) };
    let scopes =
        [("script", Scope::Script), ("global", Scope::Global), ("env", Scope::Environment)];
    let found = scopes.into_iter().find(|(spelling, _)| caseless::eq(qualifier, spelling));
    (found.map_or(Scope::Other, |(_, scope)| scope), name)
}

/// The sensitive names that follow `env:` in `source`, or are given to `GetEnvironmentVariable`.
pub fn sensitive_in_environment(source: &str) -> Vec<Text> {
    let lower = source.to_ascii_lowercase();
    let markers = ["env:", "getenvironmentvariable("].into_iter();
    let starts = markers.flat_map(|it| lower.match_indices(it)).map(|(at, it)| at + it.len());
    let names = starts.flat_map(|start| {
        let rest = source[start..].trim_start_matches(['\'', '"', '/', '\\', ' ']);
        // Only braces or quotes let a name have these two, so both readings are tried.
        ["_", "_.-"]
            .map(|also| rest.split(|it: char| !it.is_alphanumeric() && !also.contains(it)).next())
    });
    names.flatten().filter(|name| is_sensitive_name(name)).map(Text::from).collect()
}

/// Whether `name` is one of PowerShell's preference variables.
pub fn is_preference(name: &str) -> bool {
    is_among(name, PREFERENCES)
}

pub(crate) fn differs_per_scope(name: &str) -> bool {
    is_preference(name) || is_among(name, PER_SCOPE)
}

pub(crate) fn is_automatic(name: &str) -> bool {
    differs_per_scope(name) || is_among(name, PROVIDED)
}

/// Whether `name` is PowerShell's, and holds nothing that a configuration could mean. In a text,
/// `$host` and `$args` belong to the program that the text is for. No expression has a script file.
pub(crate) fn is_no_value(name: &str, in_text: bool) -> bool {
    is_among(name, "PSCommandPath PSScriptRoot")
        || (in_text && is_automatic(name) && !is_among(name, TEXTUAL))
}

/// Whether `name` is one of the blank-separated `names`, in any case.
pub(crate) fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}
