//! Class-based and MOF resources under Direct.

use serde_json::{Value as Json, json};

use super::{
    PASSWORD, SET, assert_keeps_the_password, assert_results, assert_says, has_cim, read_json,
    resource, run, sandbox, with, with_credential, write_file,
};

#[test]
fn drift_is_named_and_then_repaired() {
    let sandbox = sandbox();
    sandbox.write("site/note.txt", "old");
    let folder = json!({ "Path": sandbox.path("site"), "Note": "new", "Ensure": "present" });
    let copy = json!({ "Path": sandbox.path("copy"), "Content": "$((reference 'folder').Length)" });
    write_file(
        &sandbox,
        "node",
        &[
            resource("folder", "acme/FOLDER", folder),
            with(resource("note", "AcmeScript/Note", copy), "dependsOn", "acme/FOLDER/folder"),
            resource("nested", "Acme/Nested", json!({ "Name": "a" })),
        ],
    );

    let reports = run(
        &sandbox,
        "'Test', 'Set', 'Test' | ForEach-Object { Invoke-File node @{ Engine = 'Direct'; Mode = $_ } }",
    );

    let drift = json!({ "folder": "FAIL Differing properties: Note", "note": "FAIL Differing properties: Content", "nested": "OK" });
    assert_results(&reports[0], &drift);
    assert_results(&reports[2], &json!({ "folder": "OK", "note": "OK", "nested": "OK" }));
    assert_eq!([sandbox.read("site/note.txt"), sandbox.read("copy")], ["new", "3"]);
}

#[test]
fn values_arrive_as_their_declared_types() {
    let sandbox = sandbox();
    sandbox.write(
        "node.json",
        json!({ "resources": [
            with_credential(resource("class", "Acme/Typed", json!({
                "Path": sandbox.path("class"), "Text": "<decimal>", "Enabled": "false", "Count": "7", "Codes": 0,
                "States": ["absent", "Present"], "Options": { "Keys": [1] },
                "Bindings": [{ "port": "443", "Secure": "False" }],
            }))),
            with_credential(resource("script", "AcmeScript/Site", json!({
                "Path": sandbox.path("script"), "Enabled": "false", "Codes": [0, 1641],
            }))),
        ]})
        .to_string()
        .replace("\"<decimal>\"", "4.20"),
    );

    assert_results(&run(&sandbox, SET), &json!({ "class": "OK", "script": "OK" }));

    let class = json!({
        "Text": "4.20", "Enabled": false, "Count": 7, "Codes": [0], "CodesType": "UInt32[]",
        "States": "Absent Present", "Bindings": [{ "Port": 443, "Secure": false }],
        "Options": { "Keys": [1] }, "Password": PASSWORD,
    });
    assert_eq!(read_json(&sandbox, "class"), class);
    let script = json!({ "Enabled": false, "Codes": [0, 1641], "Password": PASSWORD, "Bindings": [], "Types": [], "Headers": [] });
    assert_eq!(read_json(&sandbox, "script"), script);
}

#[test]
fn a_value_that_does_not_fit_fails_before_set() {
    let sandbox = sandbox();
    let cases = [
        (
            "Codes",
            json!("$(-5)"),
            "Property [Codes] in resource [Typed] in module [Acme] cannot be converted to [UInt32[]]",
        ),
        ("Enabled", json!("$('no')"), "cannot be converted to [Boolean]: expected true or false"),
        (
            "When",
            json!("someday"),
            "Property [When] in resource [Typed] in module [Acme] cannot be converted to [DateTime]",
        ),
        ("Level", json!(6), "Property [Level]"),
        ("States", json!("$('Gone')"), "Permitted values: Present, Absent"),
        (
            "Bindings",
            json!([{ "Prot": 1 }]),
            "Property [Prot] does not exist in resource [Typed.Bindings]",
        ),
    ];
    let typed = |(name, value, _): &(&str, Json, &str)| {
        resource(name, "Acme/Typed", json!({ "Path": sandbox.path("written"), *name: value }))
    };
    write_file(&sandbox, "node", &cases.each_ref().map(typed));

    let report = run(&sandbox, SET);

    for (name, _, part) in cases {
        assert_says(&report, &format!("/Results/{name}"), part);
    }
    assert!(!sandbox.path("written").exists());
}

