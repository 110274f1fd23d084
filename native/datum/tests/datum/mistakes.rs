//! Mistakes in a repository: each has a code, a file and a line.

use pipeline_datum::{Repository, commands, read_settings};
use pipeline_model::host::FakeHost;
use pipeline_model::{Arguments, Host, Map, map};

use crate::hierarchy::{BY_NAME, Hierarchy, SETTINGS, assert_spelt, yaml};

#[test]
fn mistakes_in_the_definition_are_named() {
    for (options, expected) in [
        ("lookup_options: {a/b: deep, 'a\\b': hash}", "InvalidDefinition"),
        ("lookup_options: {'^a(': deep}", "InvalidDefinition"),
        ("lookup_options: [deep]", "InvalidDefinition"),
        ("lookup_options: {variables: depe}", "UnknownStrategy"),
        ("lookup_options: {variables: {merge_hash: recursive}}", "UnknownStrategy"),
        ("lookup_options: {variables: {merge_hash_array: Unique}}", "UnknownStrategy"),
        ("lookup_options: {variables: {merge_hsah: deep}}", "UnknownKey"),
        ("lookup_options: {variables: {tuple_keys: [name]}}", "UnknownKey"),
        ("lookup_options: {variables/.*: deep}", "UnusedRule"),
        ("lookup_options: {varaibles: deep}", "UnusedRule"),
        ("lookup_option: {variables: deep}", "MisspeltKey"),
        ("DatumHandlersThrowOnError: perhaps", "InvalidDefinition"),
        ("DatumHandlers: {InvokeCommand: }", "InvalidDefinition"),
        ("DatumStructure: [{StoreName: A, StoreOptions: {Path: nowhere}}]", "InvalidDefinition"),
        ("DatumStructure: [{StoreName: A, StoreProvider: 'Sql::Table'}]", "InvalidDefinition"),
    ] {
        assert_eq!(
            Hierarchy::new(options, &["{}"]).problems(),
            [format!("{expected} Datum.yml:3")],
            "{options}"
        );
    }
}

#[test]
fn mistakes_in_layers_are_named() {
    let unique = BY_NAME.replace("DeepTuple", "UniqueKeyValTuples");
    for (layers, expected) in [
        (["{}", "variables:\n\ta: 1"], "InvalidSyntax Layers/Role.yml:2"),
        (["{}", "variables:\n  a: 1\n  A: 2"], "DuplicateKey Layers/Role.yml:3"),
        (["{}", "a: 1\n---\nb: 2"], "SeveralDocuments Layers/Role.yml:3"),
        (["{}", "- name: a"], "LayerIsNotAMap Layers/Role.yml:0"),
        (["{}", "\nresorces: []"], "MisspeltKey Layers/Role.yml:2"),
        (["just text", "{}"], "InvalidNodeFile Projects/Prod/web.yml:0"),
        (["resources: {}", "resources: [{name: a}]"], "KindsDiffer Projects/Prod/web.yml:1"),
        (
            ["resources: []", "resources:\n- {name: a, n: 1}\n- {name: a, n: 2}"],
            "DuplicateItem Layers/Role.yml:3",
        ),
    ] {
        assert_eq!(Hierarchy::new(&unique, &layers).problems(), [expected]);
    }
}

#[test]
fn what_would_lose_a_layers_data_is_an_error() {
    let unique = BY_NAME.replace("DeepTuple", "UniqueKeyValTuples");
    for (options, layer, is_error) in [
        ("", "resorces: [{name: a}]", true),
        ("", "defaultTargt: {action: SSH}", true),
        ("", "- name: a", true),
        ("lookup_option: {variables: deep}", "{}", true),
        (&unique, "resources: [{name: a, type: A/B}, {name: a, type: A/C}]", true),
        ("", "Resource: db", false),
        ("", "a note", false),
    ] {
        let compilation = Hierarchy::new(options, &["resources: []", layer]).compile();
        let found: Vec<_> =
            compilation.diagnostics.iter().map(pipeline_model::Diagnostic::is_error).collect();
        assert_eq!(found, [is_error], "{options} {layer}");
    }
}

#[test]
fn a_tuple_key_that_no_item_has_draws_a_suggestion() {
    let layer = "resources: [{Name: a}]";
    let compilation =
        Hierarchy::new(&BY_NAME.replace("[name]", "[Nmae]"), &[layer, layer]).compile();
    let [warning] = &compilation.diagnostics[..] else { panic!("{compilation:?}") };
    assert!(!warning.is_error() && warning.message.contains("'Nmae'"));
    assert_eq!(warning.help.as_deref(), Some("Did you mean 'Name'?"));
}

