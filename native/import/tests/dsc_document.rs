//! What the reader makes of documents for `dsc config` and `winget`.

use std::path::{self, Path};

use pipeline_import::{LiteralResource, dsc_document};
use pipeline_model::host::FakeHost;
use pipeline_model::{Diagnostic, Host, Map, Result, Secret, Value, document, map};

const SCHEMA: &str = "$schema: https://aka.ms/dsc/schemas/v3/bundled/config/document.json";

fn host() -> FakeHost {
    FakeHost::new().with_environment("SITE", "north").with_environment("API_TOKEN", "t0ps3cret")
}

fn read_file(
    host: &dyn Host,
    file: &str,
    text: &str,
    given: &Map,
) -> Result<Option<Vec<LiteralResource>>> {
    let document = document::parse(text, Path::new(file)).unwrap();
    dsc_document::read(host, Path::new(file), (text, document.as_map().unwrap()), given)
}

/// `body` begins on line 2.
fn read_with(host: &dyn Host, body: &str, given: &Map) -> Result<Vec<LiteralResource>> {
    read_file(host, "site.dsc.yaml", &format!("{SCHEMA}\n{body}"), given).map(Option::unwrap)
}

fn read(body: &str) -> Result<Vec<LiteralResource>> {
    read_with(&host(), body, &Map::new())
}

/// A document whose one resource has the property `out`, on the line after `head`.
fn echoing(head: &str, value: &str) -> String {
    format!("{head}\nresources: [{{name: a, type: T/Echo, properties: {{out: {value}}}}}]")
}

fn output(resources: &[LiteralResource]) -> Value {
    resources[0].properties.get("out").unwrap().clone()
}

fn yaml(text: &str) -> Value {
    document::parse(text, Path::new("expected.yaml")).unwrap()
}

/// Each resource's name, and the identities that it depends on.
fn outline(resources: &[LiteralResource]) -> Vec<String> {
    resources.iter().map(|it| format!("{}<{}", it.name, it.depends_on.join(","))).collect()
}

#[track_caller]
fn assert_only_problem(error: Diagnostic, line: u32, words: &str) {
    let [problem] = &error.into_parts().try_into().unwrap_or_else(|all| panic!("{all:#?}"));
    assert!(problem.to_line().contains(words), "{words}: {}", problem.to_line());
    assert_eq!(problem.origin.as_ref().unwrap().line, line, "{words}");
    assert!(problem.help.is_some(), "{words}");
}

const VARIABLES: &str = r#"variables: {s: x, t: "[concat(variables('s'), 'y')]", i: 1, l: [a, "[b]"], o: {k-1: {n: 7}}}"#;