#[test]
fn an_unknown_type_or_property_is_refused_before_anything_is_set() {
    let sandbox = sandbox();
    let site = json!({ "Path": sandbox.path("site") });
    write_file(
        &sandbox,
        "node",
        &[
            resource("good", "Acme/Folder", site.clone()),
            resource("class", "Acme/Foldr", site.clone()),
            resource("module", "Acmee/Typed", site.clone()),
            resource("script", "AcmeScript/Notte", site.clone()),
            resource("readOnly", "Acme/Folder", with(site, "Length", 1)),
        ],
    );

    // Without dsc, which would be asked about each unknown type.
    let report = run(&sandbox, &format!("$env:PATH = ''; {SET}"));

    assert_says(&report, "/Thrown", "Tests Failed (4 issue(s))");
    for part in [
        "Did you mean 'Acme/Folder'?",
        "'Acme/Typed'?",
        "'AcmeScript/Note'?",
        "Property [Length] does not exist",
    ] {
        assert_says(&report, "/Log", part);
    }
    assert!(!sandbox.path("site").exists());
}

#[test]
fn what_a_resource_says_reaches_the_caller() {
    let sandbox = sandbox();
    let moody = |mood: &str| resource(mood, "Acme/Moody", json!({ "Mood": mood }));
    let note = |mode: &str| {
        resource(
            mode,
            "AcmeScript/Note",
            json!({ "Path": sandbox.path(mode), "Content": "a", "Mode": mode }),
        )
    };
    let reboots = "(result).RebootRequired -and (result).Raw.RebootRequired";
    write_file(
        &sandbox,
        "node",
        &[
            moody("Talk"),
            moody("Throw"),
            moody("WriteError"),
            moody("NoGet"),
            with(moody("Reboot"), "postCondition", reboots),
            with(with(note("Reboot"), "name", "ScriptReboot"), "postCondition", reboots),
            with(note("Chatty"), "postCondition", "-not (result).RebootRequired"),
            with_credential(moody("Leak")),
        ],
    );

    let report = run(
        &sandbox,
        "$report = Invoke-File node @{ Engine = 'Direct'; Mode = 'Set'; RunnerSettings = @{ Reboot = 'Ignore' } }
         $report.Left = \"$global:VerbosePreference $(Get-Command Test-TargetResource -ErrorAction Ignore)\"
         $report",
    );

    let expected = json!({
        "Talk": "OK", "Throw": "FAIL out of sorts",
        "WriteError": "FAIL Set failed for [Acme/Moody]: access denied",
        "NoGet": "OK", "Reboot": "OK", "ScriptReboot": "OK", "Chatty": "OK", "Leak": "OK",
    });
    assert_results(&report, &expected);
    assert_says(&report, "/Verbose", "thinking");
    assert_says(&report, "/Warnings", "worrying");
    assert_says(&report, "/Log", "musing");
    assert_says(&report, "/Warnings", "I know [REDACTED]");
    assert_keeps_the_password(&report);
    assert_eq!(sandbox.read("Chatty"), "a");
    assert_eq!(report["Left"], "SilentlyContinue ");
}

#[test]
fn each_run_uses_the_newest_version_as_it_now_is_on_disk() {
    let sandbox = sandbox();
    for (version, verdict) in [("1.9.0", "throw 'old'"), ("1.10.0", "return $false")] {
        let manifest = format!(
            "@{{ RootModule = 'Edited.psm1'; ModuleVersion = '{version}'; DscResourcesToExport = '*' }}"
        );
        sandbox.write(&format!("Modules/Edited/{version}/Edited.psd1"), manifest);
        let class = format!(
            "[DscResource()] class Item {{ [DscProperty(Key)] [string] $Name
             [Item] Get() {{ return $this }} [void] Set() {{}} [bool] Test() {{ {verdict} }} }}"
        );
        sandbox.write(&format!("Modules/Edited/{version}/Edited.psm1"), class);
    }
    write_file(&sandbox, "node", &[resource("item", "Edited/Item", json!({ "Name": "a" }))]);

    let reports = run(
        &sandbox,
        "Invoke-File node @{ Engine = 'Direct' }
         $code = 'Modules/Edited/1.10.0/Edited.psm1'
         (Get-Content $code -Raw).Replace('$false', '$true') | Set-Content $code
         Invoke-File node @{ Engine = 'Direct' }",
    );

    assert!(
        reports[0]["Results"]["item"]
            .as_str()
            .is_some_and(|text| text.starts_with("FAIL") && !text.contains("old")),
        "{reports:#}"
    );
    assert_results(&reports[1], &json!({ "item": "OK" }));
}

#[test]
fn a_function_that_cannot_be_called_fails_and_never_prompts() {
    let sandbox = sandbox();
    sandbox.write(
        "Modules/AcmeScript/DscResources/ACME_Note/ACME_Note.psm1",
        "function Test-TargetResource([Parameter(Mandatory)] $Content, $Path) { if ($Content -eq 'a') { $false } }",
    );
    let note = |name, content: Json| {
        let properties = if content.is_null() {
            json!({ "Path": "x" })
        } else {
            json!({ "Path": "x", "Content": content })
        };
        resource(name, "AcmeScript/Note", properties)
    };
    write_file(
        &sandbox,
        "node",
        &[note("omitted", Json::Null), note("drifts", json!("a")), note("mute", json!("b"))],
    );

    let report = run(&sandbox, SET);

    assert_says(&report, "/Results/omitted", "Test-TargetResource needs the property [Content].");
    assert_says(&report, "/Results/drifts", "its module does not export Set-TargetResource.");
    assert_says(&report, "/Results/mute", "it returned no boolean.");
}

