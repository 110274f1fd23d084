//! `Compare-DscRunnerConfiguration`, as docs/reviewing.md describes it.

use std::fs;

use pipeline_test_support::{Sandbox, optional_program};
use serde_json::json;

use crate::scaffold::{commit, edit, git, scaffold};
use crate::{files_below, succeeded};

/// The default view of a comparison that must succeed, with its warnings.
fn shown(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let script = format!("Compare-DscRunnerConfiguration {arguments} | Out-String -Width 400");
    let text = succeeded(sandbox.run(&script));
    text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

fn with_resource(variables: &str, keys: &str) -> String {
    format!("variables: {{ {variables} }}\nresources:\n  - {{ name: R, type: A/B, {keys} }}\n")
}

#[test]
fn equal_changes_are_one_and_point_at_the_line_behind_them() {
    let sandbox = scaffold("");
    sandbox.write("repo/Projects/Production/web03.yml", "Role: Web");
    sandbox.write("repo/Projects/Production/web04.yml", "Role: Web");
    sandbox.copy(sandbox.path("repo"), "old");
    edit(&sandbox, "repo/Baselines/Common.yml", "warning", "error");
    edit(&sandbox, "repo/Roles/Web.yml", "Builtin/Directory/Root", "[Builtin/Directory/Root]");
    fs::remove_file(sandbox.path("repo/Projects/Production/web04.yml")).unwrap();
    let stays = "  It is no longer managed, and stays on the host as it is.";
    assert_eq!(
        shown(&sandbox, "old repo"),
        [
            "Removed (node) on web04 (node removed)",
            "  The node is no longer managed, and its host stays as it is.",
            "Removed Builtin/Command/Reload on web04 (node removed)",
            stays,
            "Removed Builtin/Directory/Pages on web04 (node removed)",
            stays,
            "Removed Builtin/Directory/Root on web04 (node removed)",
            stays,
            "Removed Builtin/File/Logging on web04 (node removed)",
            stays,
            "Removed Builtin/File/Site on web04 (node removed)",
            stays,
            "Removed Starter/JsonValue/Domain on web04 (node removed)",
            stays,
            "Changed Builtin/File/Logging on web01, web03",
            "  Content: level=warning -> level=error  [Baselines/Common.yml:5]",
        ]
    );
    let run = sandbox.json(
        "$nodes = (Compare-DscRunnerConfiguration old repo).NodeName | Sort-Object -Unique
         (Invoke-DscRunner -ConfigurationSourcePath repo -Mode DryRun -Node $nodes).Configurations.NodeName",
    );
    assert_eq!(run, json!(["web01", "web03"]));
}

#[test]
fn an_edit_to_a_module_touches_the_nodes_that_use_it_or_a_module_that_needs_it() {
    let sandbox = scaffold("");
    let manifest =
        |needs: &str| format!("@{{ ModuleVersion = '1.0'; RequiredModules = @({needs}) }}");
    sandbox.write("repo/Modules/Acme/Acme.psd1", manifest("'Shared'"));
    sandbox.write("repo/Modules/Shared/Shared.psd1", manifest(""));
    sandbox.write("repo/Projects/Production/db01.yml", "Role: Db");
    sandbox.write("repo/Roles/Db.yml", "resources: [{ type: Acme/Db, name: db, properties: {} }]");
    sandbox.write("repo/.gitignore", "*.log");
    commit(&sandbox, "repo");
    let touched =
        || sandbox.json("(Compare-DscRunnerConfiguration HEAD -Path repo).NodeName -join ' '");

    sandbox.write("repo/Modules/Acme/build.log", "not in any revision");
    assert_eq!(touched(), "");
    sandbox.write("repo/Modules/Shared/Helper.ps1", "1");
    assert_eq!(touched(), "db01");
    let lines = shown(&sandbox, "HEAD -Path repo").join("\n");
    assert!(lines.contains("(module)") && lines.contains("Modules/Shared/Helper.ps1"), "{lines}");
}

#[test]
fn a_secret_is_said_to_change_and_never_shown() {
    let sandbox = scaffold("");
    let keys = "properties: { Password: own-#, Url: 'db://$DbPassword', Copy: 'x own-#', Home: $env:PATH, Sealed: $Blob }";
    let layer = with_resource("DbPassword: hunter#, Blob: '[ENC=c2VhbGVkc2VhbGV#]'", keys);
    sandbox.write("repo/Roles/Web.yml", layer.replace('#', "1"));
    sandbox.copy(sandbox.path("repo"), "old");
    sandbox.write("repo/Roles/Web.yml", layer.replace('#', "2"));
    let text = succeeded(sandbox.run(
        "$changes = Compare-DscRunnerConfiguration old repo
         $changes | Out-String -Width 400; $changes | ConvertTo-Json -Depth 5
         Compare-DscRunnerConfiguration old repo -As Markdown",
    ));
    assert!(!["hunter", "own-", "c2Vh"].iter().any(|secret| text.contains(secret)), "{text}");
    for name in ["Password", "Url < $DbPassword", "Sealed < $Blob"] {
        assert!(text.contains(&format!("  {name}: [REDACTED] (changed)")), "{text}");
    }
}

#[test]
fn templates_are_expanded_and_what_needs_a_run_is_not() {
    let sandbox = scaffold("");
    let keys = "preCondition: $Size -gt 1, literal: Raw, properties: { Text: \"$(template 'site.j2')\", \
                Os: $($Facts.Os) $Size, Raw: $Size, Code: $(New-Item ran) }";
    sandbox.write("repo/Roles/Web.yml", with_resource("Size: 1", keys));
    sandbox.write("repo/site.j2", "size {{ Size }}\nlog off\n");
    sandbox.copy(sandbox.path("repo"), "old");
    edit(&sandbox, "repo/site.j2", "off", "on");
    edit(&sandbox, "repo/Roles/Web.yml", "Size: 1", "Size: 2");
    assert_eq!(
        shown(&sandbox, "old repo"),
        [
            "Changed A/B/R on web01, web02",
            "  Text: several lines  [Roles/Web.yml:1, site.j2]",
            "    @@ -1,2 +1,2 @@",
            "    -size 1",
            "    -log off",
            "    +size 2",
            "    +log on",
            "  Os < $Size: 1 -> 2  [Roles/Web.yml:1]",
            "  (preCondition) < $Size: 1 -> 2  [Roles/Web.yml:1]",
        ]
    );
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_mistake_is_a_warning_before_and_an_error_after() {
    let sandbox = scaffold("");
    sandbox.copy(sandbox.path("repo"), "broken");
    sandbox.write("broken/Roles/Web.yml", "resources: ['");
    let page = shown(&sandbox, "broken repo -As Markdown").join("\n");
    assert!(
        page.contains("WARNING") && page.contains("earlier configuration has errors"),
        "{page}"
    );
    for arguments in ["repo broken", "absent repo"] {
        let outcome = sandbox.run(&format!("Compare-DscRunnerConfiguration {arguments}"));
        assert_eq!(outcome.exit_code, Some(1), "{outcome:?}");
    }
}

#[test]
fn revisions_bring_their_submodules_and_leave_the_checkout_alone() {
    let sandbox = scaffold("");
    fs::rename(sandbox.path("repo/Baselines"), sandbox.path("shared")).unwrap();
    commit(&sandbox, "shared");
    fs::create_dir(sandbox.path("outer")).unwrap();
    fs::rename(sandbox.path("repo"), sandbox.path("outer/estate")).unwrap();
    git(&sandbox, "outer", "init -q");
    git(&sandbox, "outer", "submodule -q add ../shared estate/Baselines");
    commit(&sandbox, "outer");
    edit(&sandbox, "outer/estate/Baselines/Common.yml", "warning", "error");
    commit(&sandbox, "outer/estate/Baselines");
    commit(&sandbox, "outer");
    edit(&sandbox, "outer/estate/Datum.yml", "Version: '0.6'", "Version: '0.7'");
    let state = || {
        (files_below(&sandbox.path("outer")), fs::read(sandbox.path("outer/.git/index")).unwrap())
    };
    let untouched = state();

    let committed = shown(&sandbox, "HEAD~ HEAD -Path outer/estate");
    assert_eq!(
        committed[1..],
        ["  Content: level=warning -> level=error  [Baselines/Common.yml:5]"]
    );
    let edited = shown(&sandbox, "HEAD -Path outer/estate");
    assert_eq!(edited[0], "Changed (node) on web01, web02");
    assert!(edited[1].contains("ConfigurationVersion: 0.6 -> 0.7  [Datum.yml:"), "{edited:?}");
    assert!(state() == untouched);
    assert!(!files_below(&sandbox.path("tmp")).iter().any(|file| file.ends_with("Datum.yml")));

    git(&sandbox, ".", "clone -q outer bare");
    let refused = sandbox.run(
        "try { Compare-DscRunnerConfiguration HEAD~ outer/estate -Path bare/estate } catch { \"$_\" }",
    );
    assert!(refused.stdout.contains("is not checked out"), "{refused:?}");
}

#[test]
fn a_revision_has_the_content_of_its_large_files() {
    let Some(_) = optional_program("git-lfs") else { return };
    let sandbox = scaffold("");
    for arguments in ["init -q", "lfs install --local", "lfs track Roles/*.yml"] {
        git(&sandbox, "repo", arguments);
    }
    commit(&sandbox, "repo");
    edit(&sandbox, "repo/Roles/Web.yml", "Port: 443", "Port: 444");
    let lines = shown(&sandbox, "HEAD -Path repo");
    assert!(lines[1].contains("listen 443") && lines[1].contains("-> listen 444"), "{lines:?}");
}

#[test]
fn a_handler_that_asks_git_gets_each_revisions_answer() {
    if optional_program("git").is_none() {
        return;
    }
    let sandbox = scaffold("");
    edit(
        &sandbox,
        "repo/Baselines/Common.yml",
        "warning",
        "'[x={ git describe --tags --dirty }=]'",
    );
    commit(&sandbox, "repo");
    git(&sandbox, "repo", "tag v1");
    sandbox.write("repo/notes.txt", "");
    commit(&sandbox, "repo");
    git(&sandbox, "repo", "tag v2");
    let lines = shown(&sandbox, "v1 -Path repo");
    assert!(lines.iter().any(|line| line.contains("level=v1 -> level=v2 ")), "{lines:?}");
}
