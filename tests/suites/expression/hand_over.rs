//! What only real PowerShell can show: the hand-over, and the allow-list on its syntax tree.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

use crate::runs::{Fate, expanding, run};

fn run_all(
    variables: &Json,
    resources: impl IntoIterator<Item = Json>,
    preamble: &str,
    settings: &str,
) -> Vec<Fate> {
    let resources: Json = resources.into_iter().collect();
    let count = resources.as_array().unwrap().len();
    let file = json!({ "variables": variables, "resources": resources });
    let fates = run(&Sandbox::new(), file, preamble, settings);
    assert_eq!(fates.len(), count);
    fates
}

fn assert_expansions(variables: &Json, preamble: &str, table: &[(&str, &str)]) {
    let fates =
        run_all(variables, table.iter().map(|(template, _)| expanding(template)), preamble, "");
    for ((template, expected), fate) in table.iter().zip(fates) {
        assert_eq!(fate.value, *expected, "{template}: {fate:?}");
    }
}

/// Each text, as `resource` places it, must fail with a message that holds the given words.
fn assert_failures(resource: fn(&str) -> Json, settings: &str, table: &[(&str, &str)]) {
    let fates = run_all(&json!({}), table.iter().map(|(text, _)| resource(text)), "", settings);
    for ((text, expected), fate) in table.iter().zip(fates) {
        assert!(fate.status == "FAIL" && fate.message.contains(expected), "{text:.80}: {fate:?}");
    }
}

#[test]
fn handed_over_text_stays_as_written() {
    let variables =
        json!({ "Name": "n", "Code": "c", "Text": "t", "call": "l", "Tags": ["a", "b"] });
    assert_expansions(
        &variables,
        "",
        &[
            ("$([int] 1) “smart” „low“ `\"escaped\"", "1 “smart” „low“ \"escaped\""),
            ("\n\"@\n$([int] 1)\r\n  \"@ '@\r", "\n\"@\n1\r\n  \"@ '@\r"),
            ("$([string] \"$Name$Code$Text$call$script:Name\")", "nctln"),
            (
                "$((reference r0).Port)$([int] (reference r0).Port) $((reference r0).Names[1])",
                "54325432 b",
            ),
            ("$((variables Tags | ForEach-Object { toUpper $_ }) -join '+')", "A+B"),
            (
                "$(equals -Right 1 -Left '1') $(add -Left 1 -Right 2) $(add 1 2 3 -Verbose)",
                "True 3 6",
            ),
            (
                "$(add ([byte] 1) ([single] 0.5)) $((float ([uint16] 2)).GetType().Name)",
                "1.5 Double",
            ),
            ("$(contains ([version] '1.2', [version] '3.4') ([version] '3.4'))", "True"),
            ("$($Name = 'local'; $Name)", "local"),
            ("$Name", "n"),
            ("$($script:Name = 'changed')", ""),
            ("$Name $script:Name", "changed changed"),
            ("$($script:OFS = '/')", ""),
            ("$Tags", "a/b"),
        ],
    );
}

#[test]
fn the_callers_culture_and_strict_mode_change_nothing() {
    for culture in ["tr-TR", "de-DE"] {
        assert_expansions(
            &json!({ "Role": "API" }),
            &format!("[cultureinfo]::CurrentCulture = '{culture}'; Set-StrictMode -Version Latest"),
            &[
                ("$($Role.ToLower()) $(toUpper 'i') $(7 / 2) $(float '1.5')", "api I 3.5 1.5"),
                (
                    "$(([string] $Role).ToLower()) $('{0:N1}' -f 1.5) $(1.5, 2.5 -join ' ')",
                    "api 1.5 1.5 2.5",
                ),
                ("$([string] $Role.Member)|$($Role -match 'api')", "|True"),
            ],
        );
    }
}

#[test]
fn an_error_in_an_expression_fails_its_resource() {
    assert_failures(
        expanding,
        "",
        &[
            ("a$(1 / 0)b", "divide by zero"),
            ("a$(Get-Item ./missing)b", "missing"),
            ("a$(Write-Error 'written')b", "written"),
            ("a$(varaibles 'x')b", "varaibles"),
            ("a$($null.Trim())b", "null-valued"),
            ("a$(equals('a', 'b'))b", "Left"),
            ("a$(not 'text')b", "Statement"),
            ("a$([int] (div 1 0))b", "[div] Division by zero: cannot divide [1] by [0]."),
            ("a$(return)b", "returned before"),
            ("a$(break)b", "break"),
            ("$(nodeName())", "The text cannot be expanded: An expression was expected after '('."),
            ("$(using 'A/B/c')", "The text cannot be expanded"),
            ("$(1", "The text cannot be expanded"),
            ("$drive: x", "Variable reference is not valid"),
            ("a`", "A backtick at the end"),
            ("$($a = [Collections.ArrayList] @(); $a.Add($a); concat $a)", "contains itself"),
        ],
    );
}

