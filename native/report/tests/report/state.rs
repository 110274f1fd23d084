//! State capture and its limits.

use pipeline_model::host::{Contents, FakeHost};
use pipeline_model::{Map, Secret, Value, map};
use pipeline_report::reduce;

use crate::fixtures::*;

#[test]
fn each_kind_of_value_becomes_plain_data() {
    let readable = map! { "Name" => "a", "CimClass" => "noise" };
    let value = map! {
        "Password" => yaml("[1]"),
        "Token" => Value::Null,
        "Login" => Secret::credential("deploy", "x"),
        "Echo" => "it is hunter2",
        "hunter2" => 1,
        "Blob" => object(Contents::Bytes(vec![0; 3])),
        "Code" => object(Contents::ScriptBlock("1".into())),
        "Cim" => object(Contents::Properties { readable, unreadable: vec!["Size".into()] }),
        "Deep" => yaml("[[[[[a, [b]]]]]]"),
    };
    let expected = concat!(
        r#"{"Password":"[REDACTED]","Token":null,"Login":"[REDACTED]","Echo":"it is [REDACTED]","#,
        r#""[REDACTED]":1,"Blob":"[BINARY: 3 bytes]","Code":"[SCRIPTBLOCK]","#,
        r#""Cim":{"Name":"a","Size":"[UNREADABLE]"},"Deep":[[[[["a","[TRUNCATED: depth]"]]]]]}"#
    );
    assert_eq!(json(&reduce(&host_knowing("hunter2"), &value.into())), expected);
}

#[test]
fn long_values_are_cut_without_leaving_half_a_secret() {
    let host = host_knowing("hunter2");
    let text = reduce(&host, &format!("{}hunter2", "é".repeat(4092)).into());
    assert_eq!(text.as_str().unwrap(), format!("{}[RED...[TRUNCATED]", "é".repeat(4092)));

    assert_eq!(reduce(&host, &(0..200).collect()).items().len(), 200);
    let list = reduce(&host, &(0..201).collect());
    assert_eq!(list.items()[199..], [199.into(), "[TRUNCATED: more than 200 items]".into()]);
    let map: Map = (0..201).map(|number| (format!("n{number}"), number)).collect();
    assert!(keys(&reduce(&host, &map.into())).ends_with("n199 [TRUNCATED]"));
}

#[test]
fn objects_that_share_their_parts_do_not_unfold_without_end() {
    let wide = (0..6).fold(Value::from(1), |inner, _| object(Contents::List(vec![inner; 200])));
    let text = json(&reduce(&FakeHost::new(), &wide));
    assert!(text.contains("[TRUNCATED: size]") && text.len() < 1_000_000);
}

#[test]
fn the_setting_chooses_what_is_captured() {
    let captured = |setting: &str, drifted| {
        let reporting = reporting(setting, None, false).unwrap();
        let state =
            reporting.capture(&FakeHost::new(), drifted, &table("{ A: 1 }"), &yaml("{ A: 2 }"));
        state.as_ref().map(json)
    };
    let state = Some(r#"{"Desired":{"A":1},"Actual":{"A":2}}"#.to_owned());
    assert_eq!([captured("{}", true), captured("State: Drift", false)], [None, None]);
    assert_eq!(
        [captured("State: drift", true), captured("State: Full", false)],
        [state.clone(), state]
    );
}

#[test]
fn too_large_a_state_is_left_out() {
    let actual = (0..20).map(|_| "x".repeat(4000)).collect();
    let reporting = reporting("State: Full", None, false).unwrap();
    let state = reporting.capture(&FakeHost::new(), true, &Map::new(), &actual).unwrap();
    assert_eq!(
        (keys(&state).as_str(), at(&state, "Truncated")),
        ("Truncated Reason", &true.into())
    );
}
