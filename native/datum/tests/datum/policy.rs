//! Who a policy holds to account for each use, however it reached the node.

use std::fs;

use pipeline_datum::{Caller, ModulePath, Repository};
use pipeline_model::host::{FakeHost, Script};
use pipeline_model::{Diagnostic, Host};
use pipeline_policy::Choice;
use tempfile::TempDir;

const DEFINITION: &str = "
ResolutionPrecedence: [Platform/Top, 'Projects/$($Node.ProjectPresence)/$($Node.Project)', Platform/Base]
PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }
DatumHandlers: { 'Datum.InvokeCommand::InvokeCommand': { SkipDuringLoad: true } }
lookup_options:
  variables: deep
  parameters: deep
  resources: { merge_hash: deep, merge_baseType_array: Sum, merge_hash_array: DeepTuple, merge_options: { tuple_keys: [name] } }
";

const POLICY: &str = "PolicyVersion: 1
Default: Allow
Layers:
  - Name: team
    Paths: [Projects/*, Team/*, Composites/Team*]
    Capabilities:
      Resources: [App/*]
      RemoteTargets: ['*.team']
      TargetOptions: []
      Credentials: []
      Environment: [PUBLIC_*]
      Secrets: [TEAM_*]
      Files: [Team/*]
      RunAs: [app-*]
      Sudo: false
      EncryptedValues: false
      DefaultTarget: false
      DatumScriptBlocks: false
      ExecutionScripts: false
  - { Name: platform, Paths: [Datum.yml, Platform/*, Composites/*] }
";

const NODE: &str = "Projects/Live/web.yml";
const BASE: &str = "Platform/Base.yml";

fn repository(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("Datum.yml", DEFINITION), ("Policy.yml", POLICY), (NODE, ""), (BASE, "")]
        .iter()
        .chain(files)
    {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn problems(folder: &TempDir, choice: &Choice) -> Vec<Diagnostic> {
    let host: &dyn Host = &FakeHost::answering(|_, call| match call.script {
        Script::Private("Get-LoadedModule") => Ok(Vec::new()),
        script => panic!("no code of the repository may run, but got {script:?}"),
    });
    let caller = Caller { policy: choice.clone(), ..Caller::default() };
    let module_path = ModulePath::of_repository(host, folder.path(), &caller).unwrap();
    match Repository::open_under(host, folder.path(), &caller, &module_path) {
        Ok(repository) => repository.compile(host, &repository.node_names()).diagnostics,
        Err(error) => error.into_parts(),
    }
}

/// Each error, up to where it names the layer.
fn errors_in(folder: &TempDir) -> Vec<String> {
    let errors = problems(folder, &Choice::default()).into_iter().filter(Diagnostic::is_error);
    errors.map(|it| it.message.split(", which is not allowed").next().unwrap().to_owned()).collect()
}

fn errors(files: &[(&str, &str)]) -> Vec<String> {
    errors_in(&repository(files))
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], part: &str) {
    let errors = errors(files);
    assert!(errors.iter().any(|error| error.contains(part)), "{errors:#?}");
}

const ROOT: &str =
    "resources: [{ name: r, type: Root/Users, properties: { Members: [admin], Note: a } }]";
const USES_ROOT: [&str; 1] = ["Resource [Root/Users/r] uses the type 'Root/Users'"];

#[test]
fn a_layer_answers_only_for_the_resources_that_it_has_a_hand_in() {
    let own = "resources: [{ name: a, type: App/Site, properties: { A: '$(toUpper $B) $env:PUBLIC_URL' } }]";
    assert_eq!(errors(&[(BASE, ROOT), (NODE, own)]), [""; 0]);
    assert_eq!(
        errors(&[(BASE, ROOT), (NODE, "resources: [{ name: r, properties: { Note: b } }]")]),
        USES_ROOT
    );
}

#[test]
fn a_layer_runs_resources_only_as_the_accounts_that_it_is_given() {
    let errors_as = |name: &str| {
        let properties = format!("{{ psdscrunascredential: {{ username: {name} }} }}");
        errors(&[(
            NODE,
            &format!("resources: [{{ name: a, type: App/Site, properties: {properties} }}]"),
        )])
    };
    assert_eq!(errors_as("root"), ["Resource [App/Site/a] uses the account 'root'"]);
    assert_eq!([errors_as("app-web"), errors_as("$Later")], [[""; 0]; 2]);
}

#[test]
fn an_item_merged_into_a_higher_layers_list_has_an_author() {
    let joins = "resources: [{ name: r, properties: { Members: [me] } }]";
    assert_eq!(errors(&[("Platform/Top.yml", ROOT), (NODE, joins)]), USES_ROOT);
}

#[test]
fn a_member_answers_to_the_instance_and_to_each_definition_on_the_way() {
    let inner = (
        "Composites/Users.yml",
        "{ parameters: { Who: }, resources: [{ name: r, type: Root/Users, properties: { A: 'x<composite=Who>' } }] }",
    );
    let instance = |kind| {
        format!("resources: [{{ name: i, type: Composite/{kind}, properties: {{ Who: me }} }}]")
    };
    let middle = (
        "Composites/TeamWrapper.yml",
        "{ parameters: { Who: }, resources: [{ name: m, type: Composite/Users, properties: { Who: x } }] }",
    );
    assert_eq!(errors(&[inner, middle, (BASE, &instance("Users"))]), [""; 0]);
    assert_refused(&[inner, (NODE, &instance("Users"))], "[Root/Users/i::r] uses the type");
    assert_refused(
        &[inner, middle, (BASE, &instance("TeamWrapper"))],
        "[Root/Users/i::m::r] uses the type",
    );
}

#[test]
fn a_variable_that_a_target_reads_answers_for_that_key() {
    let base = format!(
        "{ROOT}\ndefaultTarget: {{ action: SSH, computerName: $Where, sudo: $Root }}\nvariables: {{ Where: db.core, Root: false }}"
    );
    let with = |variables| errors(&[(BASE, &base), (NODE, variables)]);
    assert_eq!(with("variables: { Other: 1, Where: web.team }"), [""; 0]);
    assert_eq!(
        with("variables: { Where: dc.core }"),
        ["The defaultTarget uses the computer 'dc.core'"]
    );
    assert_eq!(with("variables: { Root: true }"), ["The defaultTarget uses sudo"]);
    assert_eq!(
        with("variables: { Where: root@web.team }"),
        ["The defaultTarget uses the target key 'userName'"]
    );
}

#[test]
fn an_inherited_target_is_the_platforms_until_a_resource_changes_it() {
    let base = "defaultTarget: { action: SSH, computerName: web.team, keyFilePath: /key }";
    let with = |target| {
        errors(&[
            (BASE, base),
            (NODE, &format!("resources: [{{ name: a, type: App/A, {target} }}]")),
        ])
    };
    assert_eq!(with(""), [""; 0]);
    assert_eq!(
        with("target: { computerName: other.team }"),
        ["Resource [App/A/a] uses the target key 'keyFilePath'"]
    );
    assert_refused(&[(BASE, base), (NODE, "defaultTarget: {}")], "The defaultTarget is set");
}

#[test]
fn data_that_a_handler_reads_cannot_become_code() {
    let reads = |code| {
        format!("resources: [{{ name: r, type: Root/Users, properties: {{ A: '{code}' }} }}]")
    };
    let (of_node, of_datum) = (reads("[x={ $Node.A }=]"), reads("[x={ $Datum.Team.Data.A }=]"));
    assert_eq!(errors(&[(BASE, &of_node), (NODE, "A: plain")]), [""; 0]);
    assert_refused(&[(BASE, &of_node), (NODE, "A: $(Get-Date)")], "runs PowerShell");
    assert_refused(&[(BASE, &of_datum), ("Team/Data.yml", "A: $(Get-Date)")], "runs PowerShell");

    let halves = (NODE, "{ A: '[x', B: '={ 1 }=]' }");
    for joins in [r#"[x="$($Node.A)$($Node.B)"=]"#, "[x={ $Node.A }=][x={ $Node.B }=]"] {
        assert_refused(&[(BASE, &reads(joins)), halves], "whose result is run as code");
    }
    let text_file = ("Team/Note.txt", "[x={ 1 }=]");
    assert_refused(
        &[(BASE, &reads("[x={ $Datum.Team.Note }=]")), text_file],
        "whose result is run as code",
    );

    let definition = DEFINITION.replace("Platform/Top", r#"'[x="Platform/$($Node.A)"=]'"#);
    assert_eq!(errors(&[("Datum.yml", &definition), (NODE, "A: Top")]), [""; 0]);
    assert_refused(
        &[("Datum.yml", &definition), (NODE, "A: $(Get-Date)")],
        "whose result is run as code",
    );
}

#[test]
fn a_handler_that_steers_a_target_by_a_layers_data_makes_it_an_author() {
    let base = "resources: [{ name: a, type: App/A, target: { action: SSH, computerName: '[x={ $Node.A }=]' } }]";
    assert_eq!(
        errors(&[(BASE, base), (NODE, "A: dc.core")]),
        ["Resource [App/A/a] uses the computer 'dc.core'"]
    );
}

#[test]
fn a_script_block_is_found_in_a_name_and_not_in_a_comment() {
    assert_refused(&[("Projects/Live/[x={1}=].yml", "")], "holds a Datum script block");
    assert_refused(
        &[("Team/a.json", r#"{ "A": ["\u005bx={1}=]"] }"#)],
        "holds a Datum script block",
    );
    assert_refused(&[("Stray/a.psd1", "@{ A = '[X={1}=]' }")], "holds a Datum script block");
    assert_eq!(errors(&[(NODE, "# [x={1}=]\nPath: //a[x='1']")]), [""; 0]);
}

#[test]
fn the_restricted_language_reads_nothing_of_powershells() {
    let with = |value: &str| {
        let node = format!(
            "resources:\n- name: a\n  type: App/A\n  properties:\n    A: |-\n      {value}"
        );
        errors(&[(NODE, &node)])
    };
    for code in [
        "$($ExecutionContext.SessionState)",
        "$($Error[0])",
        "${C:secret.txt}",
        "$('a' -as 'IO.FileInfo')",
        "$('a'.Trim())",
        "$(switch -File a { default { $_ } })",
    ] {
        assert_eq!(with(code), ["Resource [App/A/a] runs PowerShell in a value"], "{code}");
    }
    for harmless in ["`$host", "$($variables.Port)", "$(if ($IsLinux) { 1 } else { add 1 2 })"] {
        assert_eq!(with(harmless), [""; 0], "{harmless}");
    }
}

#[test]
fn reading_another_layers_secret_needs_what_writing_it_would() {
    let base = (
        BASE,
        "{ variables: { Db: '[ENC=AAAA]', Port: 1 }, parameters: { P: { defaultValue: '[ENC=AAAA]' } } }",
    );
    let with = |value| {
        errors(&[
            base,
            (
                NODE,
                &format!(
                    "resources: [{{ name: a, type: App/A, properties: {{ A: \"{value}\" }} }}]"
                ),
            ),
        ])
    };
    assert_eq!(with("$Port $($variables.Port)"), [""; 0]);
    for reads in [
        "$db",
        "$(variables 'Db')",
        "$($variables.Values)",
        "$(variables (concat 'D' 'b'))",
        "<params=P>",
    ] {
        assert!(with(reads)[0].contains("can read the secret in"), "{reads}");
    }
    assert_refused(
        &[(NODE, "variables: { Motd: '[ENC=AAAA]' }")],
        "The value of 'Motd' holds an encrypted value",
    );
}

#[test]
fn an_unclaimed_file_may_do_nothing_whatever_the_default() {
    let definition = DEFINITION.replace("Platform/Top", "Stray/Top");
    let folder = repository(&[
        ("Datum.yml", &definition),
        ("Stray/Top.yml", "resources: [{ name: a, type: App/A }]"),
    ]);
    let found = problems(&folder, &Choice::default());
    assert!(found.iter().any(|it| it.code == "UnclaimedFile"));
    assert!(found.iter().any(|it| it.message.contains("not allowed for layer(s) (unclaimed)")));
}

#[test]
fn the_definition_answers_to_its_own_layer() {
    let policy = POLICY.replace("[Projects/*,", "[Datum.yml, Projects/*,")
        + "Settings: { Reboot: [Fail], Engine: [Dsc*] }";
    let with =
        |from, to| errors(&[("Policy.yml", &policy), ("Datum.yml", &DEFINITION.replace(from, to))]);
    assert_eq!(with("Top", "Other"), [""; 0]);
    assert!(
        with("Platform/Top", "$(Get-Date)")[0].contains("runs PowerShell in the precedence entry")
    );
    assert!(
        with("Platform/Top", "'<%= 1 %>'")[0].contains("runs PowerShell in the precedence entry")
    );
    assert_eq!(
        with("Datum.InvokeCommand::", "Evil::"),
        ["The file 'Datum.yml' loads the handler 'Evil::InvokeCommand'"]
    );
    assert_eq!(
        with("'2.0'", "'2.0', Reboot: Ignore"),
        ["PipelineRunnerSettings.Reboot is 'Ignore', but the policy permits only: Fail."]
    );

    let denies = POLICY.replace("Allow", "Deny");
    let ships = DEFINITION.replace("'2.0'", "'2.0', ShipModules: true");
    assert_eq!(
        errors(&[("Policy.yml", &denies), ("Datum.yml", &ships)]),
        ["The file 'Datum.yml' sets ShipModules"]
    );
}

#[test]
fn a_policy_lies_beyond_the_reach_of_the_layers() {
    assert_refused(&[("Team/Policy.yml", POLICY)], "is named as a policy");
    assert_refused(&[("Policy.yaml", POLICY)], "are both policies");
    let stores =
        format!("{DEFINITION}DatumStructure: [{{ StoreName: All, StoreOptions: {{ Path: . }} }}]");
    assert_refused(&[("Datum.yml", &stores)], "a store of the configuration");
    let folder = repository(&[("Team/Mine.yml", POLICY)]);
    let choice = Choice { path: Some(folder.path().join("Team/Mine.yml")), ..Choice::default() };
    assert!(problems(&folder, &choice)[0].message.contains("lies in a sub-folder"));
}

#[cfg(unix)]
#[test]
fn a_link_lends_no_capability_in_either_direction() {
    let linked = |link: &str, to: &str| {
        let folder = repository(&[("Team/Own.yml", ROOT), ("Platform/Spare.yml", ROOT)]);
        std::os::unix::fs::symlink(folder.path().join(to), folder.path().join(link)).unwrap();
        errors_in(&folder)
    };
    assert_eq!(
        linked("Projects/Live/db.yml", "Platform/Spare.yml"),
        ["The file 'Projects/Live/db.yml' is a link to a file outside its layer"]
    );
    assert_eq!(linked("Platform/Top.yml", "Team/Own.yml"), USES_ROOT);
    assert_eq!(linked("Platform/Top.yml", "Platform/Spare.yml"), [""; 0]);
    assert_eq!(linked("Team/Again.yml", "Team/Own.yml"), [""; 0]);
}

#[test]
fn the_check_lists_every_violation_with_its_line_and_the_policys() {
    let node = "variables: { A: '[x={ 1 }=]' }\nresources:\n- name: a\n  type: Root/A\n  target: { sudo: true }";
    let folder = repository(&[(NODE, node)]);
    let found = problems(&folder, &Choice { lists_everything: true, ..Choice::default() });
    let lines = |it: &Diagnostic| {
        let policy_line = it.help.as_ref().unwrap().rsplit(':').next().unwrap().to_owned();
        format!("{} {policy_line}", it.origin.as_ref().unwrap().line)
    };
    assert_eq!(
        found.iter().map(lines).collect::<Vec<_>>(),
        ["1 18.", "4 7.", "5 15."],
        "{found:#?}"
    );
}

#[test]
fn a_template_is_judged_with_all_that_it_includes_and_reads() {
    let with = |call: &str, template| {
        let node =
            format!("resources: [{{ name: a, type: App/A, properties: {{ A: \"$({call})\" }} }}]");
        let base = (BASE, "variables: { Db: '[ENC=AAAA]', Port: 1 }");
        errors(&[base, (NODE, &node), ("Team/a.j2", template), ("Platform/key.txt", "")])
    };
    let uses_key = ["Resource [App/A/a] uses the file 'Platform/key.txt'"];
    assert_eq!(with("template './Team/a.j2'", "{{ Port }}"), [""; 0]);
    assert_eq!(with("fileText 'Platform/key.txt'", ""), uses_key);
    assert_eq!(with("template 'Team/a.j2'", "{% include 'Platform/key.txt' %}"), uses_key);
    assert_eq!(
        with("template 'Team/a.j2'", "{{ Db }}"),
        ["Resource [App/A/a] can read the secret in 'Db'"]
    );
}

#[test]
fn a_literal_property_is_no_code() {
    let node = "resources: [{ name: a, type: App/A, literal: [A], properties: { A: $(date), B: $(date) } }]";
    assert_eq!(errors(&[(NODE, node)]).len(), 1);
    assert_eq!(errors(&[(NODE, &node.replace("[A]", "[A, B]"))]), [""; 0]);
}

#[test]
fn a_variable_under_another_spelling_steers_a_target_too() {
    let base =
        "{ defaultTarget: { action: Process, sudo: $As_Root }, variables: { As_Root: false } }";
    assert_eq!(errors(&[(BASE, base)]), [""; 0]);
    assert_refused(&[(BASE, base), (NODE, "variables: { As.Root: true }")], "uses sudo");
}

#[test]
fn a_list_that_a_lower_handler_reads_from_a_layer_has_that_author() {
    let base = "resources: [{ name: r, properties: { Members: '[x={ $Node.A }=]' } }]";
    let sums = format!("{DEFINITION}default_lookup_options: {{ merge_baseType_array: Sum }}");
    let node = (NODE, "A: [x, $(Get-Date)]");
    let files = [("Datum.yml", &*sums), ("Platform/Top.yml", ROOT), (BASE, base), node];
    assert_refused(&files, "runs PowerShell");
}

const TOP: &str = "Platform/Top.yml";

#[test]
fn reading_a_resource_that_holds_a_secret_needs_what_it_needed() {
    let with = |db: &str, reads: &str| {
        let base = format!(
            "variables: {{ Db: '[ENC=AAAA]', Port: 1 }}
resources:
- {{ name: db, type: Root/Db, {db} }}
- {{ name: copy, type: Root/Db, properties: {{ A: \"$((reference 'db').A)\" }} }}
- {{ name: plain, type: Root/Db, properties: {{ A: $Port }}, preCondition: $Db -eq 1 }}"
        );
        let node = format!("resources: [{{ name: a, type: App/A, {reads} }}]");
        errors(&[(BASE, &base), (NODE, &node), ("Platform/db.j2", "{{ Db | upper }}")])
    };
    let reference = |name| format!("properties: {{ A: \"$((reference {name}).A)\" }}");
    let refused = ["Resource [App/A/a] can read the secret of [Root/Db/db]"];
    for db in [
        "properties: { A: '[ENC=AAAA]' }",
        "properties: { A: $(toUpper $Db) }",
        "properties: { A: \"$(template 'Platform/db.j2')\" }",
        "properties: { A: \"$(secret 'DB')\" }",
        "properties: { A: $env:DB_PASSWORD }",
        "properties: {}, resourceCredential: { action: Static }",
    ] {
        for reads in ["'db'", "'DB'", "'copy'", "(concat 'd' 'b')"].map(reference) {
            assert_eq!(with(db, &reads), refused, "{db} {reads}");
        }
        assert_eq!(with(db, "preCondition: (reference 'db').A -like 'a*'"), refused, "{db}");
        assert_eq!(with(db, &reference("'plain'")), [""; 0], "{db}");
    }
    assert_eq!(with("properties: { A: \"$(secret 'TEAM_DB')\" }", &reference("'copy'")), [""; 0]);
}

#[test]
fn a_value_may_not_hide_a_higher_layers_or_the_runners() {
    let (variable, parameter) =
        ("variables: { Ssh_Port: 22 }", "parameters: { ssh_port: { defaultValue: 23 } }");
    assert_eq!(
        errors(&[(TOP, variable), (NODE, parameter)]),
        ["The value of 'ssh_port' hides one of a higher layer"]
    );
    let dotted = "parameters: { Ssh.Port: { defaultValue: 23 } }";
    assert_refused(&[(TOP, variable), (NODE, dotted)], "hides one of a higher layer");
    for allowed in [[(BASE, variable), (NODE, parameter)], [(NODE, variable), (BASE, parameter)]] {
        assert_eq!(errors(&allowed), [""; 0]);
    }
    for name in ["Facts", "mode", "NodeName", "IsLinux"] {
        for layer in [
            format!("variables: {{ {name}: a }}"),
            format!("parameters: {{ {name}: {{ defaultValue: a }} }}"),
        ] {
            assert_refused(&[(NODE, &layer)], "hides what the runner gives");
            assert_eq!(errors(&[(BASE, &layer)]), [""; 0]);
        }
    }
}

#[test]
fn a_resource_may_not_take_the_name_that_another_layer_refers_to() {
    let top = "resources: [{ name: db, type: Root/Db }, { name: b, type: Root/B, preCondition: (reference 'db').On }]";
    let by_type = DEFINITION.replace("tuple_keys: [name]", "tuple_keys: [type, name]");
    let with = |node| errors(&[("Datum.yml", &by_type), (TOP, top), (NODE, node)]);
    assert_eq!(with("resources: [{ name: b, type: App/A }]"), [""; 0]);
    assert_eq!(
        with("resources: [{ name: db, type: App/A }]"),
        ["Resource [App/A/db] shares the name 'db', which a reference reads, with another layer's"]
    );
}

#[test]
fn a_templates_owner_answers_for_its_includes() {
    let base = "resources: [{ name: r, type: Root/File, properties: { A: \"$(template 'Platform/page.j2')\" } }]";
    let page = "{% include 'Platform/key.txt' %}{% include 'Team/a.j2' %}";
    let with = |template| {
        errors(&[
            (BASE, base),
            ("Platform/page.j2", page),
            ("Platform/key.txt", ""),
            ("Team/a.j2", template),
            ("Team/b.j2", ""),
        ])
    };
    assert_eq!(with("{% include 'Team/b.j2' %}"), [""; 0]);
    for template in ["{% include 'Platform/key.txt' %}", "{% import './Platform/key.txt' as key %}"]
    {
        assert_eq!(with(template), ["The template 'Team/a.j2' uses the file 'Platform/key.txt'"]);
    }
}

#[test]
fn a_variable_that_asks_for_another_carries_its_secrets_and_its_authors() {
    let platform = "variables: { Db: { Login: $(secret 'DB_LOGIN') } }";
    for asking in ["$(variables 'Db')", "x$((variables 'Db').Login)"] {
        let found = errors(&[(BASE, platform), (NODE, &format!("variables:\n  Mine: {asking}"))]);
        assert!(matches!(&found[..], [only] if only.contains("'Mine'")), "{found:?}");
    }

    let platform = "defaultTarget: { action: SSH, computerName: $Address }
variables: { Address: $(variables 'Inner'), Inner: $(variables 'Wanted') }";
    let asking_for = |host: &str| {
        errors(&[(BASE, platform), (NODE, &format!("variables: {{ Wanted: {host} }}"))])
    };
    assert_eq!(asking_for("web.team"), [""; 0]);
    assert!(matches!(&asking_for("vault.corp")[..], [only] if only.contains("vault.corp")));
}

#[test]
fn a_refused_module_stops_only_the_resources_that_need_it_on_the_runner() {
    let with = |target: &str, settings: &str| {
        let definition = DEFINITION.replace("'2.0'", &format!("'2.0', {settings}"));
        let base = format!("resources: [{{ name: r, type: Acme/Site, target: {target} }}]");
        let module = ("Modules/Acme/Acme.psm1", "");
        errors(&[("Datum.yml", &definition), (BASE, &base), module])
    };
    let refusal = "Resource [Acme/Site/r] cannot run. The module 'Acme' is not used. \
                   The file 'Modules/Acme/Acme.psm1' is part of a PowerShell module";
    let remote = "{ action: SSH, computerName: web }";

    assert_eq!(with("{ action: Process }", ""), [refusal]);
    assert_eq!(with(remote, "ShipModules: true"), [refusal]);
    assert_eq!(with(remote, ""), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_module_is_judged_by_what_its_links_lead_to() {
    let policy = POLICY.replace("Platform/*,", "Platform/*, Modules/*,");
    let linking_to = |target: &str| {
        let folder = repository(&[
            ("Policy.yml", &policy),
            (BASE, "resources: [{ name: r, type: Acme/Site }]"),
            ("Modules/Acme/Acme.psm1", ""),
            ("Platform/Scripts/shared.ps1", ""),
            ("Team/Scripts/shared.ps1", ""),
        ]);
        std::os::unix::fs::symlink(target, folder.path().join("Modules/Acme/Private")).unwrap();
        errors_in(&folder)
    };

    assert_eq!(linking_to("../../Platform/Scripts"), [""; 0]);
    for target in ["../../Team/Scripts", "../../Team/Scripts/shared.ps1", "../../Team/Later"] {
        let found = linking_to(target);
        assert!(
            matches!(&found[..], [only] if only.contains("The module 'Acme' is not used.")),
            "{target}: {found:?}"
        );
    }
}
