//! Edge values, as they arrive in a class and in a MOF resource's functions.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

use super::{assert_results, class, has_cim, read_json, run, write_classes, write_script};

/// Compiles a node whose one resource has these YAML `properties`, applies it, and returns what Set saw.
fn seen(sandbox: &Sandbox, type_name: &str, properties: &str) -> Json {
    sandbox.write(
        "estate/Datum.yml",
        "ResolutionPrecedence: ['Projects/All/node']\n\
         PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 2.0.0 }",
    );
    sandbox.write(
        "estate/Projects/All/node.yml",
        format!(
            "resources: [{{ name: a, type: {type_name}, properties: {{ Name: a, {properties} }} }}]"
        ),
    );
    let report = run(
        sandbox,
        "$null = New-Item tmp/compiled -ItemType Directory -Force
         Build-DatumConfiguration -ConfigurationPath estate -OutputPath tmp/compiled *>$null
         Invoke-File node @{ Engine = 'Direct'; Mode = 'Set' } tmp/compiled/node.yml",
    );
    assert_results(&report, &json!({ "a": "OK" }));
    read_json(sandbox, "seen")
}

const PLAIN: &str = r"Limit: null, Texts: [0644, +4912, 4e10, 1234e56, 4.20], Port: 0080,
    Login: { username: 'CORP\svc$', password: null }";

const REPORT_PLAIN: &str = "Set-Content seen (ConvertTo-Json @{
    Limit = $Limit; Texts = $Texts; Port = $Port; Login = $Login.UserName, $Login.Password.Length })";

#[test]
fn nulls_spellings_and_empty_passwords_keep_their_meaning() {
    let sandbox = Sandbox::new();
    let declared =
        ["[uint32] $Limit = 5", "[string[]] $Texts", "[int] $Port", "[pscredential] $Login"];
    let members = declared.map(|member| format!("[DscProperty()] {member}")).join("\n");
    write_classes(
        &sandbox,
        "Modules/Kit",
        &class("Item", &members, "return $false", &REPORT_PLAIN.replace('$', "$this.")),
    );
    let schema = r#"[Write] Uint32 Limit; [Write] String Texts[]; [Write] Sint32 Port;
        [Write, EmbeddedInstance("MSFT_Credential")] String Login;"#;
    let code = format!(
        "function Test-TargetResource {{ $false }}\nfunction Set-TargetResource($Name, {}) {{ {REPORT_PLAIN} }}",
        declared.join(", ")
    );
    write_script(&sandbox, "Modules/Kit", "Note", ("", schema), &code);

    let texts = ["0644", "+4912", "4e10", "1234e56", "4.20"];
    let expected = json!({ "Limit": 5, "Texts": texts, "Port": 80, "Login": [r"CORP\svc$", 0] });
    for type_name in ["Kit/Item", "Kit/Note"] {
        assert_eq!(seen(&sandbox, type_name, PLAIN), expected, "{type_name}");
    }
}

const GRANTS: &str = "Grants: [
    { Who: staff, Entries: [{ Rights: [Read], Count: 0 }, { Rights: [], Count: null }], Login: { username: ada, password: 0123 } },
    { Who: '', Entries: [], Owner: { Rights: Write, Count: 18446744073709551615 }, Since: '2024-01-02', Tags: { Keys: 007 } }]";

/// Reads classes and CIM instances alike.
const REPORT_GRANTS: &str = r#"$show = { param($Entry) if ($Entry) { "$($Entry.Rights)/$($Entry.Count)" } }
    $first, $second = $Grants
    Set-Content seen (ConvertTo-Json @{
        Who = $first.Who, $second.Who
        Entries = (& $show $first.Entries[0]), "$($first.Entries[1].Rights.Length) $(@($second.Entries).Length)"
        Owner = & $show $second.Owner
        Login = $first.Login.UserName, [Net.NetworkCredential]::new('', $first.Login.Password).Password
        Since = $second.Since.ToString('yyyy-MM-dd')
        Tag = "$(if ($second.Tags -is [hashtable]) { $second.Tags['Keys'] } else { $second.Tags[0].Value })"
    })"#;

fn grants(tag: &str) -> Json {
    json!({
        "Who": ["staff", ""], "Entries": ["Read/0", "0 0"], "Owner": "Write/18446744073709551615",
        "Login": ["ada", "0123"], "Since": "2024-01-02", "Tag": tag,
    })
}

#[test]
fn classes_nest_to_any_depth() {
    let sandbox = Sandbox::new();
    let nested = "enum Right { Read; Write }
        class Entry { [DscProperty()] [Right[]] $Rights; [DscProperty()] [uint64] $Count }
        class Grant { [string] $Who; [Collections.Generic.List[Entry]] $Entries; [Entry] $Owner
            [pscredential] $Login; [Nullable[datetime]] $Since; [hashtable] $Tags }\n";
    let set = REPORT_GRANTS.replace("$Grants", "$this.Grants");
    let item = class("Item", "[DscProperty()] [Grant[]] $Grants", "return $false", &set);
    write_classes(&sandbox, "Modules/Kit", &format!("{nested}{item}"));

    assert_eq!(seen(&sandbox, "Kit/Item", GRANTS), grants("7"));
}

#[test]
fn embedded_instances_nest_to_any_depth() {
    let mut sandbox = Sandbox::new();
    if !has_cim(&sandbox) {
        return;
    }
    // Set collects what Test has read. With this, glibc makes a use of freed memory crash every time.
    sandbox.set_env("MALLOC_PERTURB_", "165");
    let classes = r#"class X_Entry { [Write] String Rights[]; [Write] Uint64 Count; };
        class X_Grant { [Write] String Who; [Write] DateTime Since;
            [Write, EmbeddedInstance("X_Entry")] String Entries[]; [Write, EmbeddedInstance("X_Entry")] String Owner;
            [Write, EmbeddedInstance("MSFT_Credential")] String Login;
            [Write, EmbeddedInstance("MSFT_KeyValuePair")] String Tags[]; };"#;
    let code = format!(
        "function Test-TargetResource($Name, [ciminstance[]] $Grants) {{ $null = $Grants.Entries; $false }}
         function Set-TargetResource($Name, [ciminstance[]] $Grants) {{
             [GC]::Collect(); [GC]::WaitForPendingFinalizers()
             {REPORT_GRANTS}
         }}"
    );
    sandbox.write("Modules/Kit/Kit.psd1", "@{ ModuleVersion = '1.0' }");
    let members = r#"[Write, EmbeddedInstance("X_Grant")] String Grants[];"#;
    write_script(&sandbox, "Modules/Kit", "Note", (classes, members), &code);

    assert_eq!(seen(&sandbox, "Kit/Note", GRANTS), grants("007"));
}
