//! What a hierarchy hands to real PowerShell.

use std::path::Path;

use pipeline_model::document;
use pipeline_test_support::Sandbox;
use serde_json::json;

use crate::compiling::{self, Compiled, comparable};

fn write_repository(sandbox: &Sandbox, name: &str, options: &str, node: &str) {
    let definition = format!(
        "ResolutionPrecedence: ['Projects/Prod/$($Node.Project)']\n\
         PipelineRunnerSettings: {{ ConfigurationVersion: '0.1', PipelineRunnerVersion: '1.0' }}\n\
         DatumHandlersThrowOnError: false\n{options}"
    );
    sandbox.write(&format!("repositories/{name}/Datum.yml"), definition);
    sandbox.write(&format!("repositories/{name}/Projects/Prod/web.yml"), node);
}

#[track_caller]
fn assert_variables(compiled: &Compiled, expected: &str) {
    let expected = comparable(&document::parse(expected, Path::new("expected.yml")).unwrap());
    assert_eq!(compiled.as_ref().unwrap()["web"]["variables"], expected);
}

#[track_caller]
fn assert_fails(compiled: &Compiled, parts: &[&str]) {
    let error = compiled.as_ref().unwrap_err();
    assert!(
        parts.iter().all(|part| error.contains(part)) && !error.contains("hunter22"),
        "{error}"
    );
}

#[test]
fn handler_code_runs_in_the_repository_with_its_variables() {
    let sandbox = Sandbox::new();
    let node = r#"
Disks: { z: 1, a: 2, m: 3 }
variables:
  Source: '[x={ "$($File.Directory.Name)/$($File.BaseName)" }=]'
  Order: '[x={ ($Node.Disks.Keys | ForEach-Object { $_ }) -join "" }=]'
  Nodes: '[x={ @($Datum.Projects.Prod.psobject.Properties.Name).Count }=]'
  Port: '[x={ $Datum["Data"].Ports.Web | Write-Output }=]'
  Text: '[x={ Get-Content Data/banner.txt }=]'
  Typed: '[x={ [pscustomobject]@{ Day = [DayOfWeek]::Monday; Byte = [byte]7; Third = 1 / 4 } }=]'
  Hidden: '[x={ Write-Output "$Location$Code$command$Parameters" }=]'
"#;
    write_repository(&sandbox, "good", "", node);
    sandbox.write("repositories/good/Data/Ports.yml", "Web: 443");
    sandbox.write("repositories/good/Data/banner.txt", "hello");
    for (name, code) in [
        ("throws", "throw \"no luck\""),
        ("errs", "Get-Item absent.txt; 1"),
        ("syntax", "1 +"),
        ("datum", "Resolve-Datum -PropertyPath a"),
        ("unknown", "Get-Nothing"),
        ("secret", "ConvertTo-SecureString hunter22 -AsPlainText"),
    ] {
        write_repository(&sandbox, name, "", &format!("variables:\n  A: '[x={{ {code} }}=]'"));
    }

    let results = compiling::with_this_module(&sandbox);

    assert_fails(&results["datum"], &["'Resolve-Datum'", "module 'datum'. Install", "web.yml:2"]);
    assert_fails(&results["unknown"], &["'Get-Nothing' is not recognized", "web.yml:2"]);
    let expected = "{Source: Prod/web, Order: zam, Nodes: 1, Port: 443, Text: hello, Typed: {Day: Monday, Byte: 7, Third: 0.25}, Hidden: ''}";
    assert_variables(&results["good"], expected);
    assert_fails(&results["throws"], &["no luck", "web.yml:2", "node 'web'"]);
    assert_fails(&results["errs"], &["absent.txt", "web.yml:2"]);
    assert_fails(&results["syntax"], &["'+' operator", "web.yml:2"]);
    assert_fails(&results["secret"], &["SecureString", "resourceCredential", "web.yml:2"]);
}