#[test]
fn the_errors_of_all_files_come_together_and_once() {
    let hierarchy = Hierarchy::new("", &["a: 'open", "b: [", "c: {"])
        .with("Projects/Prod/db.yml", "")
        .with("Projects/Test/api.yml", "");
    let mut files: Vec<_> = hierarchy
        .problems()
        .iter()
        .map(|line| line.split(':').next().unwrap().to_owned())
        .collect();
    files.sort();
    assert_eq!(
        files,
        [
            "InvalidSyntax Layers/Base.yml",
            "InvalidSyntax Layers/Role.yml",
            "InvalidSyntax Projects/Prod/web.yml"
        ]
    );
    assert!(hierarchy.compile().nodes.is_empty());

    hierarchy.write("Datum.yml", "ResolutionPrecedence: [Layers/Role]");
    assert_eq!(hierarchy.problems().len(), 4, "the settings, and the three files");
}

#[test]
fn files_that_no_node_reaches_need_not_be_data() {
    let hierarchy = Hierarchy::new("", &["{}", "variables: {a: 1}"])
        .with("Pipelines/deploy.yml", "a: 1\n---\nb: [")
        .with("Layers/Role.md", "Notes")
        .with("Layers/logo.png", [0xff, 0, 0xfe])
        .with("Projects/README.md", "")
        .with("Projects/Prod/.web.yml.swp", "")
        .with("Projects/Prod/notes.txt", "");
    assert_eq!(hierarchy.problems(), [""; 0]);
    assert_eq!(hierarchy.compile().nodes.len(), 1);
}

#[test]
fn misplaced_and_repeated_files_are_named() {
    for (path, expected) in [
        ("Projects/db.yml", "MisplacedNodeFile Projects/db.yml:0"),
        ("Projects/Prod/Old/db.yml", "MisplacedNodeFile Projects/Prod/Old:0"),
        ("Projects/Test/WEB.yml", "DuplicateNode Projects/Test/WEB.yml:0"),
        ("Projects/Prod/web.json", "DuplicateNode Projects/Prod/web.yml:0"),
        ("Projects/Prod/a..b.yml", "InvalidNodeName Projects/Prod/a..b.yml:0"),
        ("Layers/Role.json", "AmbiguousName Layers/Role.yml:0"),
    ] {
        assert_eq!(Hierarchy::new("", &["{}", "{}"]).with(path, "{}").problems(), [expected]);
    }
}

