//! What PowerShell is given, and what is made of its answers.

use pipeline_expression::{ConditionKind, Evaluator, Name, Source, Verdict};
use pipeline_model::host::FakeHost;
use pipeline_model::{Host, Value, map};

use crate::start_file;

/// A host whose parser finds `rows`: a kind, a text and a name each.
fn reading(rows: &'static [[&str; 3]]) -> FakeHost {
    let values =
        |row: &[&str; 3]| row.map(Value::from).into_iter().chain([const { Value::Null }; 3]);
    FakeHost::answering(move |_, _| Ok(rows.iter().flat_map(values).collect()))
}

#[test]
fn nothing_takes_effect_before_a_hand_over() {
    let host = FakeHost::answering(|_, _| Ok(vec![false.into()]));
    let file = start_file(&host);
    let condition = "stopProcessing() -and 'é' -eq 'É'";
    let verdict = Evaluator::new().condition(&host, condition, ConditionKind::Post, None).unwrap();
    assert_eq!((verdict, file.stops.get()), (Verdict::False, 0));
}

#[test]
fn only_the_locals_that_the_code_mentions_cross() {
    let host = FakeHost::answering(|_, invocation| Ok(vec![invocation.positional[1].clone()]));
    let locals = map! { "Node" => 1, "Datum" => 2 };
    let evaluator = Evaluator::new();
    assert!(evaluator.run_natively(&host, "1..$node", &locals).is_none());
    let crossed = evaluator.run(&host, "1..$node", &locals).unwrap();
    assert_eq!(
        ["Node", "Datum"].map(|it| crossed.as_map().unwrap().contains_key(it)),
        [true, false]
    );
}

#[test]
fn variables_are_read_anew_each_time() {
    let (host, evaluator) = (FakeHost::new(), Evaluator::new());
    for value in ["before", "after"] {
        host.set_variable("Stage", Some(&value.into())).unwrap();
        assert_eq!(&*evaluator.expand(&host, &"$Stage".into(), &map! {}).unwrap(), value);
    }
}

#[test]
fn a_scripts_own_variables_are_not_its_inputs() {
    let host = reading(&[
        ["read", "$own", "own"],
        ["write", "$Own", "Own"],
        ["write", "$script:Shared", "script:Shared"],
        ["read", "$_", "_"],
        ["read", "$Tier", "Tier"],
    ]);
    let usage = Evaluator::new().check_script(&host, "& { }").unwrap();
    let read: Vec<_> = usage.reads.into_iter().filter_map(|read| read.name).collect();
    assert_eq!(
        [read, usage.assigned],
        ["Tier", "Shared"].map(|name| [Name::new(Source::Session, name)])
    );
}

#[test]
fn a_likely_slip_gets_advice() {
    for (rows, advice) in [
        (&[["command", "false", "false"]], "Write $false."),
        (&[["command", "varaibles 'a'", "varaibles"]], "Did you mean 'variables'?"),
        (&[["variable assignment", "$a = 1", ""]], "To compare two values, write -eq."),
    ] {
        let checked =
            Evaluator::new().check_condition(&reading(rows), rows[0][1], ConditionKind::Pre);
        assert_eq!(checked.unwrap_err().help.as_deref(), Some(advice));
    }
}
