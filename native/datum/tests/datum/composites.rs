//! Composite resources.

use pipeline_model::Value;

use crate::hierarchy::{BY_NAME, Hierarchy, yaml};

const SHARE: &str = "parameters:
  Folder:
  Quota: 10
  Readers: { defaultValue: [all], description: Who may read }
resources:
  - { name: Dir, type: A/Folder, properties: { Path: '/srv/<composite=Folder>/$Site', Readers: '<Composite= readers >' } }
  - { name: Cap, type: A/Quota, dependsOn: A/Folder/Dir, condition: $Limit, properties: { Gb: '<composite=Quota>', Note: '$Later' } }
";

fn with_share(resources: &str) -> Hierarchy {
    Hierarchy::new(BY_NAME, &[&format!("resources: {resources}")])
        .with("Composites/Share.yml", SHARE)
}

fn column(resources: &Value, key: &str) -> Value {
    resources.items().iter().map(|resource| resource.as_map().unwrap().get(key).cloned()).collect()
}

#[test]
fn an_instance_merges_by_name_and_becomes_its_members() {
    let hierarchy = with_share("[{name: First, type: A/B}, {name: Hr, properties: {Quota: 1.50}}]")
        .with(
            "Layers/Role.yml",
            "resources: [{name: Hr, type: composite/share, properties: {Folder: hr}}]",
        );
    let expected = "
- { name: First, type: A/B }
- { name: 'Hr::Dir', type: A/Folder, properties: { Path: /srv/hr/$Site, Readers: [all] } }
- { name: 'Hr::Cap', type: A/Quota, dependsOn: 'A/Folder/Hr::Dir', condition: $Limit, properties: { Gb: 1.50, Note: '$Later' } }";
    let resources = hierarchy.value("resources");
    assert_eq!(resources, yaml(expected));

    let cap = resources.items()[2].as_map().unwrap();
    assert_eq!(
        cap.origin().unwrap().to_string(),
        format!("{}:7", hierarchy.path("Composites").join("Share.yml").display())
    );
    assert!(
        cap.get("properties")
            .unwrap()
            .as_map()
            .unwrap()
            .origin_of("Gb")
            .unwrap()
            .file
            .ends_with("web.yml")
    );
}

#[test]
fn members_inherit_from_their_instance_and_take_its_overrides() {
    let resources = with_share(
        "[{name: Hr, type: Composite/Share, properties: {Folder: hr}, dependsOn: [X/Y/z, 'A/Folder/Hr::Dir'], notify: X/Y/n,
  condition: true, target: {action: SSH}, overrides: {cap: {properties: {gb: 99}, target: ~}}}]",
    )
    .value("resources");
    assert_eq!(column(&resources, "dependsOn").items()[1], yaml("['A/Folder/Hr::Dir', X/Y/z]"));
    assert_eq!(column(&resources, "notify"), yaml("[[X/Y/n], [X/Y/n]]"));
    assert_eq!(column(&resources, "preCondition"), yaml("[true, ($true) -and ($Limit)]"));
    assert_eq!(column(&resources, "condition"), yaml("[~, ~]"));
    assert_eq!(column(&resources, "target"), yaml("[{action: SSH}, ~]"));
    assert_eq!(column(&resources, "properties").items()[1], yaml("{Gb: 99, Note: '$Later'}"));
}

#[test]
fn a_members_target_without_an_action_changes_keys_of_the_instances() {
    let resources = with_share(
        "[{name: Hr, type: Composite/Share, properties: {Folder: hr},
  target: {action: SSH, computerName: a, userName: ops}, overrides: {cap: {target: {computerName: b}}}}]",
    )
    .value("resources");
    assert_eq!(
        column(&resources, "target").items()[1],
        yaml("{action: SSH, computerName: b, userName: ops}")
    );
}

#[test]
fn an_override_of_a_property_outside_properties_is_an_error() {
    let hierarchy = with_share(
        "[{name: Hr, type: Composite/Share, properties: {Folder: hr}, overrides: {cap: {gb: 99}}}]",
    );
    assert!(
        matches!(&hierarchy.problems()[..], [only] if only.starts_with("InvalidCompositeInstance"))
    );
}

#[test]
fn a_link_to_a_large_instance_stays_one_unless_a_stranger_shares_its_prefix() {
    let members: Vec<_> = (0..17).map(|number| format!("{{name: m{number}, type: A/B}}")).collect();
    let links_of_first = |more: &str| {
        let resources = format!(
            "[{{name: L, type: A/B, dependsOn: composite/big/HR}}, {{name: Hr, type: Composite/Big}}{more}]"
        );
        let hierarchy = with_share(&resources)
            .with("Composites/Big.yml", format!("resources: [{}]", members.join(", ")));
        column(&hierarchy.value("resources"), "dependsOn").items()[0].clone()
    };
    assert_eq!(links_of_first(""), "Composite/Big/Hr".into());
    assert_eq!(links_of_first(", {name: 'Hr::other', type: A/B}").items().len(), 17);
}

