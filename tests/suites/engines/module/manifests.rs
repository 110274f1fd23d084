//! The forms that a module, its manifest and its resources may take.

use pipeline_test_support::Sandbox;
use serde_json::json;

use super::{
    SET, assert_results, assert_says, class, resource, run, write_classes, write_file, write_script,
};

const PASSES: &str = "function Test-TargetResource($Name) { $true }";

/// The rest of a manifest whose module has the class `Item` in `Code.psm1`, and the MOF resource `Note`.
const MANIFESTS: [&str; 9] = [
    "RootModule = 'Code.psm1'; DscResourcesToExport = 'Item', 'Note'",
    "RootModule = 'Code.psm1'; DscResourcesToExport = 'item'",
    "RootModule = 'Code.psm1'; DscResourcesToExport = @(\n'Note'\n'Item'\n)",
    "RootModule = 'Code.psm1'; 'DscResourcesToExport' = '*'",
    "RootModule = '.\\Code.psm1'; DscResourcesToExport = 'It*', 'Note'",
    "ModuleToProcess = 'Code'; DscResourcesToExport = 'Item'",
    "NestedModules = 'Inner/Inner.psd1'; DscResourcesToExport = 'Item'",
    "RootModule = Join-Path $PSScriptRoot Code.psm1; DscResourcesToExport = 'Item'",
    "RootModule = 'Code.psm1'; DscResourcesToExport = if ($PSEdition -eq 'Core') { 'Item' } else { 'Note' }",
];

#[test]
fn every_form_of_manifest_gives_its_resources_and_their_properties() {
    let sandbox = Sandbox::new();
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    // PowerShell looks into a module's code only when its manifest leaves one of these out.
    let exports = ["", "FunctionsToExport = @(); CmdletsToExport = @(); AliasesToExport = @();"];
    let forms =
        MANIFESTS.iter().flat_map(|manifest| exports.map(|all| format!("{all} {manifest}")));
    for (index, form) in forms.enumerate() {
        let folder = format!("Modules/M{index}");
        sandbox.write(
            &format!("{folder}/M{index}.psd1"),
            format!("@{{ ModuleVersion = '1.0'; {form} }}"),
        );
        sandbox.write(&format!("{folder}/Code.psm1"), class("Item", "", "return $true", ""));
        let inner = "@{ ModuleVersion = '1.0'; NestedModules = '../Code.psm1' }";
        sandbox.write(&format!("{folder}/Inner/Inner.psd1"), inner);
        write_script(&sandbox, &folder, "Note", ("", ""), PASSES);
        for type_name in ["Item", "Note"].map(|name| format!("M{index}/{name}")) {
            let name = type_name.replace('/', " ");
            good.push(resource(&name, &type_name, json!({ "Name": "a" })));
            bad.push(resource(&name, &type_name, json!({ "Name": "a", "Size": 1 })));
        }
    }
    write_file(&sandbox, "good", &good);
    write_file(&sandbox, "bad", &bad);

    let reports =
        run(&sandbox, "'bad', 'good' | ForEach-Object { Invoke-File $_ @{ Engine = 'Direct' } }");

    for index in 0..bad.len() / 2 {
        for name in ["Item", "Note"] {
            let problem =
                format!("[Size] does not exist in resource [{name}] in module [M{index}]");
            assert_says(&reports[0], "/Log", &problem);
            assert_says(&reports[1], &format!("/Results/M{index} {name}"), "OK");
        }
    }
}

#[test]
fn inherited_properties_are_checked_without_an_import() {
    let sandbox = Sandbox::new();
    let base = "enum Level { Low; High }
        class Base { [DscProperty(Mandatory)] [Nullable[Level]] $Level; [DscProperty(Mandatory = $false)] [int] $Port }";
    write_classes(&sandbox, "Modules/Kit/Modules/Shared", base);
    let own = "[DscProperty()] [ValidateSet('a', 'b')] [string] $Kind; [DscProperty(NotConfigurable)] [int] $Size";
    let item = class("Item", own, "return $true", "").replace("class Item", "class Item : Base");
    write_classes(
        &sandbox,
        "Modules/Kit",
        &format!("using module .\\Modules\\Shared\nthrow 'imported'\n{item}"),
    );
    write_file(
        &sandbox,
        "node",
        &[
            resource("a", "Kit/Item", json!({ "Name": "a", "Port": 1, "Kind": "c", "Size": 1 })),
            resource("b", "Kit/Item", json!({ "Name": "b", "Level": "Middle" })),
        ],
    );

    let report = run(&sandbox, SET);

    assert_says(&report, "/Thrown", "(4 issue(s))");
    for part in
        ["values: a, b", "[Size] does not exist", "[Level] is mandatory", "values: Low, High"]
    {
        assert_says(&report, "/Log", part);
    }
}

