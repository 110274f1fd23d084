//! Encrypted values and `secret`, from the repository to the resource.

#![expect(deprecated, reason = "X25519 keys are what age-keygen makes")]

use std::fs;
use std::process::Command;

use age::secrecy::ExposeSecret;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pipeline_test_support::{Outcome, Sandbox, optional_module, optional_program};
use serde_json::json;

const RUN: &str =
    "Invoke-DscRunner -ConfigurationSourcePath estate -Engine Direct -ReportPath reports";

/// A repository with the nodes `a` and `b`, the module `Leaky.Dsc`, and its recipient's `key.txt`.
pub(crate) struct Vaulted {
    pub sandbox: Sandbox,
    key: age::x25519::Identity,
}

impl Vaulted {
    pub(crate) fn new() -> Self {
        let (mut sandbox, key) =
            (crate::estate(&["a", "b"], ""), age::x25519::Identity::generate());
        sandbox.copy("tests/fixtures/secrets/Modules", "Modules");
        sandbox.set_env("SANDBOX", sandbox.root().to_owned());
        sandbox.write("key.txt", key.to_string().expose_secret());
        let vaulted = Self { sandbox, key };
        // The module's Tests never pass.
        vaulted.set(&format!("VerifySet: false, SecretRecipients: [{}]", vaulted.key.to_public()));
        vaulted
    }

    /// Adds to the `PipelineRunnerSettings`.
    pub(crate) fn set(&self, setting: &str) {
        let definition = self.sandbox.read("estate/Datum.yml");
        let changed = definition.replacen("Settings: { ", &format!("Settings: {{ {setting}, "), 1);
        self.sandbox.write("estate/Datum.yml", changed);
    }

    pub(crate) fn seal(&self, secret: &str) -> String {
        let payload = age::encrypt(&self.key.to_public(), secret.as_bytes()).unwrap();
        format!("AGE({})", STANDARD.encode(payload))
    }

    pub(crate) fn declare_protected_data(&self) {
        let handler = "DatumHandlers: { 'Datum.ProtectedData::ProtectedDatum': \
                       { CommandOptions: { PlainTextPassword: \"$(secret 'MASTER')\" } } }";
        self.sandbox.write("estate/Datum.yml", self.sandbox.read("estate/Datum.yml") + handler);
    }

    pub(crate) fn received(&self, name: &str) -> String {
        self.sandbox.read(&format!("received/{name}"))
    }
}

/// A value for the stand-in of Datum.ProtectedData.
pub(crate) fn protected(user: &str, secret: &str) -> String {
    let backwards: Vec<u8> = format!("open sesame|{user}|{secret}").bytes().rev().collect();
    format!("'[ENC={}]'", STANDARD.encode(backwards))
}