#[test]
fn a_link_to_an_instance_reaches_all_its_leaves() {
    let team = "{parameters: {Id: }, resources: [{name: Files, type: Composite/Share, properties: {Folder: '<composite=Id>'}},
  {name: Mail, type: A/Box, dependsOn: Composite/Share/Files}]}";
    let resources = with_share("[{name: Last, type: A/B, dependsOn: COMPOSITE/team/hr}, {name: Hr, type: Composite/Team, properties: {Id: 7}}]")
        .with("Composites/Team.yml", team)
        .value("resources");
    assert_eq!(
        column(&resources, "name"),
        yaml("[Last, 'Hr::Files::Dir', 'Hr::Files::Cap', 'Hr::Mail']")
    );
    let (dir, cap) = ("'A/Folder/Hr::Files::Dir'", "'A/Quota/Hr::Files::Cap'");
    let expected = format!("[[{dir}, {cap}, 'A/Box/Hr::Mail'], ~, {dir}, [{dir}, {cap}]]");
    assert_eq!(column(&resources, "dependsOn"), yaml(&expected));
}

#[track_caller]
fn assert_fails(hierarchy: &Hierarchy, part: &str) {
    let compilation = hierarchy.compile();
    let error = compilation.diagnostics.first().unwrap_or_else(|| panic!("no error with: {part}"));
    assert!(
        error.message.starts_with("[Expand-CompositeResource] ") && error.message.contains(part),
        "{error}"
    );
    assert!(compilation.nodes.is_empty() && error.origin.is_some(), "{error:?}");
}

#[test]
fn mistakes_in_an_instance_fail_the_compile() {
    let hr = "name: Hr, type: Composite/Share, properties: {Folder: hr}";
    for (resource, part) in [
        (
            "name: Hr, type: Composite/Shar".to_owned(),
            "refers to composite 'Shar', which is not defined. Defined composites: Share",
        ),
        (
            "name: Hr, type: Composite/Share".into(),
            "does not set the required parameter(s) 'Folder'",
        ),
        ("type: Composite/Share".into(), "has no 'name'"),
        (hr.replace("Folder", "Foldr"), "sets 'Foldr', which composite 'Share' does not declare"),
        (hr.replace(": hr", ": [a]"), "embeds '<composite=Folder>' inside a longer string"),
        (format!("{hr}, postCondition: x"), "which is not supported on a composite instance"),
        (format!("{hr}, dependOn: x"), "unknown key 'dependOn'"),
        (
            format!("{hr}, overrides: {{Nope: {{}}}}"),
            "overrides 'Nope', which is not a resource of composite 'Share'",
        ),
        (format!("{hr}, overrides: {{Dir: {{type: A/B}}}}"), "overrides the 'type'"),
        (
            format!("{hr}}}, {{name: 'hr::dir', type: A/Folder"),
            "produced the resource [A/Folder/hr::dir] more than once",
        ),
        (
            "name: a, type: A/B, notify: Composite/Share/Hr".into(),
            "which is not a composite instance in this configuration",
        ),
    ] {
        assert_fails(&with_share(&format!("[{{{resource}}}]")), part);
    }
}

#[test]
fn mistakes_in_a_definition_fail_the_compile() {
    let member = "{name: m, type: A/B}";
    for (definition, part) in [
        ("resources: []".to_owned(), "has no resources"),
        ("resources: [{name: m}]".into(), "without a 'name' or a 'type'"),
        (format!("resources: [{member}, {member}]"), "defines the resource [A/B/m] more than once"),
        (format!("{{params: , resources: [{member}]}}"), "unknown key 'params'"),
        (format!("{{parameters: {{P: [1]}}, resources: [{member}]}}"), "is a bare list"),
        (
            format!("{{parameters: {{P: {{default: 1}}}}, resources: [{member}]}}"),
            "unknown key 'default'",
        ),
        (
            "resources: [{name: '<composite=P>', type: A/B}]".into(),
            "uses the token '<composite=P>', but the composite declares no parameter named 'P'",
        ),
        ("resources: [{name: m, type: Composite/Two}]".into(), "is recursive: One -> Two -> One"),
    ] {
        let hierarchy = with_share("[{name: i, type: Composite/One}]")
            .with("Composites/One.yml", definition)
            .with("Composites/Two.yml", "resources: [{name: m, type: Composite/One}]");
        assert_fails(&hierarchy, part);
    }
}

#[test]
fn what_is_no_definition_is_skipped_with_a_warning() {
    let hierarchy = with_share("[]")
        .with("Composites/List.yml", "[1]")
        .with("Composites/Old/A.yml", "")
        .with("Composites/README.md", "");
    assert_eq!(
        hierarchy.problems(),
        ["SkippedComposite Composites/List.yml:0", "SkippedComposite Composites/Old:0"]
    );
    assert_eq!(hierarchy.compile().nodes.len(), 1);
}

#[test]
fn nesting_cannot_multiply_without_bound() {
    let tower = |levels: usize, members: usize, copies: usize| {
        let hierarchy = with_share("[{name: top, type: Composite/L1, properties: {P: x}}]");
        for level in 1..=levels {
            let kind =
                if level == levels { "A/B".into() } else { format!("Composite/L{}", level + 1) };
            let tokens = vec!["'<composite=P>'"; copies].join(", ");
            let member =
                |index| format!("{{name: m{index}, type: {kind}, properties: {{P: [{tokens}]}}}}");
            let members: Vec<_> = (0..members).map(member).collect();
            hierarchy.write(
                &format!("Composites/L{level}.yml"),
                format!("{{parameters: {{P: }}, resources: [{}]}}", members.join(", ")),
            );
        }
        hierarchy
    };
    assert_eq!(tower(10, 1, 1).value("resources").items().len(), 1);
    assert_fails(&tower(11, 1, 1), "more than 10 levels");
    assert_fails(&tower(9, 10, 1), "more than 10000 resources");
    assert_fails(&tower(9, 1, 50), "copy more than");
}