#[test]
fn a_manifest_that_names_all_its_exports_still_has_its_classes() {
    let sandbox = sandbox();
    let exports = "@{ FunctionsToExport = @(); CmdletsToExport = @(); AliasesToExport = @()";
    let manifest = sandbox.read("Modules/Acme/Acme.psd1").replacen("@{", exports, 1);
    sandbox.write("Modules/Acme/Acme.psd1", manifest);
    let typed = resource("typed", "Acme/Typed", json!({ "Path": sandbox.path("typed") }));
    write_file(&sandbox, "node", &[typed]);

    assert_results(&run(&sandbox, SET), &json!({ "typed": "OK" }));
}

#[test]
fn an_error_that_a_class_writes_in_test_fails_it() {
    let sandbox = sandbox();
    write_file(&sandbox, "node", &[resource("moody", "Acme/Moody", json!({ "Mood": "Grumble" }))]);

    assert_says(&run(&sandbox, SET), "/Results/moody", "cannot look");
}

#[test]
fn an_awkward_folder_culture_and_caller_change_nothing() {
    let sandbox = pipeline_test_support::Sandbox::new();
    sandbox.copy("tests/fixtures/engines/Modules", "my [old] modules");
    let typed =
        json!({ "Path": sandbox.path("typed"), "Text": 1.5, "BINDINGS": [{ "Port": "443" }] });
    let note = json!({ "Path": sandbox.path("note"), "Content": "a", "Mode": "QUIET" });
    write_file(
        &sandbox,
        "node",
        &[resource("typed", "Acme/Typed", typed), resource("note", "ACMESCRIPT/Note", note)],
    );

    let report = run(
        &sandbox,
        &format!(
            "$env:PSModulePath += [IO.Path]::PathSeparator + \"$PWD/my [old] modules\"
             [cultureinfo]::CurrentCulture = 'tr-TR'
             $global:ErrorActionPreference = 'Stop'
             Set-StrictMode -Version Latest
             {SET}"
        ),
    );

    assert_results(&report, &json!({ "typed": "OK", "note": "OK" }));
    assert_eq!(read_json(&sandbox, "typed")["Text"], "1.5");
}

#[test]
fn embedded_instances_become_cim_instances() {
    let sandbox = sandbox();
    if !has_cim(&sandbox) {
        return;
    }
    let site = json!({
        "Path": sandbox.path("seen"), "Headers": { "Server": "none" },
        "Bindings": [{ "Port": 80, "Secure": "false", "Flags": [false] }, { "Port": "443", "Secure": true, "Flags": null }],
    });
    write_file(&sandbox, "node", &[resource("site", "AcmeScript/Site", site)]);

    assert_results(&run(&sandbox, SET), &json!({ "site": "OK" }));

    let seen = read_json(&sandbox, "seen");
    assert_eq!(
        [&seen["Bindings"], &seen["Headers"]],
        [&json!(["80 False", "443 True"]), &json!(["Server=none"])]
    );
    assert_eq!(seen["Types"], json!(["Boolean", "BooleanArray", "UInt16", "Boolean", "UInt16"]));
}

#[test]
fn a_module_that_cannot_be_used_says_why() {
    let sandbox = sandbox();
    sandbox.write(
        "Modules/AcmeScript/DscResources/ACME_Note/ACME_Note.schema.mof",
        "class ACME_Note {",
    );
    sandbox
        .write("Modules/AcmeScript/DscResources/ACME_Site/ACME_Site.psm1", "throw 'wrong system'");
    sandbox.write("Modules/Acme/Nested.psm1", "");
    let cases = [
        ("AcmeScript/Note", "/Log", "ACME_Note.schema.mof' is not a valid resource schema"),
        ("AcmeScript/Site", "/Results/one", "ACME_Site.psm1': wrong system"),
        (
            "Acme/Nested",
            "/Results/one",
            "exports the resource [Nested], but defines no [DscResource()] class",
        ),
    ];
    for (index, (type_name, ..)) in cases.iter().enumerate() {
        write_file(
            &sandbox,
            &index.to_string(),
            &[resource("one", type_name, json!({ "Path": "a" }))],
        );
    }

    let reports = run(&sandbox, "0..2 | ForEach-Object { Invoke-File $_ @{ Engine = 'Direct' } }");

    for (index, (_, pointer, part)) in cases.iter().enumerate() {
        assert_says(&reports[index], pointer, part);
    }
}
