//! What the compile says of a node's resources: none, twice the same, or half of one.

use pipeline_model::host::FakeHost;

use crate::hierarchy::{BY_NAME, Hierarchy, assert_spelt};

fn merged_by(strategy: &str, layers: &[&str]) -> Hierarchy {
    Hierarchy::new(&BY_NAME.replace("DeepTuple", strategy), layers)
}

#[test]
fn a_node_without_resources_draws_a_warning_at_its_file() {
    for node in ["{}", "resources:", "resources: []", "resources: {}"] {
        let hierarchy = Hierarchy::new("", &[node]);
        let compilation = hierarchy.compile_unfiltered(&FakeHost::new());
        let [warning] = &compilation.diagnostics[..] else { panic!("{compilation:?}") };
        assert_eq!(hierarchy.code_and_place(warning), "NoResources Projects/Prod/web.yml:0");
        assert_eq!(compilation.nodes.len(), 1);
    }
}

#[test]
fn two_that_differ_in_one_file_are_an_error_under_every_strategy() {
    let twice = "resources:\n- {type: A/B, name: a, n: 1}\n- {type: A/B, name: a, n: 2}";
    let other = "resources: [{type: A/B, name: b}]";
    let higher = "resources: [{type: A/B, name: a}]";
    for (strategy, node) in [
        ("MostSpecific", "{}"),
        ("Sum", other),
        ("Sum", higher),
        ("UniqueKeyValTuples", other),
        ("DeepTuple", other),
        ("DeepTuple", higher),
    ] {
        let compilation = merged_by(strategy, &[node, twice]).compile();
        let errors: Vec<_> =
            compilation.diagnostics.iter().filter(|found| found.is_error()).collect();
        let [error] = errors[..] else { panic!("{strategy}: {compilation:?}") };
        let names_both =
            ["[A/B/a]", "Role.yml:2", "Role.yml:3"].map(|part| error.message.contains(part));
        assert_eq!((error.code, names_both), ("DuplicateResource", [true; 3]), "{strategy}");
    }
}

#[test]
fn summed_layers_keep_the_most_specific_and_equal_resources_are_one() {
    let node = "resources: [{type: A/B, name: '[x={ \"a\" }=]', n: 1}, {type: A/B, name: same}]";
    let lower = "resources:\n- {type: A/B, name: same}\n- {type: A/B, name: a, n: 2}\n- {type: A/C, name: a}\n- {type: A/C, name: a}";
    let hierarchy = merged_by("Sum", &[node, lower]);

    assert_eq!(hierarchy.problems(), ["OverriddenResource Layers/Role.yml:3"]);
    let expected = "[{type: A/B, name: a, n: 1}, {type: A/B, name: same}, {type: A/C, name: a}]";
    assert_spelt(&hierarchy.value("resources"), expected, "");
}

#[test]
fn half_a_resource_that_would_replace_a_whole_one_points_to_deep_tuple() {
    let layers = [
        "resources: [{name: site, properties: {Port: 8080}}]",
        "resources: [{name: site, type: A/B, properties: {Port: 80, Root: /srv}}]",
    ];
    assert_eq!(merged_by("DeepTuple", &layers).problems(), [""; 0]);

    let hierarchy = merged_by("UniqueKeyValTuples", &layers);
    assert_eq!(hierarchy.problems(), ["PartialResource Projects/Prod/web.yml:1"]);
    let line = hierarchy.compile().diagnostics[0].to_line();
    assert!(line.contains("'site'") && line.contains("DeepTuple"), "{line}");
}

#[test]
fn deep_for_lists_of_maps_draws_a_warning_only_where_it_hides_one() {
    let options = "lookup_options: {variables: {merge_hash_array: deep}, resources: {merge_hash_array: deep}}";
    let (variables, resources) = ("variables: {A: 1}", "resources: [{name: a}]");
    assert_eq!(Hierarchy::new(options, &[variables, variables, resources]).problems(), [""; 0]);
    assert_eq!(
        Hierarchy::new(options, &[resources, resources]).problems(),
        ["UnknownStrategy Datum.yml:3"]
    );
}

#[test]
fn resources_of_different_types_do_not_merge_by_their_name() {
    let (service, package) = ("{ name: cron, type: A/Service }", "{ name: cron, type: A/Package }");
    let layer = |items: &str| format!("resources: [{items}]");
    let unique = BY_NAME.replace("DeepTuple", "UniqueKeyValTuples");
    for (options, layers) in [
        (BY_NAME, [layer(service), layer(package), layer("")]),
        (&unique, [layer(service), layer(package), layer("")]),
        (BY_NAME, [layer(&format!("{package}, {service}")), layer(package), layer("")]),
        (BY_NAME, [layer("{ name: cron }"), layer(service), layer(package)]),
    ] {
        let problems = Hierarchy::new(options, &layers.each_ref().map(String::as_str)).problems();
        assert!(
            matches!(&problems[..], [only] if only.starts_with("ResourceTypeClash")),
            "{problems:?}"
        );
    }
    let by_both = BY_NAME.replace("[name]", "[type, name]");
    let (amending, lower) =
        (layer("{ name: ntp, n: 1 }"), layer(&format!("{package}, {{ name: ntp, type: A/B }}")));
    let compilation = Hierarchy::new(&by_both, &[&amending, &layer(service), &lower]).compile();
    let types = compilation.nodes[0].document.get("resources").unwrap().items().iter();
    let types: Vec<_> =
        types.map(|it| it.as_map().unwrap().get("type").unwrap().as_str().unwrap()).collect();
    assert_eq!(types, ["A/B", "A/Service", "A/Package"]);

    let marker = layer("{ name: --cron, type: A/Service }");
    let compilation =
        Hierarchy::new(&by_both, &[&marker, &layer(service), &layer(package)]).compile();
    let [left] = compilation.nodes[0].document.get("resources").unwrap().items() else { panic!() };
    assert_eq!(left.as_map().unwrap().get("type"), Some(&"A/Package".into()));

    let replaced = [layer(&format!("{{ name: --cron }}, {service}")), layer(package)];
    assert_eq!(Hierarchy::new(BY_NAME, &[&replaced[0], &replaced[1]]).problems(), [""; 0]);
}

#[test]
fn one_link_merges_as_a_list_of_one() {
    let layer =
        |links: &str| format!("resources: [{{ type: A/B, name: wipe, dependsOn: {links} }}]");
    let combining = format!("{BY_NAME}\n  resources/dependsOn: {{ merge_baseType_array: Unique }}");
    for (options, higher, lower, expected) in [
        (&*combining, "[a]", "b", "[a, b]"),
        (&*combining, "a", "[b]", "[a, b]"),
        (&*combining, "a", "b", "[a, b]"),
        (&*combining, "null", "b", "null"),
        (BY_NAME, "a", "b", "a"),
    ] {
        let resources =
            Hierarchy::new(options, &[&layer(higher), &layer(lower)]).value("resources");
        let links = resources.items()[0].as_map().unwrap().get("dependsOn").unwrap();
        assert_spelt(links, expected, &format!("{higher} over {lower}"));
    }
}