#[test]
fn each_handler_starts_in_the_repository_and_the_caller_gets_its_location_back() {
    let sandbox = Sandbox::new();
    let wanders =
        "variables: { A: '[x={ Set-Location Projects }=]', B: '[x={ Split-Path $PWD -Leaf }=]' }";
    write_repository(&sandbox, "good [1]", "", wanders);
    write_repository(&sandbox, "throws", "", "variables: { A: '[x={ throw 1 }=]' }");
    let waits = "variables: { A: '[x={ $null = $global:Started.Set(); Start-Sleep 600 }=]' }";
    write_repository(&sandbox, "waits", "", waits);

    let output = sandbox.json(
        r"$null = New-Item 'here [2]' -ItemType Directory
        Set-Location -LiteralPath 'here [2]'
        foreach ($name in 'good [1]', 'throws') {
            try { Build-DatumConfiguration ../tmp ../repositories/$name -WarningAction Ignore } catch { 'failed' }
            Split-Path $PWD -Leaf
        }
        $started, $shell = [Threading.ManualResetEventSlim]::new(), [powershell]::Create()
        $null = $shell.AddScript('Import-Module Dsc.PipelineRunner; $global:Started = $args[0]; Set-Location (Join-Path $args[1] tmp)
            Build-DatumConfiguration . ../repositories/waits').AddArgument($started).AddArgument($PSScriptRoot).BeginInvoke()
        while (-not $started.Wait(100) -and $shell.InvocationStateInfo.State -eq 'Running') { }
        $started.IsSet
        $shell.Stop()
        Split-Path $shell.Runspace.SessionStateProxy.Path.CurrentLocation -Leaf",
    );

    assert_eq!(output, json!(["here [2]", "failed", "here [2]", true, "tmp"]));
    assert!(sandbox.read("tmp/web.yml").contains("B: 'good [1]'"));
}

#[test]
fn json_reads_as_convert_from_json_reads_it() {
    let sandbox = Sandbox::new();
    write_repository(&sandbox, "json", "", "");
    std::fs::remove_file(sandbox.path("repositories/json/Projects/Prod/web.yml")).unwrap();
    let file = "repositories/json/Projects/Prod/web.json";
    let key = "k".repeat(1_100);
    sandbox.write(
        file,
        format!(
            "// head\n{{ \"variables\"\n: {{ \"{key}\": \"a\u{85} b\u{2028} c\u{92}\u{7f}\", /* why */ bare: 'it\\'s',\n\
             \"<<\": {{ \"a\": \"\\ud83d\\ude00\\/\" }}, \"List\": [0x1F, -0.5, null, true,], }} }}"
        ),
    );

    let ours = compiling::with_this_module(&sandbox);
    let theirs = sandbox.json(&format!("(Get-Content {file} -Raw | ConvertFrom-Json).variables"));

    let expected = document::parse(&theirs.to_string(), Path::new("expected.json")).unwrap();
    assert_eq!(theirs[&key], "a\u{85} b\u{2028} c\u{92}\u{7f}");
    assert_eq!(ours["json"].as_ref().unwrap()["web"]["variables"], comparable(&expected));
}

const VAULT: &str = r#"
function Test-VaultFilter {
    param([Parameter(ValueFromPipeline)] [object] $InputObject)
    process { $InputObject -like '`[V=*]' }
}
function Invoke-VaultAction {
    param([string] $InputObject, [string] $Prefix, [object] $Node, [hashtable] $Datum)
    if ($InputObject -eq '[V=login]') { return [pscredential]::new('u', (ConvertTo-SecureString hunter22 -AsPlainText)) }
    "$Prefix $InputObject $($Node.Project) $($Datum.__Definition.DatumHandlersThrowOnError)".Replace('[', '(')
}"#;

#[test]
fn another_handler_runs_through_its_module() {
    let sandbox = Sandbox::new();
    sandbox.write("Modules/Safe/Safe.psm1", VAULT);
    let options = "DatumHandlers: { 'Safe::Vault': { CommandOptions: { Prefix: got } } }";
    write_repository(&sandbox, "good", options, "variables: { A: { B: ['[V=x]', plain] } }");
    write_repository(&sandbox, "secret", options, "variables: { A: '[V=login]' }");
    write_repository(&sandbox, "absent", &options.replace("Safe", "Unsafe"), "{}");
    write_repository(&sandbox, "misnamed", &options.replace("Vault", "Box"), "{}");

    let results = compiling::with_this_module(&sandbox);

    assert_variables(&results["good"], "{A: {B: ['got (V=x] web False', plain]}}");
    assert_fails(&results["secret"], &["PSCredential", "resourceCredential"]);
    assert_fails(&results["absent"], &["Install the module 'Unsafe'", "Datum.yml:4"]);
    assert_fails(&results["misnamed"], &["does not export Test-BoxFilter"]);
}

#[test]
fn a_data_file_reads_as_powershell_reads_it() {
    let sandbox = Sandbox::new();
    write_repository(&sandbox, "data", "", "");
    std::fs::remove_file(sandbox.path("repositories/data/Projects/Prod/web.yml")).unwrap();
    let file = "repositories/data/Projects/Prod/web.psd1";
    sandbox.write(
        file,
        "<# head #> @{ variables = @{
            Numbers = 0x10, 0xFFFFFFFF, 0x100000000, -0x1F, 0b11111111, 0b101, 1KB, 1.5MB, 0x2gb, 7L, 1.25d, 1e3, -.5, +3, 010, 5u
            Text = 'it''s', \"tab`t\"\"q\"\" `$5 `u{e9} $ `z\", \u{2018}curly\u{2019}, 'two\nlines', ''
            Here = @'\n  a 'b'\n\n'@; There = @\"\n`$x \"y\"\n\"@
            Lists = @(), @(1), @(1; 2, 3\n @(4, 5)), (, 6), @(, @(7, 8)), @($null)
            'odd key' = $TRUE, $false,\n $null # why
            Nested = @(@{ a = 1 }\n @{ b = `\n @{} })
        } }",
    );

    let ours = compiling::with_this_module(&sandbox);
    let theirs = sandbox.json(&format!("(Import-PowerShellDataFile {file}).variables"));

    assert_ne!(theirs, json!(null));
    assert_variables(&ours["data"], &theirs.to_string());
}

#[test]
fn a_path_that_goes_into_the_value_must_exist_in_any_syntax() {
    let mistaken = [
        "'https://{0}:{1}' -f $Datum.Data.Net.Domain, $Datum.Data.Net.Prot",
        "[int] $Datum.Data.Net.Prot",
        "[string[]] @($Datum.Data.Net.Prot)",
        "$Datum.Data.Net.Prot | Sort-Object",
        "@{ Port = ('<' + $Datum.Data.Net.Prot) -replace 'a' }",
        "\"$([math]::Abs(1)):$($Datum.Data.Net.Prot)\"",
    ];
    let provided_for = [
        "[int] ($Datum.Data.Net.Prot ?? 80)",
        "$Datum.Data.Net.Prot, 80 | Where-Object { $_ }",
        "$port = $Datum.Data.Net.Prot; if ($port) { $port } else { 80 }",
        "80 + [bool] $Datum.Data.Net.Prot",
    ];
    let sandbox = Sandbox::new();
    for (number, code) in mistaken.iter().chain(&provided_for).enumerate() {
        let node = format!("variables:\n  A: {:?}", format!("[x={{ {code} }}=]"));
        write_repository(&sandbox, &format!("r{number}"), "", &node);
        sandbox.write(&format!("repositories/r{number}/Data/Net.yml"), "{ Domain: a, Port: 1 }");
    }

    let results = compiling::with_this_module(&sandbox);

    let mut in_order = (0..).map(|number| &results[&format!("r{number}")]);
    for result in in_order.by_ref().take(mistaken.len()) {
        assert_fails(result, &["$Datum.Data.Net has no 'Prot'.", "'Port'?", "web.yml:2"]);
    }
    in_order.take(provided_for.len()).for_each(|result| assert_variables(result, "{ A: 80 }"));
}

#[test]
fn a_list_that_is_read_or_asked_for_stays_a_list_however_short() {
    let sandbox = Sandbox::new();
    let node = "One: [a]\nNone: []\nMaps: [{ name: b }]\nvariables:
  Native: '[x={ $Node.One }=]'
  Empty: '[x={ $Node.None }=]'
  Maps: '[x={ $Node.Maps }=]'
  Fallback: '[x={ $Node.Absent ?? $Node.One; }=]'
  Sorted: '[x={ @($Node.One | Sort-Object) }=]'
  Map: '[x={ $Node.Absent ?? $Node.Maps[0] }=]'
  Sum: '[x={ $Node.One + $Node.None }=]'
  Cast: '[x={ [string[]] $Node.Name }=]'
  Grouped: '[x={ ($Node.Absent ?? $Node.One) }=]'
  Piped: '[x={ ($Node.One | Sort-Object) }=]'
  Absent: '[x={ @($Node.Absent) }=]'
  Comma: '[x={ ,$Node.One }=]'
  Match: '[x={ $Node.One -like \"a*\" }=]'
  NoMatch: '[x={ $Node.One.Where({ $false }) }=]'
  Output: '[x={ $Node.One | Sort-Object }=]'";
    write_repository(&sandbox, "good", "", node);

    let expected = "{ Native: [a], Empty: [], Maps: [{ name: b }], Fallback: [a], Sorted: [a], Map: { name: b }, Sum: [a], Cast: [web], Grouped: [a], Piped: a, Absent: null, Comma: [a], Match: a, NoMatch: null, Output: a }";
    assert_variables(&compiling::with_this_module(&sandbox)["good"], expected);
}

#[test]
fn a_handler_may_pass_an_encrypted_value_on_but_not_change_it() {
    let sandbox = Sandbox::new();
    for (name, code) in [
        ("upper", "$Node.Pw.ToUpper()"),
        ("escaped", "[uri]::EscapeDataString($Node.Pw)"),
        ("quoted", "$Node.Pw -replace \"&\", \"&amp;\""),
        ("trimmed", "$Node.Pw.Trim()"),
        ("tested", "if ($Node.Pw) { $Node.Name.ToUpper() }"),
    ] {
        let node = format!("Pw: AGE(YWdl)\nvariables:\n  A: '[x={{ {code} }}=]'");
        write_repository(&sandbox, name, "", &node);
    }

    let results = compiling::with_this_module(&sandbox);

    for name in ["upper", "escaped", "quoted"] {
        assert_fails(&results[name], &["computes with an encrypted value", "web.yml:3"]);
    }
    assert_variables(&results["trimmed"], "{ A: AGE(YWdl) }");
    assert_variables(&results["tested"], "{ A: WEB }");
}
