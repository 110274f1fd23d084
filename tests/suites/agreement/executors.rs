//! A sequential run, worker runspaces and worker processes make the same calls and write the same
//! reports, over a real sshd and with every parameter of `Invoke-DscRunner`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::sync::LazyLock;

use fastrand::Rng;
use pipeline_test_support::optional_program;
use regex::Regex;
use serde_json::{Value, json};
use test_servers::SshServer;

use crate::estate::{Estate, NODES, World, file_of, site, site_on_target, thing, with};

/// One call of the command, and what shows that its parameters have had their effect.
struct Case {
    /// PowerShell to run first.
    before: &'static str,
    /// The entries of a hashtable.
    parameters: &'static str,
    /// Whether the parameters bring code of the user's, so that every worker is a process.
    needs_processes: bool,
    /// Whether each node also has built-in resources, which run on the runner.
    has_built_ins: bool,
    shows: &'static [&'static str],
    hides: &'static [&'static str],
}

const PLAIN: Case = Case {
    before: "",
    parameters: "",
    needs_processes: false,
    has_built_ins: false,
    shows: &[],
    hides: &[],
};

const TAGGED: Case = Case {
    parameters:
        "ConfigurationSourcePath = 'estate'; Mode = 'Set'; Tag = 'web', 'base'; SkipTag = 'danger'
        SecretKeyPath = 'key.txt'; ReportPath = 'reports'; FailOnError = $true",
    shows: &[
        "Set [\"app1/sealed\",\"secret-of-app1\"",
        "Set [\"app1/made\",\"secret+of+app1\"",
        "It broke over '[REDACTED]'",
        "exit code: 1",
    ],
    hides: &["app1/dangerous", "app1/untagged"],
    ..PLAIN
};

const PREVIEW: Case = Case {
    before: "$null = New-Item cache -ItemType Directory",
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; WhatIf = $true; Confirm = $false; DetailedExitCode = $true
        Node = 'app*', 'db*'; ExcludeNode = 'app2'; NodeProperty = @{ Role = 'app', 'db' }; Shard = '1/2'
        CacheDirectory = 'cache'; SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &["would be set", "cache/app1.yml", "cache/db2.yml", "exit code: 2"],
    hides: &["Set [", "app2.yml", "db1.yml"],
    ..PLAIN
};

const ROLLOUT: Case = Case {
    before: "Copy-Item start hosts -Recurse; $env:PIPELINERUNNER_SECRET_KEY = Get-Content key.txt
        $null = Invoke-DscRunner -ConfigurationSourcePath estate -Tag web -SecretKeyPath key.txt -ReportPath earlier *>&1",
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; RetryFrom = 'earlier'; Canary = 'app2'; Batch = 1
        BatchBy = 'Role'; MaxFailure = 1; LockTimeoutSeconds = 5; ReportPath = 'reports'",
    shows: &["Retrying 4 of the 4", "Batch 2 of 3: app1, db1", "Batch 3 of 3: db2"],
    ..PLAIN
};

const DOCUMENTS: Case = Case {
    before: "Build-DatumConfiguration -ConfigurationPath estate -OutputPath (New-Item compiled -ItemType Directory) -AllowedRoot . 6>$null",
    parameters: "ConfigurationDirectory = 'compiled'; Engine = 'Direct'; BypassDatumPolicy = $true; SecretKeyPath = 'key.txt'
        RunnerSettings = @{ GetPolicy = 'WhenNeeded'; Modules = @{ Witness = '1.0.0' }; Report = @{ State = 'Drift' } }
        ReportPath = 'reports'",
    shows: &["Engine: Direct", "\"PolicyBypassed\": true", "\"StateCapture\": \"Drift\""],
    ..PLAIN
};

const ONE_DOCUMENT: Case = Case {
    before: DOCUMENTS.before,
    parameters: "ConfigurationFile = 'compiled/app1.yml'; NodeName = 'renamed'; Mode = 'DryRun'; Engine = 'Auto'
        EngineVersion = '3'; ReportPath = 'reports'",
    shows: &["Engine: DscV3", "renamed.rsop.json"],
    ..PLAIN
};

