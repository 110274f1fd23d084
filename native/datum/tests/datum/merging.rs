//! What layers merge to, above all where Datum itself goes wrong.

use crate::hierarchy::{BY_NAME, Hierarchy, assert_spelt, yaml};

const DEEP: &str = "default_lookup_options: deep";

fn tools(rule: &str) -> String {
    format!("lookup_options:\n  variables: deep\n  variables\\Tools: {rule}")
}

#[track_caller]
fn check(key: &str, options: &str, layers: &[&str], expected: &str) {
    let layers: Vec<_> = layers.iter().map(|layer| format!("{key}: {layer}")).collect();
    let layers: Vec<_> = layers.iter().map(String::as_str).collect();
    assert_spelt(&Hierarchy::new(options, &layers).value(key), expected, &format!("{layers:?}"));
}

#[track_caller]
fn variables(options: &str, layers: &[&str], expected: &str) {
    check("variables", options, layers, expected);
}

#[track_caller]
fn resources(options: &str, layers: &[&str], expected: &str) {
    check("resources", options, layers, expected);
}

#[test]
fn the_higher_value_wins_with_its_type_and_spelling() {
    variables(
        DEEP,
        &["{A: false, B: 0, C: '', D: ~}", "{a: true, b: 1, c: x, d: x}"],
        "{A: false, B: 0, C: '', D: ~}",
    );
    variables(
        DEEP,
        &["{Version: 4.20, Code: '0042'}", "{Code: 1}"],
        "{Version: 4.20, Code: '0042'}",
    );
    variables(DEEP, &["{NET: {a: 1}}", "{net: {b: 2}}"], "{NET: {a: 1, b: 2}}");
    variables(DEEP, &["{M: {keys: 1}}", "{M: {count: 2}}"], "{M: {keys: 1, count: 2}}");
}

#[test]
fn a_layer_of_another_kind_is_passed_over() {
    variables(
        DEEP,
        &["{M: {a: 1}, L: [1]}", "{M: 5, L: ~}", "{M: {b: 2}, L: [2]}"],
        "{M: {a: 1, b: 2}, L: [1, 2]}",
    );
    variables(DEEP, &["{L: [1]}", "{L: [{a: 1}]}"], "{L: [1]}");
}

#[test]
fn lists_stay_lists() {
    variables(DEEP, &["{One: [x], None: []}", "{One: [x]}"], "{One: [x], None: []}");
    variables(DEEP, &["{L: [~, a]}", "{L: [~, b]}"], "{L: [~, a, b]}");
    resources("", &["[{name: a, dependsOn: [x]}]", "[{name: b}]"], "[{name: a, dependsOn: [x]}]");
    resources(BY_NAME, &["[{name: --a}]", "[{name: a}, {name: b}]"], "[{name: b}]");
}

#[test]
fn an_empty_list_merges_as_no_items() {
    resources(BY_NAME, &["[]", "[{name: a}]"], "[{name: a}]");
    resources("", &["[]", "[{name: a}]"], "[]");
}

#[test]
fn unique_tells_types_and_cases_apart() {
    variables(
        DEEP,
        &["{L: [1, '1', a]}", "{L: [true, 1, A, 'True', a]}"],
        "{L: [1, '1', a, true, A, 'True']}",
    );
}

#[test]
fn a_marker_removes_from_lower_layers_only() {
    let unique = tools("{merge_baseType_array: Unique, merge_options: {knockout_prefix: '--'}}");
    let sum = unique.replace("Unique", "Sum");
    variables(
        &unique,
        &["{Tools: ['--wget', tar]}", "{Tools: [vim, wget]}"],
        "{Tools: [tar, vim]}",
    );
    variables(&unique, &["{Tools: ['--80', --WGET]}", "{Tools: [80, wget]}"], "{Tools: [wget]}");
    variables(
        &sum,
        &["{Tools: [wget]}", "{Tools: [--WGET]}", "{Tools: [wget, vim]}"],
        "{Tools: [wget, vim]}",
    );
    variables(DEEP, &["{a: 1, x--y: 2}", "{--a: ~, --b: ~}", "{a: 3, b: 4}"], "{a: 1, x--y: 2}");
}

#[test]
fn a_marker_is_left_out_wherever_a_rule_makes_it_one() {
    let deep = "lookup_options: {variables: deep}";
    variables(deep, &["{Log: {--Remote: ~}}", "{Log: {Remote: x, Level: 1}}"], "{Log: {Level: 1}}");
    variables(deep, &["{Log: {--Remote: ~}}"], "{Log: {}}");
    let no_prefix = "lookup_options: {variables: {merge_hash: deep}}";
    variables(no_prefix, &["{--a: ~, --verbose: true}", "{a: 1}"], "{--verbose: true}");
    let own_prefix = "lookup_options: {variables: {merge_options: {knockout_prefix: '*!'}}}";
    variables(own_prefix, &["{'*!a': ~, --b: ~}", "{a: 1, b: 2}"], "{--b: ~, b: 2}");
}

