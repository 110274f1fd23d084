//! A composite's token within a longer text gives its argument's value, or an error.

use pipeline_model::Value;

use crate::hierarchy::{Hierarchy, yaml};

/// An instance that gives `argument` for `P`, of a composite whose one member has the keys `member`.
fn instance(argument: &str, member: &str) -> Hierarchy {
    let node = format!(
        "variables: {{ Tier: prod }}\nresources:\n- type: Composite/C\n  name: i\n  properties:\n    P: {argument}"
    );
    let composite =
        format!("parameters: {{ P: /srv }}\nresources: [{{ type: T/A, name: m, {member} }}]");
    Hierarchy::new("", &[&node]).with("Composites/C.yml", composite)
}

fn member(hierarchy: &Hierarchy) -> Value {
    let mut member = hierarchy.value("resources").items()[0].as_map().unwrap().clone();
    member.remove("type");
    member.remove("name");
    member.into()
}

#[test]
fn a_token_is_written_as_its_place_needs_it() {
    for (argument, written, expected) in [
        ("false", "preCondition: -not <composite=P>", "preCondition: -not $false"),
        (
            "false",
            "properties: { A: '<composite=P> $(not <composite=P>)' }",
            "properties: { A: 'False $(not $false)' }",
        ),
        (
            "false",
            "properties: { A: $(<composite=P>) }, literal: A",
            "properties: { A: $(False) }, literal: A",
        ),
        (
            "false",
            "preExecutionScript: Set-Rule -Open:$<composite=P>",
            "preExecutionScript: Set-Rule -Open:$False",
        ),
        (
            "012345678901",
            "properties: { A: id <composite=P> }",
            "properties: { A: id 012345678901 }",
        ),
        (
            "O'Neil",
            r#"preCondition: "'<composite=P>' -eq $A""#,
            r#"preCondition: "'O''Neil' -eq $A""#,
        ),
        (
            "O'Neil",
            r#"properties: { A: "it's '<composite=P>'" }"#,
            r#"properties: { A: "it's 'O'Neil'" }"#,
        ),
        ("$Tier", r#"preCondition: '"<composite=P>" -eq 1'"#, r#"preCondition: '"$Tier" -eq 1'"#),
        (
            "pa$word",
            r#"preCondition: "'<composite=P>' -eq 1""#,
            r#"preCondition: "'pa$word' -eq 1""#,
        ),
        (
            r#"say "hi""#,
            r#"preCondition: '"<composite=P>" -eq 1'"#,
            r#"preCondition: '"say `"hi`"" -eq 1'"#,
        ),
        (
            "$Tier",
            "properties: { A: '<composite=P>_db <composite=P>:80 <composite=P>/a' }",
            "properties: { A: '${Tier}_db ${Tier}:80 $Tier/a' }",
        ),
        (
            "$Tier -eq 'prod'",
            "preCondition: -not <composite=P>",
            "preCondition: -not ($Tier -eq 'prod')",
        ),
        ("$Port + 1", "preCondition: <composite=P> * 2", "preCondition: ($Port + 1) * 2"),
        (
            "10.0.0.1",
            "preExecutionScript: 'if ($On) { <composite=P> }; ping <composite=P>:80'",
            "preExecutionScript: \"if ($On) { '10.0.0.1' }; ping 10.0.0.1:80\"",
        ),
        ("'007'", "preCondition: $Id -eq <composite=P>", "preCondition: $Id -eq '007'"),
        ("0.50", "preCondition: $Load -lt <composite=P>", "preCondition: $Load -lt 0.50"),
        ("'80'", "preCondition: $Id -eq <composite=P>", "preCondition: $Id -eq 80"),
        (
            "$Tier -Force",
            "preExecutionScript: Clear-Pool <composite=P>",
            "preExecutionScript: Clear-Pool $Tier -Force",
        ),
        (
            "$env:TEMP",
            "properties: { A: cd <composite=P> }, literal: A",
            "properties: { A: 'cd $env:TEMP' }, literal: A",
        ),
        ("''", "properties: { A: <composite=P>/cache }", "properties: { A: /cache }"),
        ("null", "properties: { A: <composite=P> }", "properties: { A: null }"),
    ] {
        assert_eq!(
            member(&instance(argument, written)),
            yaml(&format!("{{ {expected} }}")),
            "{written}"
        );
    }
}

#[test]
fn a_token_that_could_not_give_its_value_there_is_an_error() {
    let (in_member, in_argument) =
        ("CompositeTokenNotText Composites/C.yml:2", "SecretOutOfPlace Projects/Prod/web.yml:6");
    for (argument, written, expected) in [
        ("$Tier", r#"preCondition: "'<composite=P>' -ne 'prod'""#, in_member),
        ("$(nodeName)", r#"properties: { A: "$(toUpper '<composite=P>')" }"#, in_member),
        ("$env:STAGE", r#"preCondition: "'<composite=P>' -ne 'prod'""#, in_member),
        ("$($Facts.System)", r#"preCondition: "'<composite=P>' -ne 'Linux'""#, in_member),
        ("$Tier", "properties: { A: run <composite=P> }, literal: A", in_member),
        ("$Tier", "properties: { A: <composite=P> }, literal: A", in_member),
        ("3.10", "properties: { A: '$($Image[<composite=P>])' }", in_member),
        ("0027", "properties: { A: '$(template a.j2 @{ Umask = <composite=P> })' }", in_member),
        ("<params=Port>", "properties: { A: listen <composite=P> }", in_member),
        ("null", "properties: { A: <composite=P>/cache }", in_member),
        ("$(secret 'PW')", "properties: { A: pw=<composite=P> }, literal: [a]", in_argument),
        ("$(secret 'PW')", "properties: { A: <composite=P> }, literal: A", in_argument),
        (
            "a\n  overrides: { m: { properties: { A: /data/<composite=P> } } }",
            "properties: {}",
            "InvalidCompositeInstance Projects/Prod/web.yml:7",
        ),
    ] {
        assert_eq!(instance(argument, written).problems(), [expected], "{argument}: {written}");
    }
}

#[test]
fn a_comment_in_a_guard_ends_before_the_bracket_that_joins_it() {
    let hierarchy = instance("a\n  preCondition: $A", "preCondition: '$B # why'");
    assert_eq!(member(&hierarchy), yaml(r#"preCondition: "($A) -and ($B # why\n)""#));
}