const GOVERNED: Case = Case {
    before: "$lists = 'Resources', 'Engines', 'Targets', 'RemoteTargets', 'TargetOptions', 'Credentials', 'Secrets', 'Files', 'Environment', 'Functions', 'RunAs'
        $granted = $lists.ForEach({ \"${_}: ['*']\" }) + ('DefaultTarget', 'EncryptedValues', 'Notify', 'DatumScriptBlocks').ForEach({ \"${_}: true\" })
        \"{ PolicyVersion: 1, Default: Deny, Settings: { Engine: [Direct] },
            Layers: [{ Name: all, Paths: ['*'], Capabilities: { $($granted -join ', ') } }] }\" | Set-Content policy.yml",
    parameters: "Source = 'Inline'; SourceContext = @{ Path = 'estate' }; ConfigurationRevision = 'v7'
        SourceAction = { Write-Information \"Fetching $($args[0].Revision)\"; $args[0].Path }; KeepTemporaryDirectory = $true
        PolicyPath = 'policy.yml'; RequirePolicy = $true; SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &["Fetching v7", "Keeping the temporary directory", "Capability policy: the file complies"],
    ..PLAIN
};

/// The first node fetches a secret late, which the last finds on its host.
const TEAM_ACTIONS: Case = Case {
    before: "$node = Get-Content estate/Projects/Live/app1.yml -Raw
        $node.Replace('\"name\": \"sealed\"', '\"name\": \"sealed\", \"resourceCredential\": { action: Slow, Name: late }') |
            Set-Content estate/Projects/Live/app1.yml
        Set-Content start/db2/stale 'key=fetched-late' -NoNewline
        Set-Content start/db2/untagged ('fetched-late ' * 400)",
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; ActionPath = 'Team'; Connect = 'Noted'
        ConnectContext = @{ Site = 'north' }; SecretKeyPath = 'key.txt'; ReportPath = 'reports'
        ReportAction = { Write-Information \"Reported $($args[0].Document.NodeName) in $env:WITNESS_SITE\" }",
    needs_processes: true,
    shows: &["Reported db2 in north", "It broke over 'key=[REDACTED]'"],
    ..PLAIN
};

const INLINE: Case = Case {
    before: "$site = 'south'",
    parameters:
        "ConfigurationSourcePath = 'estate'; SecretKeyPath = 'key.txt'; ReportPath = 'reports'
        ConnectAction = { $env:WITNESS_SITE = $using:site }
        EngineAction = { @{ InDesiredState = $false; Message = \"Asked in $env:WITNESS_SITE.\" } }",
    needs_processes: true,
    shows: &["Asked in south."],
    ..PLAIN
};

/// Its document holds a credential, which must reach each worker and no file.
const SCRIPT: Case = Case {
    before: r#"Set-Content site.ps1 'Configuration Other { }', 'Configuration Site {
            param([pscredential] $Login)
            Import-DscResource -ModuleName Witness -ModuleVersion 1.0.0
            Node $AllNodes.NodeName { Kit kit { Folder = "kit"; Text = $Node.Role; Login = $Login } }
        }'
        $login = [pscredential]::new('ops', [Net.NetworkCredential]::new('', 'login-of-ops').SecurePassword)"#,
    parameters: "ConfigurationFile = 'site.ps1'; ConfigurationName = 'Site'; ConfigurationParameter = @{ Login = $login }
        ConfigurationData = @{ AllNodes = 'app1', 'app2', 'db1', 'db2' | ForEach-Object { @{ NodeName = $_; Role = $_.ToUpper() } } }
        RunnerSettings = @{ DefaultTarget = Get-Content target.json | ConvertFrom-Json -AsHashtable; Report = @{ State = 'Full' } }
        Mode = 'Set'; ReportPath = 'reports'",
    shows: &["Engine: Direct", r#"Set ["db2/kit-first","DB2",null,false,"login-of-ops"]"#],
    ..PLAIN
};

const BUILT_IN: Case = Case {
    needs_processes: true,
    has_built_ins: true,
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; Tag = 'web'; SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &[
        "app1/site-own/page: secret+of+app1",
        "db1/site-own/css/site.css: a {}",
        "app2/site-own.log: changed",
        "db1/site-sent/page: secret-of-db1",
        "db1/site-sent/made: site=shop",
        "db1/site-sent/in/copy: site=shop",
        "app2/site-sent.log: changed",
    ],
    hides: &["site-own/stray:"],
    ..PLAIN
};

/// Nothing but the repository has the module. The first run leaves it in the hosts' cache.
const OWN_MODULES: Case = Case {
    before: "Move-Item Modules estate
        $null = Invoke-DscRunner -ConfigurationSourcePath estate -Tag web -RunnerSettings @{ ShipModules = $true } -SecretKeyPath key.txt *>&1",
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; Tag = 'web'; RunnerSettings = @{ ShipModules = $true }
        SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &["Set [\"db1/sealed\",\"secret-of-db1\""],
    ..PLAIN
};

const DEFERRED: Case = Case {
    before: r#"$node = Get-Content estate/Projects/Live/db1.yml -Raw
        $node.Replace('/sealed"', '/sealed", "Restarts": true') | Set-Content estate/Projects/Live/db1.yml"#,
    parameters: "ConfigurationSourcePath = 'estate'; Mode = 'Set'; Tag = 'web'; ExcludeNode = 'db2'; DetailedExitCode = $true
        RunnerSettings = @{ Reboot = 'Defer' }; SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &["\"RestartDue\": true", "Set [\"app2/staged\"", "exit code: 3"],
    hides: &["db1/staged\""],
    ..PLAIN
};

const SHARED_CAUSE: Case = Case {
    before: r#"$node = Get-Content estate/Projects/Live/db1.yml -Raw | ConvertFrom-Json -AsHashtable
        $node.resources += 'One', 'Two' | ForEach-Object { @{ type = "Absent/$_"; name = 'gone'; tags = 'web'; properties = @{} } }
        ConvertTo-Json $node -Depth 20 | Set-Content estate/Projects/Live/db1.yml"#,
    parameters: "ConfigurationSourcePath = 'estate'; Tag = 'web'; Node = 'app1', 'db1'; SecretKeyPath = 'key.txt'; ReportPath = 'reports'",
    shows: &[
        "Module [Absent] is not installed",
        "The same cause as for [Absent/One/gone].",
        "Node db1 has failed",
    ],
    hides: &["failed for resource [Absent/Two/gone]"],
    ..PLAIN
};

const CASES: [&Case; 13] = [
    &TAGGED,
    &PREVIEW,
    &ROLLOUT,
    &DOCUMENTS,
    &ONE_DOCUMENT,
    &GOVERNED,
    &TEAM_ACTIONS,
    &INLINE,
    &SCRIPT,
    &BUILT_IN,
    &OWN_MODULES,
    &DEFERRED,
    &SHARED_CAUSE,
];

#[test]
fn every_parameter_is_in_a_case() {
    let tables: Vec<_> = CASES.iter().map(|case| format!("@{{ {} }}", case.parameters)).collect();
    let uncovered = World::new().sandbox.json(&format!(
        "$covered = ({}).Keys + [Management.Automation.Cmdlet]::CommonParameters + 'ThrottleLimit'
        , @((Get-Command Invoke-DscRunner).Parameters.Keys.Where({{ $_ -notin $covered }}))",
        tables.join(", ")
    ));
    assert_eq!(uncovered, json!([]), "add these to a case, with what shows their effect");
}

#[test]
fn tags_and_secrets() {
    agree(&TAGGED);
}

/// One test for each other case.
macro_rules! slow_cases {
    ($($name:ident: $case:ident),*) => {$(
        #[test]
        #[ignore = "slow: runs an estate over SSH with each executor"]
        fn $name() {
            agree(&$case);
        }
    )*};
}

slow_cases! {
    a_preview_of_a_shard: PREVIEW,
    a_retry_in_batches: ROLLOUT,
    compiled_files: DOCUMENTS,
    a_dry_run_of_one_file: ONE_DOCUMENT,
    an_inline_source_under_a_policy: GOVERNED,
    a_teams_own_actions: TEAM_ACTIONS,
    inline_actions: INLINE,
    a_configuration_script: SCRIPT,
    built_in_resources: BUILT_IN,
    a_repositorys_own_modules: OWN_MODULES,
    a_restart_that_is_deferred: DEFERRED,
    a_cause_that_fails_several_resources: SHARED_CAUSE
}

fn agree(case: &Case) {
    let place = CASES.iter().position(|it| it.parameters == case.parameters).unwrap() as u64;
    for seed in crate::seeds(1).map(|seed| seed * CASES.len() as u64 + place) {
        let Some((world, _server)) = world_with_estate(seed, case) else { return };
        // Any Connect action has each worker get a process of its own.
        let others = if case.needs_processes {
            ""
        } else {
            "./Get-Observation.ps1 ($given + @{ ConnectAction = {} }) 3"
        };
        // Its exit code is the runs' own, so it cannot tell whether the script came to its end.
        let outcome = world.sandbox.run(&format!(
            "{}
            $global:Stage = 'prod'
            $given = @{{ {} }}
            $runs = @(./Get-Observation.ps1 $given 1; ./Get-Observation.ps1 $given 4; {others})
            ConvertTo-Json $runs -Depth 3 | Set-Content runs.json",
            case.before, case.parameters
        ));
        assert_eq!(outcome.stderr, "");
        let runs: Vec<Value> = serde_json::from_str(&world.sandbox.read("runs.json")).unwrap();

        let sequential = comparable(&runs[0]["observed"]);
        for (run, executor) in runs[1..].iter().zip(if case.needs_processes {
            ["worker"; 2]
        } else {
            ["caller", "worker"]
        }) {
            assert!(
                run["starters"].as_array().unwrap().iter().all(|it| it == executor),
                "{}",
                run["starters"]
            );
            let parallel = comparable(&run["observed"]);
            let differing =
                sequential.lines().zip(parallel.lines()).find(|(left, right)| left != right);
            assert_eq!(differing, None, "seed {seed}, with ssh started by the {executor}");
            assert_eq!(sequential.len(), parallel.len(), "seed {seed}");
        }
        for text in case.shows {
            assert!(sequential.contains(text), "seed {seed} does not show {text}:\n{sequential}");
        }
        for text in case.hides {
            assert!(!sequential.contains(text), "seed {seed} shows {text}");
        }
        let shown = runs[0]["observed"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(name, _)| !name.starts_with("./hosts"));
        for (name, text) in shown {
            let secret =
                ["secret-of-", "common-secret", "token-secret", "login-of-ops", "fetched-late"];
            // The estates make this of a secret.
            let text = text.as_str().unwrap().to_lowercase().replace('+', "-");
            assert!(
                !secret.iter().any(|it| text.contains(it)),
                "seed {seed}: {name} shows a secret"
            );
        }
    }
}

/// A generated estate behind an sshd, with the resources that the cases look for.
fn world_with_estate(seed: u64, case: &Case) -> Option<(World, SshServer)> {
    let mut world = World::new();
    let (server, ssh) = (SshServer::start(&world.sandbox)?, optional_program("ssh")?);
    server.set_env("PSModulePath", world.sandbox.path("Modules"));
    server.set_env("WITNESS_HOSTS", world.sandbox.path("hosts"));
    let noting = format!("#!/bin/sh\necho $PPID >> starters\nexec '{}' \"$@\"", ssh.display());
    fs::set_permissions(world.sandbox.write("bin/ssh", noting), Permissions::from_mode(0o755))
        .unwrap();
    let path =
        format!("{}:{}", world.sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    world.sandbox.set_env("PATH", path);

    let mut estate = Estate::generate(&world, &mut Rng::with_seed(seed), Some(&server.target()));
    let tagged = |name, content, tag| with(thing(name, content), &json!({ "tags": tag }));
    for node in NODES {
        estate.resources(&file_of(node)).extend([
            tagged("sealed", "$Own", "web"),
            tagged("made", "$(template 'Files/own.j2')", "web"),
            tagged("dangerous", "text", "danger"),
            tagged("staged", "$(coalesce $Stage 'dev')", "web"),
            thing("untagged", "text"),
            with(site_on_target(&world, "sent", "$Own"), &json!({ "tags": "web" })),
        ]);
        if case.has_built_ins {
            let own =
                with(site(&world, "own", "$(template 'Files/own.j2')"), &json!({ "tags": "web" }));
            estate.resources(&file_of(node)).push(own);
            world.sandbox.write(&format!("start/{node}/site-own/stray"), "");
        }
    }
    // One node's host holds the secret of another, and says so.
    let stale = with(tagged("stale", "text", "web"), &json!({ "properties": { "Breaks": true } }));
    estate.resources(&file_of("db2")).push(stale);
    world.sandbox.write("start/db2/stale", "secret-of-app1");
    world.sandbox.write("target.json", server.target().to_string());
    world.write("estate", &estate);
    world.sandbox.write("Get-Observation.ps1", include_str!("Get-Observation.ps1"));
    Some((world, server))
}

/// All that was observed as one text, without times and the names of temporary folders.
fn comparable(observed: &Value) -> String {
    static VARYING: LazyLock<Regex> = LazyLock::new(|| {
        let times = r#""(Duration\w+|StartedAt)": [^,\n]+|\(\d+ms\)|(time|timestamp)="[^"]*"|Duration: .*| in [\d.]+ s\b|"(OK|FAIL|SKIP)","\d+""#;
        Regex::new(&format!(r"{times}|dsc-pipelinerunner-\w+-\w+")).unwrap()
    });
    let parts = observed
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, text)| format!("{name}: {}\n", text.as_str().unwrap()));
    VARYING.replace_all(&parts.collect::<Vec<_>>().concat(), "").into_owned()
}
