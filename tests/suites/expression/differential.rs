//! Holds our answers for generated expressions to PowerShell's.
//!
//! `EXPRESSION_SEED` picks other expressions, and `EXPRESSION_SCALE` multiplies their number.

use std::fmt::Write;
use std::rc::Rc;

use pipeline_expression::testing::FakeFile;
use pipeline_expression::{ConditionKind, Evaluator, PARAMETERS_TABLE, VARIABLES_TABLE};
use pipeline_model::host::FakeHost;
use pipeline_model::{Host, Map, Value};
use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

use crate::generator::{Case, Form, Generator};
use crate::operands;
use crate::runs::{self, Fate};

const FORMS: [Form; 3] = [Form::Code, Form::Template, Form::Condition];
const HANDED_OVER: &str = "handed over";

fn setting(name: &str) -> usize {
    std::env::var(name).map_or(1, |number| number.parse().unwrap())
}

fn generator() -> Generator {
    Generator::new(setting("EXPRESSION_SEED") as u64)
}

/// The value, its type, or the error's message.
#[test]
fn a_native_answer_is_powershells() {
    let (mut generator, host) = (generator(), host_without_powershell());
    let count = 2000 * setting("EXPRESSION_SCALE");
    let mut answered = Vec::new();
    let mut keep_native = |case: Case| {
        let answer = native_answer(&host, &case)?;
        answered.push((case, answer));
        Some(())
    };
    for form in FORMS {
        let native = (0..count).filter_map(|_| keep_native(generator.case(form))).count();
        assert!(native * 3 > count, "only {native} of {count} cases were native: {form:?}");
        let native = (0..count * 2).filter_map(|_| keep_native(generator.mistyped(form))).count();
        assert!(native * 10 > count, "only {native} mistyped cases were native: {form:?}");
    }
    let (cases, ours): (Vec<_>, Vec<_>) = answered.into_iter().unzip();
    assert_same(&cases, &ours, &ask_powershell(&cases, Vec::new()).0);
}

/// With the real host's handles, and with the hand-over.
#[test]
fn properties_and_conditions_come_out_as_in_powershell() {
    let mut generator = generator();
    let forms = [Form::Template, Form::Condition].into_iter().cycle();
    let cases = forms.take(600 * setting("EXPRESSION_SCALE")).map(|form| generator.case(form));
    let cases: Vec<_> = cases.filter(oracle_can_answer).collect();
    let resources = cases.iter().map(|case| match case.form {
        Form::Template => runs::expanding(&case.text),
        _ => json!({ "preCondition": case.text }),
    });
    let (theirs, fates) = ask_powershell(&cases, resources.collect());
    let coarse = |answer: String| {
        if answer == "Nothing" || answer.starts_with("error:") { "error".into() } else { answer }
    };
    let theirs: Vec<_> = theirs.into_iter().map(coarse).collect();
    // PowerShell makes text of an undefined name or a map, and takes `'false'` for true. We refuse to.
    let is_refused = |fate: &Fate| {
        ["The variable '", "The environment variable '", "The text '", "The list '"]
            .iter()
            .any(|start| fate.message.starts_with(start))
            || [
                "A boolean is compared with",
                "gave several answers",
                "If it is optional",
                "stands in a text",
                "after a list is only text",
                "case matters",
            ]
            .iter()
            .any(|part| fate.message.contains(part))
    };
    assert!(fates.iter().filter(|fate| is_refused(fate)).count() * 4 < fates.len());
    let ours: Vec<_> = (cases.iter().zip(&fates).zip(&theirs))
        .map(
            |((case, fate), theirs)| {
                if is_refused(fate) { theirs.clone() } else { outcome(case, fate) }
            },
        )
        .collect();
    assert_same(&cases, &ours, &theirs);
}

fn outcome(case: &Case, fate: &Fate) -> String {
    match (&*fate.status, case.form) {
        ("FAIL", _) => "error".into(),
        ("SKIP", _) => "False".into(),
        (_, Form::Template) => operands::description(&Value::from(&fate.value)),
        _ => "True".into(),
    }
}

/// `ExpandString` cuts its text short at these quotes; we keep them.
fn oracle_can_answer(case: &Case) -> bool {
    case.form != Form::Template || !(case.text.contains("`\"") || case.text.contains('“'))
}