#[test]
fn kinds_that_cannot_run_are_refused_by_name() {
    let sandbox = Sandbox::new();
    let as_other = |name, need| {
        class(name, "", "return $false", "Set-Content set $this.Name")
            .replace("DscResource()", &format!("DscResource(RunAsCredential = '{need}')"))
    };
    write_classes(
        &sandbox,
        "Modules/Kit",
        &(as_other("Profile", "Mandatory") + &as_other("Either", "Optional")),
    );
    let manifest = sandbox.read("Modules/Kit/Kit.psd1").replace("'*'", "'Profile', 'Either'");
    sandbox.write("Modules/Kit/Kit.psd1", manifest);
    write_script(&sandbox, "Modules/Kit", "Native", ("", ""), "");
    std::fs::remove_file(sandbox.path("Modules/Kit/DSCResources/X_Native/X_Native.psm1")).unwrap();
    let names = ["Either", "Profile", "Native"];
    let resources =
        names.map(|name| resource(name, &format!("Kit/{name}"), json!({ "Name": name })));
    write_file(&sandbox, "node", &resources);

    let report = run(&sandbox, SET);

    assert_says(&report, "/Thrown", "(2 issue(s))");
    for part in [
        "[Kit/Profile] declares RunAsCredential = 'Mandatory'",
        "Only Windows' Local Configuration Manager can run [Kit/Native]",
    ] {
        assert_says(&report, "/Log", part);
    }
    assert!(!sandbox.path("set").exists());
}

#[test]
fn a_class_that_only_an_import_shows_is_held_to_the_same_rules() {
    let sandbox = Sandbox::new();
    write_classes(&sandbox, "Modules/Kit", ". $PSScriptRoot/Classes.ps1");
    let manifest = sandbox.read("Modules/Kit/Kit.psd1").replace("'*'", "'Item', 'Profile'");
    sandbox.write(
        "Modules/Kit/Kit.psd1",
        manifest.replace(
            "@{",
            "@{ FunctionsToExport = @(); CmdletsToExport = @(); AliasesToExport = @();",
        ),
    );
    let profile = class("Profile", "", "return $false", "Set-Content set a")
        .replace("DscResource()", "DscResource(RunAsCredential = 'Mandatory')");
    sandbox.write("Modules/Kit/Classes.ps1", class("Item", "", "return $true", "") + &profile);
    write_file(
        &sandbox,
        "node",
        &[
            resource("good", "Kit/Item", json!({ "Name": "a" })),
            resource("typo", "Kit/Item", json!({ "Nmae": "a" })),
            resource("profile", "Kit/Profile", json!({ "Name": "a" })),
        ],
    );

    let report = run(&sandbox, SET);

    assert_says(&report, "/Results/good", "OK");
    assert_says(&report, "/Results/typo", "Property [Nmae] does not exist");
    assert_says(&report, "/Results/profile", "RunAsCredential = 'Mandatory'");
    assert!(!sandbox.path("set").exists());
}

#[test]
fn a_class_may_silence_its_errors_and_a_function_gives_one_verdict() {
    let sandbox = Sandbox::new();
    let test = "& ([scriptblock]::Create($this.Name)); return $false";
    write_classes(&sandbox, "Modules/Kit", &class("Probe", "", test, "Add-Content set done"));
    let answer = "function Test-TargetResource($Name) { & ([scriptblock]::Create($Name)) }";
    write_script(&sandbox, "Modules/Kit", "Answer", ("", ""), answer);
    let case = |name, type_name, code: &str| {
        resource(name, type_name, json!({ "Name": code.replace('$', "`$") }))
    };
    write_file(
        &sandbox,
        "node",
        &[
            case("null", "Kit/Probe", "Get-Item absent 2>$null"),
            case("merged", "Kit/Probe", "Get-Item absent 2>&1"),
            case("caught", "Kit/Probe", "try { Get-Item absent -ErrorAction Stop } catch { }"),
            case("word", "Kit/Answer", "'True'"),
            case("no", "Kit/Answer", "'no'"),
            case("one", "Kit/Answer", "1"),
            case("list", "Kit/Answer", ", @($true)"),
            case("both", "Kit/Answer", "$false; $true"),
        ],
    );

    let report = run(&sandbox, SET);

    let fails = |why| format!("FAIL Test failed for [Kit/Answer]: it returned {why}.");
    let none = fails("no boolean");
    let expected = json!({
        "null": "OK", "merged": "OK", "caught": "OK", "word": "OK",
        "no": none, "one": none, "list": none, "both": fails("several booleans"),
    });
    assert_results(&report, &expected);
    assert_eq!(sandbox.read("set").lines().count(), 3);
}