#[test]
fn a_secret_arrives_whole_by_every_route() {
    let mut estate = Vaulted::new();
    let secret = "pa$$ `w\"o'rd $(1)";
    estate.sandbox.set_env("DB", secret);
    estate.sandbox.write("secret.txt", secret);
    let sealed = estate.sandbox.json(
        "Set-Location estate/Shared; $text = Get-Content -Raw ../../secret.txt
         $text, (ConvertTo-SecureString $text -AsPlainText) | Protect-DscRunnerSecret",
    );
    let [one, two] = [0, 1].map(|index| sealed[index].as_str().unwrap());
    estate.sandbox.write(
        "estate/Composites/Wrapped.yml",
        "parameters: { Inner: {} }
resources: [{ type: Leaky.Dsc/Note, name: inner, properties: { Name: composite, Text: '<composite=Inner>' } }]",
    );
    let routes = [
        ("alone", one.to_owned()),
        ("function", "\"$(secret 'DB')\"".into()),
        ("handed", "\"$((secret 'DB').Substring(0))\"".into()),
        ("variable", "$Sealed".into()),
        ("nested", "$($Db.Named)".into()),
        ("token", "<params=Given>".into()),
        ("parameter", "\"$(parameters 'Given')\"".into()),
    ];
    let note = |(name, text): &(&str, String)| {
        format!(
            "- {{ type: Leaky.Dsc/Note, name: {name}, properties: {{ Name: {name}, Text: {text} }} }}\n"
        )
    };
    let notes: String = routes.iter().map(note).collect();
    estate.sandbox.write("estate/Projects/Live/a.yml", format!(
        "variables: {{ Sealed: {one}, Db: {{ Named: \"$(secret 'DB')\" }} }}
parameters: {{ Given: {{ defaultValue: {two} }} }}
resources:
{notes}- {{ type: Composite/Wrapped, name: wrapped, properties: {{ Inner: {two} }} }}
- {{ type: Leaky.Dsc/Note, name: exported, properties: {{ Name: exported, Text: \"$($env:Sealed ?? 'no')\" }} }}
- type: Leaky.Dsc/Note
  name: login
  properties: {{ Name: login, Text: ';$Own={one};' }}
  resourceCredential: {{ action: Static, UserName: ada, Password: {two} }}
").replace("variables: { ", "variables: { Own: a, "));
    estate.sandbox.write(
        "estate/Projects/Live/b.yml",
        format!("resources:\n{}", note(&("b", "plain".into()))),
    );

    for parallel in ["", "-ThrottleLimit 2"] {
        let outcome = estate
            .sandbox
            .run(&format!("({RUN} -Mode Set -SecretKeyPath key.txt {parallel}).Status"));
        assert!(outcome.stdout.ends_with("Completed\n"), "{outcome:?}");
        assert!(!outcome.stdout.contains("statically"), "{outcome:?}");
        for name in routes.iter().map(|(name, _)| *name).chain(["composite"]) {
            assert_eq!(estate.received(name), secret, "{name} {parallel}");
        }
        assert_eq!(estate.received("login"), format!("ada:{secret};a={secret};"));
        assert_eq!(estate.received("exported"), "no");
        fs::remove_dir_all(estate.sandbox.path("received")).unwrap();
    }
}

#[test]
fn a_worker_gets_the_key_of_the_environment_and_passes_it_to_no_program() {
    let mut estate = Vaulted::new();
    estate.sandbox.set_env("PIPELINERUNNER_SECRET_KEY", estate.sandbox.read("key.txt"));
    estate.sandbox.write("estate/Shared/All.yml", format!(
        "resources: [{{ type: Leaky.Dsc/Note, name: a, properties: {{ Name: $Own, Text: \"{}<$($env:PIPELINERUNNER_SECRET_KEY ?? '')>\" }} }}]",
        estate.seal("hunter2")
    ));
    let found = estate.sandbox.json(&format!(
        "({RUN} -Mode Set -ThrottleLimit 2).FailedResources.Count; $env:PIPELINERUNNER_SECRET_KEY -eq (Get-Content key.txt)"
    ));
    assert_eq!((found, estate.received("b")), (json!([0, true]), "hunter2<>".into()));
}

#[test]
fn a_later_node_cuts_no_secret_that_an_earlier_one_has_yet_to_fetch() {
    let estate = Vaulted::new();
    // It answers only once the other node has read the state that holds its secret.
    estate.sandbox.write(
        "team/Actions/Credential/Late.ps1",
        "while (-not (Test-Path \"$env:SANDBOX/tested\")) { Start-Sleep -Milliseconds 20 }
         ConvertTo-SecureString ('ZEBRA' + 'z' * 5000) -AsPlainText",
    );
    estate.sandbox.write(
        "estate/Projects/Live/a.yml",
        "resources: [{ type: T/A, name: a, properties: {}, resourceCredential: { action: Late } }]",
    );
    estate.sandbox.write(
        "estate/Projects/Live/b.yml",
        "resources: [{ type: T/B, name: b, properties: { Text: new } }]",
    );

    let outcome = estate.sandbox.run(
        "$engine = {
            if ($args[0].Name -eq 'B' -and $args[0].Method -eq 'Get') { $null = New-Item \"$env:SANDBOX/tested\" }
            @{ InDesiredState = $args[0].Name -eq 'A'; Raw = @{ Text = 'ZEBRA' + 'z' * 5000 } }
         }
         Invoke-DscRunner -ConfigurationSourcePath estate -EngineAction $engine -ActionPath team -ThrottleLimit 2 -ReportPath reports",
    );

    assert!(outcome.stdout.contains("Text: desired 'new', actual [REDACTED]"), "{outcome:?}");
    assert!(!(outcome.stdout + &estate.sandbox.read("reports/report.json")).contains("ZEBRA"));
}

#[test]
fn beside_a_secret_a_value_that_the_schema_lists_is_shown() {
    let estate = Vaulted::new();
    estate.sandbox.write("estate/Shared/All.yml", format!(
        "resources: [{{ type: Leaky.Dsc/Gossip, name: a, properties: {{ Name: a, Text: {}, Owner: root, Reach: Wide }} }}]",
        estate.seal("hunter2")
    ));
    let log = estate
        .sandbox
        .run(&format!("$env:YESTERDAY = 'letmein'; {RUN} -SecretKeyPath key.txt -Node a"))
        .stdout;
    assert!(log.contains("Reach: desired 'Wide', actual 'Narrow'"), "{log}");
    assert!(log.contains("Owner: desired 'root', actual [REDACTED]"), "{log}");
}

#[test]
fn only_a_real_run_needs_the_key_and_without_it_nothing_changes() {
    let estate = Vaulted::new();
    let sealed = estate.seal("8443");
    estate
        .sandbox
        .write("other.txt", age::x25519::Identity::generate().to_string().expose_secret());
    estate.sandbox.write(
        "estate/Projects/Live/a.yml",
        "resources: [{ type: Leaky.Dsc/Note, name: a, properties: { Name: a } }]",
    );
    estate.sandbox.write(
        "estate/Projects/Live/b.yml",
        format!(
            "variables:\n  Port: {sealed}\nresources:
- {{ type: Leaky.Dsc/Note, name: b, properties: {{ Name: b, Text: '$(add (int $Port) 1)' }} }}
- {{ type: Leaky.Dsc/Note, name: c, properties: {{ Name: c, Text: \"$(secret 'UNSET')\" }} }}"
        ),
    );
    let found = estate.sandbox.json(&format!(
        "@(Test-DscRunnerConfiguration estate).Count; @(Get-DscRunnerPlan estate).Count
         ({RUN} -Mode DryRun).Status
         (Trace-DscRunnerValue estate b variables/Port).Value
         $null = Build-DatumConfiguration (New-Item -ItemType Directory out) estate -AllowedRoot .
         (Get-Content -Raw out/b.yml).Contains('{sealed}')
         foreach ($key in @{{}}, @{{ SecretKeyPath = 'other.txt' }}, @{{ SecretKeyPath = 'absent.txt' }}) {{
             try {{ {RUN} -Mode Set @key }} catch {{ $_.Exception.Message -like '*b.yml:2 *' }}
         }}
         Test-Path received
         $env:PIPELINERUNNER_SECRET_KEY = Get-Content key.txt
         ({RUN} -Mode Set).FailedResources.ErrorMessage"
    ));
    let unset = "The environment variable 'UNSET' is not set, or is empty.";
    assert_eq!(found, json!([0, 3, "Completed", sealed, true, true, true, true, false, unset]));
    assert_eq!(estate.received("b"), "8444");
    assert!(!estate.sandbox.path("received/c").exists());
}

#[test]
fn the_check_finds_secrets_that_are_damaged_misplaced_or_compiled() {
    let mut estate = Vaulted::new();
    let sealed = estate.seal("hunter2");
    estate.sandbox.set_env("DB_PASSWORD", "hunter3");
    estate.sandbox.write(
        "estate/Projects/Live/a.yml",
        format!(
            "resources:\n- {{ type: Leaky.Dsc/Note, name: a, properties: {{ Name: {} }} }}
- {{ type: Leaky.Dsc/Note, name: b, properties: {{ Name: b }}, preCondition: \"'{sealed}' -eq 1\" }}",
            &sealed[..90]
        ),
    );
    estate
        .sandbox
        .write("estate/Projects/Live/b.yml", "variables: { Db: 'p=[x= { $env:DB_PASSWORD } =]' }");
    let codes = estate.sandbox.json(
        "(Test-DscRunnerConfiguration estate | Where-Object Severity -EQ Error).Code | Sort-Object",
    );
    assert_eq!(codes, json!(["SecretDamaged", "SecretInConfiguration", "SecretOutOfPlace"]));
}

fn open_protected_data(estate: &mut Vaulted, text: &str, login: &str) {
    estate.declare_protected_data();
    estate.sandbox.write("estate/Shared/All.yml", format!(
        "resources: [{{ type: Leaky.Dsc/Note, name: a, properties: {{ Name: $Own, Text: {text}, Credential: {login} }} }}]"
    ));
    let found = estate.sandbox.json(&format!(
        "({RUN} -Mode DryRun).Status; [bool] (Get-Module Datum.ProtectedData)
         $env:MASTER = 'not the one'
         try {{ {RUN} -Mode Set }} catch {{ $_.FullyQualifiedErrorId.Split(',')[0] }}
         Test-Path received
         $env:MASTER = 'open sesame'
         ({RUN} -Mode Set -ThrottleLimit 2).Status"
    ));
    assert_eq!(found, json!(["Completed", false, "SecretKeyWrong", false, "Completed"]));
    assert_eq!(estate.received("b"), "ada:pa$$wordand $text");
}

#[test]
fn protected_data_opens_in_the_run_only() {
    let (text, login) = (protected("", "and $text"), protected("ada", "pa$$word"));
    open_protected_data(&mut Vaulted::new(), &text, &login);
}

#[test]
fn the_real_protected_data_opens_in_the_run_only() {
    let Some(_) = optional_module("Datum.ProtectedData") else { return };
    let mut estate = Vaulted::new();
    fs::remove_dir_all(estate.sandbox.path("Modules/Datum.ProtectedData")).unwrap();
    let values = estate.sandbox.json(
        "$ErrorActionPreference = 'Stop'; Import-Module Datum.ProtectedData
         $password = ConvertTo-SecureString 'open sesame' -AsPlainText
         Protect-Datum 'and $text' -Password $password
         Protect-Datum ([pscredential]::new('ada', (ConvertTo-SecureString 'pa$$word' -AsPlainText))) -Password $password",
    );
    open_protected_data(&mut estate, &values[0].to_string(), &values[1].to_string());
}

#[test]
fn the_real_age_and_ssh_keys_work_both_ways() {
    let (Some(age), Some(keygen)) = (optional_program("age"), optional_program("ssh-keygen"))
    else {
        return;
    };
    let estate = Vaulted::new();
    let run = |program, arguments: &[&str]| {
        let outcome =
            Outcome::of(Command::new(program).args(arguments).current_dir(estate.sandbox.root()));
        assert_eq!(outcome.exit_code, Some(0), "{outcome:?}");
        outcome.stdout
    };
    run(&keygen, &["-q", "-t", "ed25519", "-N", "", "-f", "ed"]);
    run(&keygen, &["-q", "-t", "rsa", "-b", "2048", "-m", "PKCS8", "-N", "", "-f", "rsa"]);
    run(&keygen, &["-q", "-t", "ed25519", "-N", "a passphrase", "-f", "locked"]);
    estate.sandbox.write("plain.txt", "from age");
    run(&age, &["-R", "ed.pub", "-o", "theirs.age", "plain.txt"]);
    let theirs = STANDARD.encode(fs::read(estate.sandbox.path("theirs.age")).unwrap());
    estate.sandbox.write("estate/Shared/All.yml", format!(
        "resources: [{{ type: Leaky.Dsc/Note, name: a, properties: {{ Name: a, Text: AGE({theirs}) }} }}]"
    ));

    let found = estate.sandbox.json(&format!(
        "'from us' | Protect-DscRunnerSecret ed.pub, (Get-Content rsa.pub), '{}'
         try {{ {RUN} -SecretKeyPath locked }} catch {{ $_.Exception.Message -like '*passphrase*' }}
         @(Update-DscRunnerSecret estate -Recipient rsa.pub -SecretKeyPath ed).Count
         $env:PIPELINERUNNER_SECRET_KEY = (Get-Content rsa) -join ' '
         ({RUN} -Mode Set).Status",
        estate.key.to_public()
    ));

    assert_eq!(found.as_array().unwrap()[1..], [json!(true), json!(1), json!("Completed")]);
    assert_eq!(estate.received("a"), "from age");
    let ours = found[0].as_str().unwrap();
    estate.sandbox.write("ours.age", STANDARD.decode(&ours[4..ours.len() - 1]).unwrap());
    for key in ["ed", "rsa", "key.txt"] {
        assert_eq!(run(&age, &["-d", "-i", key, "ours.age"]), "from us");
    }
}

#[test]
fn nothing_is_encrypted_anew_under_the_callers_what_if() {
    let estate = Vaulted::new();
    let layer = format!("variables: {{ Sealed: {} }}", estate.seal("hunter2"));
    estate.sandbox.write("estate/Shared/All.yml", &layer);
    let update = |arguments: &str| {
        estate.sandbox.json(&format!(
            "function Update-All {{ [CmdletBinding(SupportsShouldProcess)] param() Update-DscRunnerSecret estate -SecretKeyPath key.txt }}
            Update-All {arguments}"
        ));
        estate.sandbox.read("estate/Shared/All.yml")
    };
    assert_eq!(update("-WhatIf"), layer);
    assert_ne!(update(""), layer);
}

#[test]
fn code_may_choose_an_encrypted_value_but_not_compute_with_it() {
    let estate = Vaulted::new();
    let sealed = estate.seal("hunter22");
    let note = |name: &str, code: &str| {
        let text = format!("$({})", code.replace('…', &sealed));
        json!({ "type": "Leaky.Dsc/Note", "name": name, "properties": { "Name": name, "Text": text } })
    };
    let resources = [
        note("chosen", "if ($Own.StartsWith('a')) { coalesce $Unset '…' }"),
        note("upper", "toUpper '…'"),
        note("escaped", "[uri]::EscapeDataString('…')"),
    ];
    estate.sandbox.write("estate/Shared/All.yml", json!({ "resources": resources }).to_string());

    let found = estate.sandbox.json(&format!(
        "@(Test-DscRunnerConfiguration estate | Where-Object Code -eq SecretOutOfPlace).Count -gt 0
         ({RUN} -Mode Set -Node a -SecretKeyPath key.txt 2>$null 6>$null).Configurations.Results.Status"
    ));

    assert_eq!(found, json!([true, "OK", "FAIL", "FAIL"]));
    assert_eq!(estate.received("chosen"), "hunter22");
}

#[test]
fn a_store_outside_the_path_is_named_and_left_as_it_is() {
    let estate = Vaulted::new();
    let layer = format!("variables: {{ Sealed: {} }}", estate.seal("hunter2"));
    estate.sandbox.write("estate/Shared/All.yml", &layer);
    estate.sandbox.write("common/All.yml", &layer);
    let stores = "\nDatumStructure:
      - { StoreName: Shared, StoreOptions: { Path: Shared } }
      - { StoreName: Common, StoreOptions: { Path: ../common } }";
    estate.sandbox.write("estate/Datum.yml", estate.sandbox.read("estate/Datum.yml") + stores);

    let warning = estate.sandbox.json(
        "$null = Update-DscRunnerSecret estate -SecretKeyPath key.txt -WarningVariable said 3>$null; $said.Message",
    );

    let warning = warning.as_str().unwrap();
    assert!(warning.starts_with("The store '") && warning.contains("common' leads"), "{warning}");
    assert_eq!(estate.sandbox.read("common/All.yml"), layer);
    assert_ne!(estate.sandbox.read("estate/Shared/All.yml"), layer);
}

#[cfg(target_os = "linux")]
#[test]
fn a_secret_is_registered_only_with_an_agent_that_reads_the_output_itself() {
    let mut estate = Vaulted::new();
    estate.sandbox.set_env("GITHUB_ACTIONS", "true");
    estate.sandbox.write(
        "estate/Shared/All.yml",
        format!(
            "resources: [{{ type: Leaky.Dsc/Note, name: a, properties: {{ Name: a, Text: {} }} }}]",
            estate.seal("100% hunter2")
        ),
    );
    let script = format!(
        "Start-Transcript log.txt; {RUN} -SecretKeyPath key.txt *> all.txt; Stop-Transcript"
    );
    // Each of `parents` is a shell that starts the next, under the name that Node 24 gives itself.
    let output_under = |parents: &[&str]| {
        let mut step = Command::new("env");
        for parent in parents {
            let program = estate.sandbox.path(parent);
            assert!(Command::new("cp").arg("/bin/sh").arg(&program).status().unwrap().success());
            let start = "printf MainThread >/proc/self/comm; \"$@\"; exit";
            step.arg(program).args(["-c", start, "step"]);
        }
        let pwsh = estate.sandbox.pwsh();
        step.arg(pwsh.get_program()).args(pwsh.get_args());
        step.envs(pwsh.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Outcome::of(step.args(["-Command", &script]).current_dir(estate.sandbox.root())).stdout
    };
    assert!(!output_under(&["Agent.Worker", "bash"]).contains("hunter2"));
    let output = output_under(&["Agent.Worker", "node"]);
    assert!(output.contains("\n##vso[task.setsecret]100%AZP25 hunter2\n"), "{output}");
    let output = output_under(&["Runner.Worker"]);
    assert_eq!(output.matches("\n::add-mask::100%25 hunter2\n").count(), 1, "{output}");
    assert!(
        !(estate.sandbox.read("log.txt") + &estate.sandbox.read("all.txt")).contains("hunter2")
    );
}
