//! Layers that are not there: which are mistakes, and what is said of them.

use pipeline_model::host::FakeHost;

use crate::hierarchy::{Hierarchy, assert_spelt};

const OWN: &str = r"Projects\$($Node.ProjectPresence)\$($Node.Project)";
const ROLE: &str = r"Roles\$($Node.Role)";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:2cf2\nsize 5\n";

/// The node `web01`, with these entries, and these settings on the third line of `Datum.yml`.
fn hierarchy(entries: &[&str], settings: &str, node: &str) -> Hierarchy {
    let definition = format!(
        "ResolutionPrecedence: {entries:?}\nPipelineRunnerSettings: {{ ConfigurationVersion: 0.1, PipelineRunnerVersion: 2.0,\n  {settings} }}"
    );
    Hierarchy::new("", &[])
        .with("Datum.yml", definition)
        .with("Projects/Prod/web01.yml", node)
        .with("Roles/web.yml", "")
        .with("Roles/rack7.yml", "")
        .with("Roles/db.yml", "")
}

/// The place of the one problem, whether it is an error, and all that it says.
#[track_caller]
fn only_problem(hierarchy: &Hierarchy) -> (String, bool, String) {
    let compilation = hierarchy.compile();
    let [problem] = &compilation.diagnostics[..] else { panic!("{compilation:?}") };
    (hierarchy.code_and_place(problem), problem.is_error(), problem.to_line())
}

#[test]
fn a_name_that_is_close_to_a_layers_is_an_error() {
    for (entry, node, place) in [
        (ROLE, "Site: a\nRole: wbe", "Projects/Prod/web01.yml:2"),
        ("Roles/wbe", "{}", "Datum.yml:1"),
        ("[x={ 'Roles/wbe' }=]", "{}", "Datum.yml:1"),
    ] {
        let (found, is_error, line) = only_problem(&hierarchy(&[OWN, entry], "", node));
        assert_eq!((found, is_error), (format!("LayerNotFound {place}"), true));
        assert!(line.contains("'Roles/wbe'") && line.contains("Did you mean 'web'?"), "{line}");
    }
}

#[test]
fn a_misspelt_key_or_a_list_written_as_text_is_an_error() {
    for (node, code, advice) in [
        ("Rloe: web", "MisspeltKey", "Did you mean 'Role'?"),
        ("Roles: [web]", "MisspeltKey", "Did you mean 'Role'?"),
        ("Role: web, db", "LayerNotFound", "a list"),
        ("Role: web.yml", "LayerNotFound", "Did you mean 'web'?"),
        ("Role: -web -db", "LayerNotFound", "a list, [web, db]"),
        ("Role: [db, wbe]", "LayerNotFound", "Did you mean 'web'?"),
    ] {
        let (found, is_error, line) = only_problem(&hierarchy(&[OWN, ROLE], "", node));
        assert_eq!((found, is_error), (format!("{code} Projects/Prod/web01.yml:1"), true));
        assert!(line.contains(advice), "{line}");
    }
    for node in ["Rule: strict", "Rule: web\nRole: ~"] {
        assert_eq!(hierarchy(&[OWN, ROLE], "", node).problems(), [""; 0], "{node}");
    }
    let both = [OWN, ROLE, r"Roles\$($Node.Roles)"];
    assert_eq!(hierarchy(&both, "", "Roles: [web]").problems(), [""; 0]);
}