fn host_without_powershell() -> FakeHost {
    let host = FakeHost::answering(|_, _| Err(FakeHost::thrown(HANDED_OVER)));
    for operand in operands::all().entries() {
        host.set_variable(&operand.key, Some(&operand.value)).unwrap();
        host.set_variable(&format!("script:{}", operand.key), Some(&operand.value)).unwrap();
    }
    for table in [VARIABLES_TABLE, PARAMETERS_TABLE] {
        host.set_variable(table, Some(&operands::declared().into())).unwrap();
    }
    host.set_running_file(Some(Rc::new(FakeFile::declaring(operands::declared()))));
    host.with_environment("ORACLE", "Delphi")
}

fn native_answer(host: &dyn Host, case: &Case) -> Option<String> {
    if case.needs_real_host || !oracle_can_answer(case) {
        return None;
    }
    let (evaluator, locals) = (Evaluator::new(), Map::new());
    let answer = match case.form {
        Form::Code => {
            evaluator.run(host, &case.text, &locals).map(|value| operands::description(&value))
        }
        Form::Template => evaluator
            .expand(host, &case.text.as_str().into(), &locals)
            .map(|text| format!("String:{text}")),
        Form::Condition => evaluator
            .condition(host, &case.text, ConditionKind::Pre, None)
            .map(|verdict| format!("{verdict:?}")),
    };
    match answer {
        Err(error) if error.message == HANDED_OVER || error.code == "InvalidExpression" => None,
        Err(error)
            if matches!(error.code, "UndefinedVariable" | "MisspeltKey" | "SeveralAnswers") =>
        {
            None
        }
        Err(error) if error.code == "EmptyCondition" => Some("Nothing".into()),
        answer => Some(answer.unwrap_or_else(|error| format!("error:{error}"))),
    }
}

/// PowerShell's answers to `cases`, and what becomes of `resources` in the same file.
fn ask_powershell(cases: &[Case], resources: Vec<Json>) -> (Vec<String>, Vec<Fate>) {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("ORACLE", "Delphi");
    let questions =
        cases.iter().map(|case| json!({ "form": format!("{:?}", case.form), "text": case.text }));
    sandbox.write("cases.json", questions.collect::<Json>().to_string());

    let mut script = String::new();
    for operand in operands::all().entries() {
        writeln!(script, "$script:{} = {}", operand.key, operands::literal(&operand.value))
            .unwrap();
    }
    let oracle = json!({ "preExecutionScript": script + include_str!("oracle.ps1") });
    let declared = operands::declared();
    let file = json!({
        "variables": declared,
        "parameters": declared.map_values(|entry| pipeline_model::map! { "defaultValue" => entry.value.clone() }.into()),
        "resources": std::iter::once(oracle).chain(resources).collect::<Json>(),
    });
    // No generated word may start a program, or set off a search for a module.
    let preamble = "$env:PATH = ''; $global:PSModuleAutoLoadingPreference = 'None'
        [cultureinfo]::CurrentCulture = [cultureinfo]::InvariantCulture";
    let imports = "Import-Module Microsoft.PowerShell.Utility, Microsoft.PowerShell.Management";
    let mut fates = runs::run(&sandbox, file, &format!("{imports}\n{preamble}"), "");
    assert_eq!(fates.remove(0).message, "", "the oracle failed");
    (serde_json::from_str(&sandbox.read("answers.json")).unwrap(), fates)
}

fn assert_same(cases: &[Case], ours: &[String], theirs: &[String]) {
    assert_eq!((ours.len(), theirs.len()), (cases.len(), cases.len()));
    let mut differences: Vec<_> = (cases.iter().zip(ours).zip(theirs))
        .filter(|((_, ours), theirs)| ours != theirs)
        .map(|((case, ours), theirs)| {
            format!("{:?} {:?}\n  we: {ours:?}\n  PowerShell: {theirs:?}", case.form, case.text)
        })
        .collect();
    differences.sort_by_key(String::len);
    let shortest = differences[..differences.len().min(30)].join("\n");
    assert!(differences.is_empty(), "{} of {} differ:\n{shortest}", differences.len(), cases.len());
    eprintln!("{} answers agree", cases.len());
}
