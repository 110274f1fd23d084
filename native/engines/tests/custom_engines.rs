//! What is made of an engine's output.

use pipeline_engines::{Call, Context, Engine, Engines, Method, MethodResult};
use pipeline_model::actions::Catalog;
use pipeline_model::host::FakeHost;
use pipeline_model::{Handle, Map, Result, Value, map};

fn invoke(host: &FakeHost, engine: &Engine, method: Method) -> Result<MethodResult> {
    let call = Call {
        method,
        module_name: "Acme",
        name: "Site",
        properties: &map! { "Port" => 80 },
        session: &Value::Null,
        machine: &pipeline_remote::ThisMachine::default(),
        timeout: None,
        wants_current_state: false,
        test_follows: false,
        get_follows: false,
        surroundings: pipeline_engines::Surroundings::default(),
        elsewhere: pipeline_engines::Elsewhere::default(),
    };
    Engines::new(Catalog::new(Vec::new(), "module".into()), Context::default())
        .invoke(host, engine, &call)
}

fn returning(method: Method, output: Vec<Value>) -> Result<MethodResult> {
    let host = FakeHost::answering(move |_, _| Ok(output.clone()));
    invoke(&host, &Engine::Inline(Handle::new(())), method)
}

#[test]
fn an_engine_gets_the_documented_context() {
    let host = FakeHost::answering(|_, invocation| Ok(invocation.positional.to_vec()));
    let expected = map! {
        "Method" => "Get", "ModuleName" => "Acme", "Name" => "Site",
        "Property" => map! { "Port" => 80 }, "Session" => Value::Null,
    };
    let result = invoke(&host, &Engine::Inline(Handle::new(())), Method::Get).unwrap();
    assert_eq!(result.raw, expected.into());
}

#[test]
fn a_verdict_is_a_boolean_or_its_name() {
    let verdict_of = |verdict: Value| {
        let output = vec![map! { "indesiredstate" => verdict }.into()];
        returning(Method::Test, output).map(|result| result.in_desired_state)
    };
    assert_eq!(verdict_of("False".into()).unwrap(), Some(false));
    assert_eq!(verdict_of("true".into()).unwrap(), Some(true));
    for junk in ["no".into(), "".into(), 0.into(), 1.into(), vec![true.into()].into(), Value::Null]
    {
        assert_eq!(verdict_of(junk.clone()).unwrap_err().code, "InvalidEngineResult", "{junk:?}");
    }
}

#[test]
fn a_verdict_may_be_left_out_but_not_misspelt() {
    for silent in [Map::new(), map! { "message" => "fine" }] {
        assert_eq!(returning(Method::Test, vec![silent.into()]).unwrap().in_desired_state, None);
    }
    for typo in [map! { "InDesireState" => false }, map! { "InDesireState" => false, "Raw" => 1 }] {
        let error = returning(Method::Test, vec![typo.into()]).unwrap_err();
        assert_eq!(error.help.as_deref(), Some("Did you mean 'InDesiredState'?"));
    }
}

#[test]
fn a_word_never_restarts_a_machine() {
    assert!(returning(Method::Set, vec![map! { "RebootRequired" => "no" }.into()]).is_err());
}

#[test]
fn absent_fields_take_their_defaults() {
    let result = returning(Method::Set, vec![Map::new().into()]).unwrap();
    let expected = map! {
        "InDesiredState" => true, "RebootRequired" => false, "Message" => Value::Null,
        "Raw" => Map::new(), "CurrentState" => Value::Null,
    };
    assert_eq!(result.to_value(), expected.into());
}

#[test]
fn the_one_result_is_found_among_stray_output() {
    let state = map! { "actualState" => map! { "Port" => 81 } };
    let result = map! { "InDesiredState" => false, "Message" => 7, "CurrentState" => state };
    let found =
        returning(Method::Test, vec!["created".into(), result.into(), Value::Null]).unwrap();
    assert_eq!((found.in_desired_state, found.message.as_deref()), (Some(false), Some("7")));
    assert_eq!(found.actual, Some(map! { "Port" => 81 }.into()));
}

#[test]
fn junk_is_an_error_and_never_compliance() {
    let result = |verdict: bool| Value::from(map! { "InDesiredState" => verdict });
    for (output, returned) in [
        (vec![], "no result"),
        (vec![Value::Null], "no result"),
        (vec![false.into()], "a bare Boolean"),
        (vec!["a".into(), Map::new().into()], "2 objects, none of them a result"),
        (vec![result(false), result(true)], "2 results"),
    ] {
        let start = format!("[ConvertTo-DscMethodResult] The 'Test' engine returned {returned}. ");
        let error = returning(Method::Test, output).unwrap_err();
        assert!(error.message.starts_with(&start), "{error}");
    }
}
