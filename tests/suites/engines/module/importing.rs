//! A module is imported when its first resource runs, and no sooner.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

use super::{
    SET, assert_says, class, resource, run, with, write_classes, write_file, write_script,
};

/// `Setup/Copy` copies `staged/<Name>` into `Modules`. `Needy` cannot be imported without `Modules/tool`.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let copy = "Copy-Item \"staged/$($this.Name)\" Modules -Recurse -Force";
    write_classes(&sandbox, "Modules/Setup", &class("Copy", "", "return $false", copy));
    sandbox.write("staged/tool", "");
    let needs =
        "Add-Content imports once; if (-not (Test-Path Modules/tool)) { throw 'no tool' }\n";
    write_classes(
        &sandbox,
        "Modules/Needy",
        &format!("{needs}{}", class("Item", "", "return $true", "")),
    );
    let note = format!("{needs}function Test-TargetResource($Name) {{ $true }}");
    write_script(&sandbox, "Modules/Needy", "Note", ("", ""), &note);
    sandbox
}

fn named(name: &str, type_name: &str) -> Json {
    resource(name, type_name, json!({ "Name": name }))
}

#[test]
fn an_earlier_resource_can_install_what_an_import_needs() {
    let sandbox = sandbox();
    let after = |resource| with(resource, "dependsOn", "Setup/Copy/tool");
    write_file(
        &sandbox,
        "node",
        &[
            named("early", "Needy/Item"),
            named("tool", "Setup/Copy"),
            after(named("class", "Needy/Item")),
            after(named("script", "Needy/Note")),
        ],
    );

    let report = run(&sandbox, SET);

    assert_says(&report, "/Results/early", "Needy.psd1': no tool");
    for name in ["tool", "class", "script"] {
        assert_eq!(report["Results"][name], "OK", "{report:#}");
    }
}

#[test]
fn a_skipped_resource_imports_nothing_and_needs_no_module() {
    let sandbox = sandbox();
    let skipped = |name, type_name| with(named(name, type_name), "preCondition", false);
    let resources = [
        skipped("gone", "Elsewhere/Item"),
        skipped("class", "Needy/Item"),
        skipped("script", "Needy/Note"),
    ];
    write_file(&sandbox, "node", &resources);

    let report = run(&sandbox, SET);

    for name in ["gone", "class", "script"] {
        assert_says(&report, &format!("/Results/{name}"), "SKIP");
    }
    assert!(!sandbox.path("imports").exists());
}

#[test]
fn a_composite_that_is_installed_during_the_run_is_refused_by_name() {
    let sandbox = sandbox();
    write_classes(&sandbox, "staged/Late", "");
    let stem = "staged/Late/DSCResources/Bundle/Bundle";
    sandbox.write(&format!("{stem}.psd1"), "@{ RootModule = 'Bundle.schema.psm1' }");
    sandbox.write(&format!("{stem}.schema.psm1"), "Configuration Bundle { }");
    write_file(&sandbox, "node", &[named("Late", "Setup/Copy"), named("bundle", "Late/Bundle")]);

    let report = run(&sandbox, SET);

    assert_eq!(report["Results"]["Late"], "OK", "{report:#}");
    assert_says(&report, "/Results/bundle", "is a composite resource, and was not expanded");
}

#[test]
fn an_earlier_resource_can_install_or_upgrade_the_module_itself() {
    let sandbox = sandbox();
    write_classes(&sandbox, "staged/Fresh", &class("Item", "", "return $true", ""));
    for (folder, version, test) in
        [("Modules", "1.0", "throw 'old'"), ("staged", "2.0", "return $true")]
    {
        let stem = format!("{folder}/Aging/{version}/Aging");
        let manifest = format!(
            "@{{ ModuleVersion = '{version}'; RootModule = 'Aging.psm1'; DscResourcesToExport = 'Item' }}"
        );
        sandbox.write(&format!("{stem}.psd1"), manifest);
        sandbox.write(&format!("{stem}.psm1"), class("Item", "", test, ""));
    }
    write_file(
        &sandbox,
        "node",
        &[
            named("Fresh", "Setup/Copy"),
            named("Aging", "Setup/Copy"),
            named("installed", "Fresh/Item"),
            named("upgraded", "Aging/Item"),
            named("never", "Elsewhere/Item"),
        ],
    );

    let report = run(&sandbox, SET);

    for name in ["Fresh", "Aging", "installed", "upgraded"] {
        assert_eq!(report["Results"][name], "OK", "{report:#}");
    }
    assert_says(
        &report,
        "/Results/never",
        "FAIL Module [Elsewhere] is not installed on the runner",
    );
    assert_says(&report, "/Results/never", &sandbox.path("Modules").display().to_string());
}

#[test]
fn an_edit_that_powershell_cannot_load_again_is_never_passed_over() {
    let sandbox = Sandbox::new();
    let base =
        |verdict| format!("class Base {{ static [bool] Verdict() {{ return ${verdict} }} }}");
    let item = class("Item", "", "return [Base]::Verdict()", "");
    write_classes(&sandbox, "Modules/Edited", &format!("using module ./Base.psm1\n{item}"));
    sandbox.write("Modules/Edited/Base.psm1", base(true));
    sandbox.write("edit.psm1", base(false));
    sandbox.write("node.json", json!({ "resources": [named("a", "Edited/Item")] }).to_string());

    let records = sandbox.json(
        "foreach ($text in 'Modules/Edited/Base.psm1', 'Modules/Edited/Base.psm1', 'edit.psm1') {
            [IO.File]::WriteAllText(\"$PWD/Modules/Edited/Base.psm1\", (Get-Content $text -Raw))
            (Start-DscRunner node.json -Engine Direct 2>$null).Results.ForEach{ \"$($_.Outcome) $($_.ErrorMessage)\" }
        }",
    );

    assert_eq!([&records[0], &records[1]], ["Unchanged "; 2]);
    assert_says(&records, "/2", "Base.psm1' has been edited since this PowerShell loaded it");
}