/// The items that the layers under `entry` give to one summed list.
fn summed(entry: &str, node: &str) -> String {
    let summing = "Engine: Direct }\nlookup_options: { variables: deep, variables/From: { merge_baseType_array: Sum }";
    let mut hierarchy = hierarchy(&[entry], summing, node);
    for layer in ["web", "db", "web-db", "$db", "web/a", "db/a", "db/b", "web/web", "db/db"] {
        let folder = if layer.contains('/') { "Sites" } else { "Roles" };
        let text = format!("variables: {{ From: ['{}'] }}", layer.replace('$', "dollar-"));
        hierarchy = hierarchy.with(&format!("{folder}/{layer}.yml"), text);
    }
    let compilation = hierarchy.compile();
    assert!(compilation.diagnostics.is_empty(), "{compilation:?}");
    let variables = compilation.nodes[0].document.get("variables").unwrap().as_map().unwrap();
    let items = variables.get("From").map_or(&[][..], pipeline_model::Value::items);
    items.iter().map(|item| item.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_item_of_a_list_is_a_layer_and_the_first_is_the_highest() {
    for (entry, node, layers) in [
        (ROLE, "Role: [web, db]", "web db"),
        (ROLE, "Role: [db, proxy, web, DB]", "db web"),
        (ROLE, "Role: [db]", "db"),
        (ROLE, "Role: []", ""),
        (ROLE, "Role: [web, $db]", "web dollar-db"),
        (r"Roles\$($Node.Role[1])", "Role: [web, db]", "db"),
        (r"Roles\$($Node.Role -join '-')", "Role: [web, db]", "web-db"),
        (r"Sites\$($Node.Role)\$($Node.Zone)", "Role: [web, db]\nZone: [b, a]", "web/a db/b db/a"),
        (r"Sites\$($Node.Role)\$($Node.Role)", "Role: [web, db]", "web/web db/db"),
    ] {
        assert_eq!(summed(entry, node), layers, "{entry} {node}");
    }
}

#[test]
fn lists_may_give_only_so_many_layers() {
    let items: Vec<_> = (0..40).collect();
    let node = format!("A: {items:?}\nB: {items:?}");
    let (found, ..) = only_problem(&hierarchy(&[r"Roles\$($Node.A)\$($Node.B)"], "", &node));
    assert_eq!(found, "TooManyLayers Datum.yml:1");
}

#[test]
fn a_node_name_that_is_derived_from_the_files_name_chooses_the_nodes_own_layer() {
    let node = "NodeName: '[x={ $Node.Name }=]'\nvariables: { Own: 1 }";
    let compilation = hierarchy(&[r"Projects\Prod\$($Node.NodeName)"], "", node).compile();
    let variables = compilation.nodes[0].document.get("variables").unwrap();
    assert!(variables.as_map().unwrap().contains_key("Own"), "{compilation:?}");
}

#[test]
fn a_layer_that_only_some_nodes_have_draws_nothing() {
    for node in ["Role: WEB", "Role: proxy", "Role: rack8", "Role: dc", "Role: ~", "{}"] {
        let entries = [OWN, ROLE, r"Roles\$($Node.Project)"];
        let hierarchy = hierarchy(&entries, "", node).with("Roles/wab01.yml", "");
        assert_eq!(hierarchy.problems(), [""; 0], "{node}");
    }
}

#[test]
fn a_required_layer_must_exist() {
    let required = "RequiredLayers: ['roles/$($Node.Role)']";
    assert_eq!(hierarchy(&[OWN, ROLE], required, "Role: web").problems(), [""; 0]);
    for (node, line, advice) in [
        ("Role: wbe", 1, "Did you mean 'web'?"),
        ("Role: proxy", 1, "an empty file will do"),
        ("Site: a", 0, "Give the node the key 'Role'."),
    ] {
        let (found, is_error, text) = only_problem(&hierarchy(&[OWN, ROLE], required, node));
        assert_eq!(found, format!("RequiredLayerMissing Projects/Prod/web01.yml:{line}"));
        assert!(is_error && text.contains(advice), "{text}");
    }
    let misspelt = hierarchy(&[OWN, ROLE], r"RequiredLayers: 'Roles\$($Node.Rol)'", "Role: web");
    let (found, is_error, text) = only_problem(&misspelt);
    assert!(found == "InvalidSetting Datum.yml:3" && is_error && text.contains(ROLE), "{text}");
}

#[test]
fn a_node_file_that_is_none_of_its_layers_is_explained() {
    let by_stage = r"Projects\$($Node.Place.Stage)\$($Node.Project)";
    assert_eq!(hierarchy(&[by_stage], "", "Place: {Stage: Prod}").problems(), [""; 0]);
    assert_eq!(hierarchy(&[ROLE], "", "Role: web").problems(), [""; 0]);
    for (entry, node, line, cause) in [
        (by_stage, "Place:\n  Stage:", 2, "its key 'Place.Stage' is null"),
        (by_stage, "{}", 0, "its key 'Place' is null"),
        (ROLE, "variables: {A: 1}", 0, "no ResolutionPrecedence entry leads to it"),
    ] {
        let (found, is_error, text) = only_problem(&hierarchy(&[entry], "", node));
        assert_eq!(found, format!("NodeFileUnused Projects/Prod/web01.yml:{line}"));
        assert!(is_error == node.contains("variables") && text.contains(cause), "{text}");
    }
}

#[test]
fn an_empty_submodule_is_an_error_for_whoever_reaches_it() {
    let list = "[submodule \"a\"]\n\tpath = Docs\n[submodule \"b\"]\n\tpath = Shared/Roles\n";
    let with_submodules = |hierarchy: Hierarchy| {
        for folder in ["Docs", "Shared/Roles", "Shared/Empty"] {
            std::fs::create_dir_all(hierarchy.path(folder)).unwrap();
        }
        hierarchy.with(".gitmodules", list)
    };
    let unreached = with_submodules(hierarchy(&[OWN, "Shared/Empty/web"], "", "{}"));
    assert_eq!(unreached.problems(), [""; 0]);

    let store = "DatumStructure: [{StoreName: Layers, StoreOptions: {Path: Shared/Roles/data}}]";
    for reaching in [
        hierarchy(&[OWN, "Shared/Roles/web"], "", "{}"),
        hierarchy(&[OWN], "", "variables: {A: '[x={ $Datum.Shared.Roles.web }=]'}"),
        Hierarchy::new(store, &["{}"]),
    ] {
        let (found, is_error, text) = only_problem(&with_submodules(reaching));
        assert!(found == "EmptySubmodule .gitmodules:4" && is_error, "{found}");
        assert!(text.contains("'Shared/Roles'"), "{text}");
    }
}

#[test]
fn a_git_lfs_pointer_is_never_content() {
    let layer = Hierarchy::new("", &["{}", POINTER]);
    assert_eq!(layer.problems(), ["LfsPointer Layers/Role.yml:0"]);
    let text = Hierarchy::new("", &["{}"]).with("Layers/Role/variables/Banner.txt", POINTER);
    assert_eq!(text.problems(), ["LfsPointer Layers/Role/variables/Banner.txt:0"]);

    let host = FakeHost::answering(|_, _| Ok(POINTER.lines().map(Into::into).collect()));
    let read = Hierarchy::new("", &["variables: {A: '[x={ Get-Content banner.txt }=]'}"]);
    assert_eq!(read.compile_on(&host).diagnostics[0].code, "LfsPointer");
}

#[test]
fn the_default_target_merges_by_its_keys_unless_a_rule_says_otherwise() {
    let layers =
        ["defaultTarget: {computerName: web}", "defaultTarget: {action: SSH, computerName: x}"];
    let merged = |options| Hierarchy::new(options, &layers).value("defaultTarget");
    assert_spelt(
        &merged("default_lookup_options: MostSpecific"),
        "{computerName: web, action: SSH}",
        "",
    );
    assert_spelt(
        &merged("lookup_options: {defaultTarget: MostSpecific}"),
        "{computerName: web}",
        "",
    );
    assert!(!Hierarchy::new("", &["{}"]).compile().nodes[0].document.contains_key("defaultTarget"));
}

#[test]
fn leading_zeros_lead_to_their_layer_and_never_skip_one() {
    let with_sites = |node| {
        hierarchy(&[OWN, r"Sites\s$($Node.Site)"], "", node)
            .with("Sites/s01.yml", "variables: { Floor: 1 }")
            .with("Sites/s20.yml", "")
    };
    for (node, meant) in [("Site: 1", "s01"), ("Site: 020", "s20")] {
        let (place, is_error, said) = only_problem(&with_sites(node));
        assert_eq!((&*place, is_error), ("LayerNotFound Projects/Prod/web01.yml:1", true));
        assert!(said.contains(&format!("Did you mean '{meant}'?")), "{said}");
    }
    for node in ["Site: '01'", "Site: 01"] {
        assert_spelt(&with_sites(node).value("variables"), "{ Floor: 1 }", node);
    }
    assert_eq!(with_sites("Site: 2").problems(), [""; 0]);
}