#[test]
fn conditions_are_checked_before_they_run() {
    assert_failures(
        |condition| json!({ "preCondition": condition }),
        "",
        &[
            (
                "$a -eq",
                "[Dsc.PipelineRunner] Invalid 'condition' expression [$a -eq]: You must provide",
            ),
            ("$a = 1", "because it contains a variable assignment [$a = 1]."),
            ("$false -and (Get-Date)", "a command invocation [Get-Date]."),
            ("\"$(Get-Date)\"", "a command invocation [Get-Date]."),
            ("{ Get-Date }", "a command invocation [Get-Date]."),
            ("& $name", "a command invocation [& $name]."),
            (
                "[int] result()",
                "Rejected condition [[int] result()] because it contains a command invocation [result].",
            ),
            ("[IO.File]::Exists('x')", "a method call [[IO.File]::Exists('x')]."),
            ("[string]::IsNullOrEmpty([int] 1)", "a method call"),
            ("$a.result()", "a method call [$a.result()]."),
            ("1 > out.txt", "a file redirection [> out.txt]."),
            ("$a++", "a variable assignment [$a++]."),
            ("--$a", "a variable assignment [--$a]."),
            ("foreach ($env:A in 1) { }", "a variable assignment [$env:A]."),
            ("exit 3", "a jump [exit 3]."),
            ("if (1) { break }", "a jump [break]."),
            ("continue", "a jump [continue]."),
            ("function equals { }", "a declaration"),
            ("using namespace System", "a declaration"),
            ("1 &", "a background job"),
        ],
    );
}

#[test]
fn restricted_properties_keep_to_the_allow_list() {
    let setting = "RestrictPropertyExpressions = $true";
    let refusal = "[Expand-SafeString] Refusing to expand a property value that runs code. \
        [Dsc.PipelineRunner] A 'condition' must be a side-effect-free predicate. \
        Rejected condition [$(Get-Date)] because it contains a command invocation [Get-Date].";
    assert_failures(
        expanding,
        setting,
        &[
            ("password $(1) $(Get-Date)", refusal),
            ("“$([IO.Path]::GetTempPath())”", "a method call"),
            ("$(if (", "that does not parse as a single expandable string."),
        ],
    );
    let allowed = expanding("$(if ([string]::IsNullOrEmpty([string] $env:UNSET)) { [int] '07' })");
    assert_eq!(run_all(&json!({}), [allowed], "", setting)[0].value, "7");
}

#[test]
fn a_handed_over_condition_stops_the_file_only_if_it_gets_that_far() {
    let conditions = [
        "[bool] result().InDesiredState -or stopProcessing()",
        "stopProcessing() -and 'é' -eq 'É'",
        "1",
    ];
    let resources =
        conditions.map(|condition| json!({ "postCondition": format!("({condition})") }));
    let statuses: Vec<_> =
        run_all(&json!({}), resources, "", "").into_iter().map(|fate| fate.status).collect();
    assert_eq!(statuses, ["OK", "OK", "SKIP"]);
}

#[test]
#[ignore = "slow: PowerShell compiles each of them"]
fn powershell_survives_the_largest_expressions() {
    let repeated =
        |start: &str, link: &str, count: usize| format!("$({start}{})", link.repeat(count));
    let resources = [
        repeated("[int] 1", "+1", 9990),
        repeated("[int] $Mode", ".b", 9990),
        repeated("", "!", 9990).replace(')', "1)"),
        repeated("[int] 1", "+1", 100_000),
        format!("{}1{}", "$(".repeat(100_000), ")".repeat(100_000)),
    ];
    let fates = run_all(&json!({}), resources.map(|template| expanding(&template)), "", "");
    assert_eq!(fates[0].value, "9991");
    assert!(fates[3].message.contains("more than 10000 operators"), "{:?}", fates[3]);
    assert!(fates[4].message.contains("more than 64 deep"), "{:?}", fates[4]);
}

#[test]
fn the_functions_work_outside_a_file() {
    let answers = Sandbox::new().json(
        "& (Get-Module Dsc.PipelineRunner) {
            (concat 'a' (1, $null, (2, 3))), (nodeName), (variables 'x'), (result), (max 1 '2.5'), (not)
            try { parameters 'x' } catch { $_.Exception.Message }
        }",
    );
    let error = "[parameters] Parameter 'x' not found in the parameters hashtable.";
    assert_eq!(answers, json!(["a123", null, null, null, 2.5, true, error]));
}