#[test]
fn text_that_only_looks_like_a_marker_stays() {
    variables(
        "lookup_options: {variables: deep}",
        &["{Args: [--verbose]}", "{Args: [verbose]}"],
        "{Args: [--verbose]}",
    );
    let protected = format!("{DEEP}\nlookup_options: {{variables/Args: MostSpecific}}");
    variables(&protected, &["{Args: {--a: 1, b: [--c]}}"], "{Args: {--a: 1, b: [--c]}}");
}

#[test]
fn the_first_matching_pattern_in_the_file_applies() {
    let options = r"
lookup_options:
  variables: deep
  ^variables\\\w+s$: {merge_baseType_array: Sum}
  ^variables/(?!Kept): {merge_baseType_array: Unique}";
    let layers =
        ["{Tools: [a], Other: [a], Kept: [a]}", "{Tools: [a, b], Other: [a, b], Kept: [b]}"];
    variables(options, &layers, "{Tools: [a, a, b], Other: [a, b], Kept: [a]}");
}

#[test]
fn options_and_tuple_keys_ignore_case() {
    let options = "LOOKUP_OPTIONS: {Resources: {MERGE_HASH_ARRAY: deeptuple, Merge_Options: {Tuple_Keys: Name}}}";
    resources(
        options,
        &["[{name: A, x: 1}, {name: 1}]", "[{NAME: a, y: 2}, {name: '1', z: 3}]"],
        "[{name: A, x: 1, y: 2}, {name: 1, z: 3}]",
    );
}

#[test]
fn without_tuple_keys_whole_items_are_compared() {
    let options = "lookup_options: {resources: {merge_hash_array: UniqueKeyValTuples}}";
    resources(options, &["[{a: 1, b: 2}]", "[{b: 2, a: 1}, {a: 1}]"], "[{a: 1, b: 2}, {a: 1}]");
}

#[test]
fn a_lower_item_merges_into_each_higher_match() {
    let layers = ["[{name: a, n: 1}, {name: a, n: 2}]", "[{name: a, low: 1}, {other: 1}]"];
    resources(BY_NAME, &layers, "[{name: a, n: 1, low: 1}, {name: a, n: 2, low: 1}, {other: 1}]");
}

#[test]
fn a_strategy_of_most_specific_stops_at_the_first_layer() {
    variables(
        "lookup_options: {variables: {strategy: MostSpecific, merge_hash: deep}}",
        &["~", "{a: 1}", "{b: 2}"],
        "{a: 1}",
    );
}

#[test]
fn an_empty_node_has_no_variables_and_nothing_else() {
    let document = Hierarchy::new("", &[""]).compile().nodes.remove(0).document;
    assert_spelt(
        &document.into(),
        "{parameters: ~, variables: {}, conditions: ~, resources: ~}",
        "",
    );
}

#[test]
fn merged_values_remember_their_layers() {
    let layers = [
        "resources:\n- name: a\n  properties:\n    Port: 1",
        "\nresources:\n- name: a\n  type: T/x\n  properties: {Host: h}",
    ];
    let hierarchy = Hierarchy::new(BY_NAME, &layers);
    let resources = hierarchy.value("resources");
    let resource = resources.items()[0].as_map().unwrap();
    let properties = resource.get("properties").unwrap().as_map().unwrap();
    let places = [
        resource.origin(),
        resource.origin_of("type"),
        properties.origin_of("Port"),
        properties.origin_of("Host"),
    ];
    let places = places.map(|origin| {
        origin
            .map(|origin| (origin.file.file_stem().unwrap().to_str().unwrap(), origin.line))
            .unwrap()
    });
    assert_eq!(places, [("web", 2), ("Role", 4), ("web", 4), ("Role", 5)]);
}

#[test]
#[ignore = "slow: merges large layers"]
fn a_node_may_have_a_hundred_thousand_resources() {
    let layer = |key: &str| {
        let items: Vec<_> =
            (0..100_000).map(|index| format!("- {{name: r{index}, {key}: 1}}")).collect();
        format!("resources:\n{}", items.join("\n"))
    };
    let merged = Hierarchy::new(BY_NAME, &[&layer("high"), &layer("low")]).value("resources");
    assert_eq!(merged.items().len(), 100_000);
    assert_eq!(merged.items()[99_999], yaml("{name: r99999, high: 1, low: 1}"));
}

#[test]
fn a_whole_version_matches_however_it_is_written() {
    let layers = [
        "variables: { M: [{ Name: A, Version: 1.0, x: 1 }] }",
        "variables: { M: [{ Name: A, Version: 1, y: 2 }] }",
    ];
    let merged = Hierarchy::new("default_lookup_options: deep", &layers).value("variables");
    assert_spelt(&merged, "{ M: [{ Name: A, Version: 1.0, x: 1, y: 2 }] }", "");
}