#[test]
fn text_is_the_same_in_every_supported_encoding() {
    let text = "variables:\r\n  Team: Größe-Øst\r\n";
    let marked = format!("\u{feff}{text}");
    let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &little] {
        let hierarchy = Hierarchy::new("", &["{}"]).with("Layers/Role.yml", bytes);
        assert_spelt(&hierarchy.value("variables"), "{Team: Größe-Øst}", "");
    }
    let hierarchy =
        Hierarchy::new("", &["{}"]).with("Layers/Role.yml", b"variables:\n  Team: Gr\xf6\xdfe");
    assert_eq!(hierarchy.problems(), ["InvalidEncoding Layers/Role.yml:2"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_a_loop_is_an_error() {
    let linked = |target, link| {
        let hierarchy =
            Hierarchy::new("", &["{}", "{}"]).with("Shared/Common.yml", "variables: {a: 1}");
        std::os::unix::fs::symlink(target, hierarchy.path(link)).unwrap();
        hierarchy
    };
    assert_eq!(
        linked("../Shared/Common.yml", "Layers/Base.yml").value("variables"),
        yaml("{a: 1}")
    );
    assert_eq!(linked("../Shared", "Layers/More").problems(), [""; 0]);
    assert_eq!(
        linked("gone.yml", "Layers/Base.yml").problems(),
        ["UnreadableFile Layers/Base.yml:0"]
    );
    for target in [".", "..", "../..", "Loop"] {
        assert_eq!(
            linked(target, "Layers/Loop").problems(),
            ["SymbolicLinkLoop Layers/Loop:0"],
            "{target}"
        );
    }
}

#[test]
fn versions_are_read_as_written() {
    let check = |configuration: &str, runner: &str| {
        let settings = format!(
            "PipelineRunnerSettings: {{ConfigurationVersion: {configuration}, PipelineRunnerVersion: {runner}}}"
        );
        let arguments = Arguments(map! { "Datum" => map! { "__Definition" => yaml(&settings) } });
        commands::test_datum_configuration(&FakeHost::new(), &arguments)
            .map_err(|error| error.to_string())
    };
    for (configuration, runner) in
        [("0.1", "0.1"), ("0.1", "1.0"), ("0.5", "2.0.0"), ("0.9.7", "12.0.0.1"), ("'0.5'", "3")]
    {
        assert_eq!(check(configuration, runner), Ok(()));
    }
    for (configuration, runner, reason) in [
        ("0.10", "1.0", "0.10 is outside the valid range (0.1 to 0.9)"),
        ("1.0", "1.0", "1.0 is outside the valid range (0.1 to 0.9)"),
        ("abc", "1.0", "for DatumConfigurationVersion is not a valid version"),
        ("0.1", "~", "for PipelineRunnerVersion is not a valid version"),
    ] {
        let expected =
            format!("[Test-DatumConfiguration] The Datum Configuration Version {reason}.");
        assert!(check(configuration, runner).unwrap_err().starts_with(&expected), "{expected}");
    }
}

#[test]
fn settings_are_empty_without_a_definition_but_nothing_compiles() {
    let hierarchy = Hierarchy::new("", &["{}"]);
    assert_eq!(read_settings(hierarchy.root()).unwrap().len(), 2);
    std::fs::rename(hierarchy.path("Datum.yml"), hierarchy.path("Datum.yaml")).unwrap();
    assert_eq!(read_settings(hierarchy.root()).unwrap(), Map::new());
    assert_eq!(
        hierarchy.compile().diagnostics[0].help.as_deref(),
        Some("Rename Datum.yaml to Datum.yml.")
    );
    hierarchy.write("Datum.yml", SETTINGS);
    assert_eq!(hierarchy.problems(), ["InvalidDefinition Datum.yml:1"]);
}

#[test]
fn a_cancelled_compile_stops() {
    let (hierarchy, host) = (Hierarchy::new("", &["{}"]), FakeHost::new());
    let repository = Repository::open(&host, hierarchy.root()).unwrap();
    host.cancellation().cancel();
    let compilation = repository.compile(&host, &repository.node_names());
    assert!(compilation.nodes.is_empty() && compilation.diagnostics[0].is_cancellation());
}

#[test]
fn tuple_keys_that_match_everything_are_refused() {
    let layer = format!("resources:\n{}", "- {name: same}\n".repeat(1_500));
    assert_eq!(
        Hierarchy::new(BY_NAME, &[&layer, &layer]).problems(),
        ["TooManyMatches Datum.yml:4"]
    );
}

#[test]
fn a_knockout_that_is_a_slip_draws_a_warning() {
    let options = format!("{BY_NAME}\n  variables: deep\n  variables/Tools: deep");
    let base =
        "variables: { Proxy: a, Tools: [wget, php7] }\nresources: [{ type: T/A, name: legacy }]";
    for (marker, meant) in [
        ("variables: { --Porxy: null }", Some("Proxy")),
        ("variables: { Tools: [--wgte] }", Some("wget")),
        ("variables: { Tools: [--WGET] }", Some("wget")),
        ("resources: [{ name: --legcay }]", Some("legacy")),
        ("variables: { --proxy: null, Tools: [--wget, --php8, --curl] }", None),
    ] {
        let problems = Hierarchy::new(&options, &[marker, base]).compile().diagnostics;
        let found: Vec<_> =
            problems.into_iter().map(|it| (it.code, it.is_error(), it.help.clone())).collect();
        let expected =
            meant.map(|it| ("MisspeltKnockout", false, Some(format!("Did you mean '{it}'?"))));
        assert_eq!(found, Vec::from_iter(expected), "{marker}");
    }
}

#[test]
fn a_knockout_that_cannot_reach_its_target_is_reported() {
    let base = "variables: { Tools: [wget], Flags: [--level, debug] }\nresources: [{ type: Composite/C, name: i }]";
    let problems = |rule: &str, node: &str| {
        Hierarchy::new(&format!("{BY_NAME}\n  variables: deep\n  {rule}"), &[node, base])
            .with("Composites/C.yml", "resources: [{ type: T/A, name: telnet }]")
            .problems()
    };
    let in_list = "variables: { Tools: [--wget, tar] }";
    assert_eq!(problems("", in_list), ["KnockoutWithoutRule Projects/Prod/web.yml:1"]);
    assert_eq!(problems("variables/Tools: MostSpecific", in_list), [""; 0]);
    assert_eq!(problems("", "variables: { Tools: [--verbose], Flags: [--debug] }"), [""; 0]);
    assert_eq!(
        problems("", "resources: [{ name: '--i::telnet' }]"),
        ["MisspeltKnockout Projects/Prod/web.yml:1"]
    );
}
