//! After an edit, the comparison names every node whose calls would differ.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::estate::{Estate, NODES, World, file_of, thing, with};

const COMMON: &str = "Base/Common.yml";

type Edit = fn(&mut Estate, &mut Rng, &World);

fn set_variable(estate: &mut Estate, name: &str, value: Value) {
    estate.file(COMMON)["variables"][name] = value;
}

/// Lays `keys` over each resource of one layer, but for the instances of composites.
fn change_layer(estate: &mut Estate, random: &mut Rng, keys: &Value) {
    let layer = estate.any_layer(random);
    for resource in estate.resources(&layer).iter_mut().filter(|it| it["type"] == "Witness/Thing") {
        *resource = with(resource.take(), keys);
    }
}

/// Replaces `from` wherever it stands in a file.
fn respell(estate: &mut Estate, from: &str, to: &str) {
    for content in estate.files.values_mut() {
        *content = serde_json::from_str(&content.to_string().replace(from, to)).unwrap();
    }
}

const EDITS: [(&str, Edit); 35] = [
    ("the account that a resource runs as", |it, _, _| {
        respell(it, r#""UserName":""#, r#""UserName":"no-"#);
    }),
    ("what a variable asks for", |it, _, _| set_variable(it, "Prefix", json!("/opt"))),
    ("a word that guards", |it, _, _| set_variable(it, "Legacy", json!("yes"))),
    ("the order of a node's layers", |it, _, _| {
        it.file(&file_of("app1"))["Extras"] = json!(["metrics", "backup"]);
    }),
    ("a text", |it, _, _| set_variable(it, "Site", json!("store"))),
    ("the spelling of a decimal", |it, _, _| set_variable(it, "Version", json!("<<1.10>>"))),
    ("the spelling of a mode", |it, _, _| set_variable(it, "Bits", json!("<<0644>>"))),
    ("the spelling of a decimal in a map", |it, _, _| respell(it, "<<1.50>>", "<<1.5>>")),
    ("the case of a variable's key", |it, _, _| respell(it, "soft", "Soft")),
    ("the case of a property's key", |it, _, _| respell(it, "zeta", "Zeta")),
    ("the order of a variable's keys", |it, _, _| {
        set_variable(it, "Limits", json!({ "hard": 2, "soft": 1, "burst": 3 }));
    }),
    ("the order of a property's keys", |it, _, _| respell(it, r#""b":1,"a":2"#, r#""a":2,"b":1"#)),
    ("what a condition reads", |it, _, _| set_variable(it, "Gate", json!("shut"))),
    ("what a condition with a call reads", |it, _, _| set_variable(it, "Favourite", json!("db1"))),
    ("what a condition tests for", |it, _, _| set_variable(it, "Missing", json!("found"))),
    ("what a template slices", |it, _, _| set_variable(it, "Ports", json!([80, 8443]))),
    ("what an included template reads", |it, _, _| set_variable(it, "Banner", json!("keep out"))),
    ("what a template reads beside a fact", |it, _, _| set_variable(it, "Account", json!("admin"))),
    ("a key of the node that a template reads", |it, _, _| respell(it, "<<007>>", "<<008>>")),
    ("a secret", |it, _, world| set_variable(it, "Sealed", world.seal("another-secret").into())),
    ("a secret parameter", |it, _, world| {
        it.file(COMMON)["parameters"]["Token"]["defaultValue"] = world.seal("other").into();
    }),
    ("what a parameter's text reads", |it, _, _| {
        it.file("Roles/db.yml")["variables"]["Tier"] = json!("data");
    }),
    ("an included template", |it, _, _| *it.file("Files/banner.j2") = json!("nothing")),
    ("a file", |it, _, _| *it.file("Files/motd.txt") = json!("Costs $6.\n")),
    ("a file of a source", |it, _, _| *it.file("Files/pages/css/site.css") = json!("b {}")),
    ("a name in a source", |it, _, _| {
        let page = it.files.remove("Files/pages/index.html").unwrap();
        it.files.insert("Files/pages/home.html".into(), page);
    }),
    ("a composite's default", |it, _, _| {
        it.file("Composites/Pair.yml")["parameters"]["Level"] = json!("debug");
    }),
    ("what a module's composite is given", |it, _, _| respell(it, "$Site `$5", "$Site `$6")),
    ("a target", |it, _, _| respell(it, r#""userName":"ops""#, r#""userName":"Ops""#)),
    ("which properties are literal", |it, random, _| {
        change_layer(it, random, &json!({ "literal": "Content" }));
    }),
    ("a stage", |it, random, _| {
        change_layer(it, random, &json!({ "stage": "AfterChange", "dependsOn": [], "notify": [] }));
    }),
    ("another node's key", |it, _, _| it.file(&file_of("db2"))["Row"] = json!(2)),
    ("the order of resources", |it, random, _| it.resources(&it.any_layer(random)).reverse()),
    ("the case of a node's name", |it, _, _| {
        let node = it.files.remove(&file_of("db1")).unwrap();
        it.files.insert(file_of("DB1"), node);
    }),
    ("the nodes", |it, random, _| {
        let removed = it.files.remove(&file_of(random.choice(NODES).unwrap())).unwrap();
        it.files.insert(
            file_of("new1"),
            with(removed, &json!({ "resources": [thing("new", "text")] })),
        );
    }),
];

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

#[test]
#[ignore = "slow: applies two estates for each edit"]
fn every_node_whose_calls_would_differ_is_named() {
    let world = World::new();
    let cases: Vec<_> = crate::seeds(EDITS.len() as u64).zip(EDITS.into_iter().cycle()).collect();
    for (number, (seed, (_, edit))) in cases.iter().enumerate() {
        let random = &mut Rng::with_seed(*seed);
        let mut estate = Estate::generate(&world, random, None);
        world.write(&format!("{number}/before"), &estate);
        edit(&mut estate, random, &world);
        world.write(&format!("{number}/after"), &estate);
    }
    world.sandbox.write("Compare-Call.ps1", include_str!("Compare-Call.ps1"));

    let script = format!(
        "0..{} | ForEach-Object {{ ./Compare-Call.ps1 $_/before $_/after }}",
        cases.len() - 1
    );
    let results: Vec<Value> = serde_json::from_value(world.sandbox.json(&script)).unwrap();

    for ((seed, (edited, _)), result) in cases.iter().zip(&results) {
        let named = texts(&result["named"]);
        let is_complete = texts(&result["differing"])
            .iter()
            .all(|node| named.iter().any(|it| it.eq_ignore_ascii_case(node)));
        assert!(is_complete, "seed {seed}, an edit to {edited}: {result}");
    }
    let count = |holds: fn(&Value) -> bool| results.iter().filter(|it| holds(it)).count();
    assert!(
        2 * count(|it| !texts(&it["differing"]).is_empty()) > results.len(),
        "most edits must change a call"
    );
    assert!(
        4 * count(|it| texts(&it["named"]).len() < NODES.len()) > results.len(),
        "it must not simply name all"
    );
}