#[test]
fn texts_evaluate_as_in_dsc() {
    for (written, expected) in [
        ("'$env:Path `n $(1)'", "'$env:Path `n $(1)'"),
        ("'a [b]'", "'a [b]'"),
        ("'[[a]'", "'[a]'"),
        (r#""[[a]\n""#, "'[a]'"),
        ("0644", "'0644'"),
        (r#"" [ concat ( 'it''s' ,\n ' ]' ) ]\n""#, r#""it's ]""#),
        (r#""[variables('t')]""#, "xy"),
        (r#""[variables('l')[variables('i')]]""#, "'[b]'"),
        (r#""[variables('o').k-1['n']]""#, "7"),
        (r#""[concat(variables('l'), variables('l'))]""#, "[a, '[b]', a, '[b]']"),
        (r#""[resourceId('A/b', 'c d:é')]""#, "A/b:c%20d%3A%C3%A9"),
        (r#"[1, {deep: ["[envvar('SITE')]"]}]"#, "[1, {deep: [north]}]"),
    ] {
        assert_eq!(
            output(&read(&echoing(VARIABLES, written)).unwrap()),
            yaml(expected),
            "{written}"
        );
    }
}

#[test]
fn a_faulty_expression_is_reported_at_its_line() {
    let deep = format!("[{}]", "concat(".repeat(10_000));
    for (text, words) in [
        ("[toUpper('a')]", "the function toUpper(). Write the value, or run the document as one"),
        ("[concat('a', my.own(true, -1))]", "the function my.own()"),
        ("[Concat('a', 'b')]", "Write concat()"),
        ("[section]", "'[['"),
        ("[concat('a', 'b')] c", "nothing after"),
        ("[concat('a', 'b)]", "a closing quote"),
        ("[concat('a',)]", "a value"),
        ("[concat('a')]", "two or more"),
        ("[concat('a', 1)]", "two or more"),
        ("[concat('a', variables('l'))]", "two or more"),
        (r"[[a]\nb", "second line"),
        ("[variables('S')]", "Did you mean 's'?"),
        ("[variables('o').K-1]", "no member 'K-1'"),
        ("[variables('l')[2]]", "outside a list of 2"),
        ("[variables('s').a]", "has no part"),
        ("[parameters('p')]", "no parameter 'p'"),
        ("[envvar('UNSET')]", "'UNSET' is not set"),
        ("[variables(envvar('API_TOKEN'))]", "no secret"),
        ("[resourceId('A', 'b')]", "one '/'"),
        (&deep, "nested more than"),
    ] {
        assert_only_problem(
            read(&echoing(VARIABLES, &format!("\"{text}\""))).unwrap_err(),
            3,
            words,
        );
    }
}

#[test]
fn lists_hold_only_what_dsc_allows() {
    for (list, words) in [("[[1]]", "inside a list"), (r#"["[variables('l')]"]"#, "give a text")] {
        assert_only_problem(read(&echoing(VARIABLES, list)).unwrap_err(), 3, words);
    }
}

#[test]
fn concat_cannot_grow_without_end() {
    let double = |n| format!(r#"v{}: "[concat(variables('v{n}'), variables('v{n}'))]""#, n + 1);
    let variables =
        format!("variables: {{v0: a, {}}}", (0..64).map(double).collect::<Vec<_>>().join(", "));
    assert_only_problem(read(&echoing(&variables, "1")).unwrap_err(), 2, "gives more than");
}

fn parameter(host: &dyn Host, declarations: &str, given: &Map) -> Result<Value> {
    let body = echoing(&format!("parameters: {{{declarations}}}"), r#""[parameters('p')]""#);
    read_with(host, &body, given).map(|resources| output(&resources))
}

#[test]
fn a_parameter_is_given_or_has_its_default() {
    let later = r#"p: {type: string, defaultValue: "[parameters('q')]"}, q: {type: string, defaultValue: x}"#;
    for (declarations, given, expected) in [
        (later, map! {}, "x"),
        (later, map! { "q" => "[y]" }, "'[y]'"),
        (
            "p: {type: int, minValue: 1, maxValue: 1, allowedValues: [1]}",
            map! { "p" => 1_i64 },
            "1",
        ),
        ("p: {type: array, maxLength: 1, defaultValue: ['[a]']}", map! {}, "['[a]']"),
        ("p: {type: bool, defaultValue: true}", map! { "P" => false }, "false"),
    ] {
        let value = parameter(&host(), declarations, &given).unwrap();
        assert!(value.is_identical(&yaml(expected)), "{declarations}: {value:?}");
    }
}

#[test]
fn a_faulty_parameter_is_reported_once() {
    for (declaration, given, words) in [
        ("type: string", map! {}, "Give it with -ConfigurationParameter"),
        (
            "type: int, defaultValue: 1",
            map! { "other" => 1 },
            "-ConfigurationParameter has 'other'",
        ),
        ("type: int", map! { "p" => "1" }, "must be a whole number"),
        ("type: String", map! { "p" => "1" }, "no type that dsc knows"),
        ("type: int, minValue: 2", map! { "p" => 1 }, "below its minValue of 2"),
        ("type: int, maxValue: 0, defaultValue: 1", map! {}, "above its maxValue of 0"),
        ("type: string, maxLength: 1", map! { "p" => "é" }, "above its maxLength"),
        ("type: array, minLength: 1, defaultValue: []", map! {}, "below its minLength"),
        ("type: string, allowedValues: [a]", map! { "p" => "A" }, "not one of its allowedValues"),
        ("type: int, minLength: 1", map! { "p" => 1 }, "cannot have 'minLength'"),
        ("type: int, minvalue: 1", map! { "p" => 1 }, "Did you mean 'minValue'?"),
        (r#"type: int, defaultValue: "[parameters('p')]""#, map! {}, "needs itself"),
        (r#"type: string, defaultValue: "[utcNow()]""#, map! {}, "utcNow()"),
    ] {
        let error = parameter(&host(), &format!("p: {{{declaration}}}"), &given).unwrap_err();
        assert_only_problem(error, 2, words);
    }
}

#[test]
fn secure_parameters_are_secrets() {
    let hidden = || Value::from(Secret::secure_string("hunter2"));
    let login = || Value::from(map! { "username" => "ada", "password" => hidden() });
    for (type_name, given, expected) in [
        ("secureString", "hunter2".into(), hidden()),
        ("string", hidden(), hidden()),
        (
            "secureObject",
            yaml("{a: [hunter2], b: 1}"),
            map! { "a" => vec![hidden()], "b" => 1 }.into(),
        ),
        ("secureObject", yaml("{username: ada, password: hunter2}"), login()),
        ("secureObject", Secret::credential("ada", "hunter2").into(), login()),
    ] {
        let host = host();
        let value = parameter(&host, &format!("p: {{type: {type_name}}}"), &map! { "p" => given });
        assert_eq!(value.unwrap(), expected);
        assert!(host.secrets().knows("hunter2"), "{expected:?}");
    }
}

#[test]
fn a_refused_secret_is_not_quoted() {
    let declaration = "p: {type: secureString, allowedValues: [other]}";
    let error = parameter(&host(), declaration, &map! { "p" => "hunter2" }).unwrap_err();
    assert!(!format!("{error:?}").contains("hunter2"));
}

#[test]
fn text_made_from_a_sensitive_variable_is_a_secret() {
    let host = host();
    let body = echoing("", r#""[concat('Bearer ', envvar('API_TOKEN'))]""#);
    let value = output(&read_with(&host, &body, &Map::new()).unwrap());
    assert_eq!(value, Secret::secure_string("Bearer t0ps3cret").into());
    assert!(host.secrets().knows("t0ps3cret"));
}

#[test]
fn files_are_found_from_the_folder_of_the_document() {
    let resources = read(
        r#"resources:
- {name: a, type: T/Echo, properties: {out: "[envvar('DSC_CONFIG_ROOT')]"}}
- {name: b, type: Microsoft.DSC/Include, properties: {configurationFile: b.yaml}}"#,
    )
    .unwrap();
    let included = path::absolute("b.yaml").unwrap();
    assert_eq!(output(&resources).as_str(), included.parent().unwrap().to_str());
    assert_eq!(resources[1].properties, map! { "configurationFile" => included.to_str() });
    assert_eq!(resources[1].properties.origin_of("configurationFile").unwrap().line, 4);
}

#[test]
fn groups_and_adapters_become_their_members() {
    let resources = read(
        r#"variables: {v: outer}
resources:
- name: ps
  type: Microsoft.DSC/PowerShell
  dependsOn: ["[resourceId('microsoft.dsc/group', 'the group')]"]
  properties:
    resources: [{name: "[variables('v')]", type: M/R}]
- name: the group
  type: Microsoft.DSC/Group
  dependsOn: ["[resourceId('T/E', 'a')]"]
  properties:
    $schema: any
    variables: {v: inner}
    resources:
    - {name: "[variables('v')]", type: T/E, dependsOn: ["[resourceId('T/E', 'a')]"]}
    - {name: a, type: T/E}
- {name: a, type: T/E}"#,
    );
    let expected = [
        "a<",
        "the group::a<T/E/a",
        "the group::inner<T/E/the group::a,T/E/a",
        "ps::outer<T/E/the group::a,T/E/the group::inner",
    ];
    assert_eq!(outline(&resources.unwrap()), expected);
}

#[test]
fn a_false_condition_drops_the_resource_and_keeps_the_order() {
    let resources = read(
        r#"variables: {yes: true, no: false}
resources:
- {name: c, type: T/E, condition: "[variables('yes')]", dependsOn: ["T/E:b"]}
- {name: b, type: T/E, condition: "[variables('no')]", dependsOn: ["T/E:a"], properties: {x: "[envvar('UNSET')]"}}
- {name: a, type: T/E}"#,
    );
    assert_eq!(outline(&resources.unwrap()), ["a<", "c<T/E/a"]);
}

#[test]
fn what_changes_nothing_is_accepted() {
    let resources = read(
        "contentVersion: 1.0.0
metadata: {team: web, Microsoft.DSC: {securityContext: current, operation: export}}
directives: {resourceDiscovery: duringDeployment}
outputs: {}
resources: [{name: a, type: T/E, metadata: {description: x}, directives: {securityContext: current}}]",
    );
    assert_eq!(outline(&resources.unwrap()), ["a<"]);
}

#[test]
fn a_key_of_the_document_is_refused_by_name() {
    for (head, words) in [
        ("outputs: {a: {type: string, value: x}}", "support 'outputs'"),
        ("functions: [{namespace: my}]", "support 'functions'"),
        ("directives: {version: '>=3.2'}", "'directives.version'"),
        ("directives: {securityContext: restricted}", "'directives.securityContext'"),
        (
            "metadata: {Microsoft.DSC: {securityContext: elevated}}",
            "Microsoft.DSC.securityContext'",
        ),
        ("Variables: {}", "Did you mean 'variables'?"),
        ("variables: []", "Write a mapping"),
        (r#"variables: {a: "[variables('b')]", b: 1}"#, "no variable 'b'"),
    ] {
        assert_only_problem(read(&echoing(head, "1")).unwrap_err(), 2, words);
    }
}

#[test]
fn a_faulty_resource_is_reported_at_its_line() {
    let adapted = |members| {
        format!("name: b, type: Microsoft.DSC/PowerShell, properties: {{resources: [{members}]}}")
    };
    for (resource, words) in [
        ("name: b, type: T/E, copy: {name: c, count: 2}", "support 'copy'"),
        ("name: b, type: T/E, requireVersion: '1.0'", "support 'requireVersion'"),
        ("name: b, type: T/E, apiVersion: '1.0'", "support 'apiVersion'"),
        ("name: b, type: T/E, directives: {requireAdapter: A/b}", "'directives.requireAdapter'"),
        ("name: b, type: T/E, metadata: {mode: fast}", "'metadata.mode'"),
        ("name: b, type: T/E, notify: T/E/a", "cannot have 'notify'"),
        ("name: b, type: T/E, condition: 'true'", "true or false"),
        ("name: b, type: T/E, dependsOn: [a]", "resourceId('<type>', '<name>')"),
        ("name: b, type: T/E, dependsOn: ['T/E:A']", "Did you mean 'T/E:a'?"),
        ("name: b, type: T/E, dependsOn: ['T/E:b']", "depends on itself"),
        ("name: a, type: T/E", "declared twice"),
        ("name: A, type: T/E", "declared twice"),
        ("type: T/E", "needs 'name'"),
        (r#"name: "[envvar('API_TOKEN')]", type: T/E"#, "secret"),
        ("name: b, type: File", "not a resource type"),
        ("name: b, type: Microsoft.DSC/Assertion", "inside a Microsoft.DSC/Assertion"),
        (
            "name: b, type: My/Group, properties: {resources: [{name: c, type: T/E}]}",
            "inside a My/Group",
        ),
        ("name: b, type: Microsoft.DSC/Group, properties: {resources: []}", "needs '$schema'"),
        (
            &adapted("{name: c, type: M/R, dependsOn: ['M/R:d']}, {name: d, type: M/R}"),
            "runs later",
        ),
        (&adapted("{name: c, type: M/R, directives: {}}"), "adapter cannot have 'directives'"),
        (&adapted("c"), "not a mapping"),
    ] {
        let body = format!("resources:\n- {{name: a, type: T/E}}\n- {{{resource}}}");
        assert_only_problem(read(&body).unwrap_err(), 4, words);
    }
}

#[test]
fn all_mistakes_are_reported_together() {
    let body = "parameters: {p: {type: int}}
resources:
- name: a
  type: T/E
  copy: {count: 1}
  properties:
    one: '[a()]'
    two: {deep: '[b()]'}";
    let problems = read(body).unwrap_err().into_parts();
    let lines: Vec<_> = problems.iter().map(|it| it.origin.as_ref().unwrap().line).collect();
    assert_eq!(lines, [2, 6, 8, 9]);
}

#[test]
fn a_document_of_our_own_is_left_alone() {
    for text in ["resources: []", "$schema: ./configuration.schema.json\nresources: []"] {
        assert_eq!(read_file(&host(), "node.yml", text, &Map::new()).unwrap(), None);
    }
}

#[test]
fn an_old_winget_file_is_not_sent_to_dsc() {
    for (file, text) in [
        ("a.winget", "properties: {resources: [{resource: M/R}]}"),
        ("configuration.dsc.yaml", "properties: {configurationVersion: 0.2.0}"),
        ("a.yaml", "$schema: https://aka.ms/configuration-dsc-schema/0.2"),
    ] {
        let error = read_file(&host(), file, text, &Map::new()).unwrap_err();
        assert!(!error.to_line().contains("Include"));
        assert_only_problem(error, 1, "'winget configure'");
    }
}

fn read_winget(keys: &str) -> Result<Vec<LiteralResource>> {
    let text = format!(
        "{SCHEMA}
metadata: {{winget: {{processor: {{identifier: dscv3}}}}}}
resources: [{{name: b, type: T/E, {keys}}}, {{name: a, type: T/E}}]"
    );
    read_file(&host(), "a.winget", &text, &Map::new()).map(Option::unwrap)
}

#[test]
fn a_winget_file_links_by_name() {
    assert_eq!(outline(&read_winget("dependsOn: [a]").unwrap()), ["a<", "b<T/E/a"]);
}

#[test]
fn what_only_winget_does_is_refused() {
    for (keys, words) in [
        ("metadata: {winget: {securityContext: elevated}}", "'metadata.winget.securityContext'"),
        ("properties: {path: '${WinGetConfigRoot}/a'}", "'${WinGetConfigRoot}'"),
    ] {
        let error = read_winget(keys).unwrap_err();
        assert!(error.to_line().contains("'winget configure'"));
        assert_only_problem(error, 3, words);
    }
}
