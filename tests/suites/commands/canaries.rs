//! Awkward secrets, a resource that repeats them everywhere, and a search of all that a run leaves.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::secrets::{Vaulted, protected};

const AWKWARD: [&str; 18] = [
    "\"", "'", "\\", "$x", "`n", "&amp;", "<", "%41", "+", " ", "\n", "\r\n", "\t", "é", "😀",
    "\\n", "#", "{0}",
];

/// Its ends are letters that no escaping changes, so the search for them owes nothing to the redactor.
struct Canary {
    text: String,
    ends: [String; 2],
}

impl Canary {
    fn new(random: &mut fastrand::Rng, awkward: &[&str]) -> Self {
        let ends = [(); 2].map(|()| (0..12).map(|_| random.lowercase()).collect::<String>());
        let middle: String = (0..6).filter_map(|_| random.choice(awkward).copied()).collect();
        Self { text: format!("{}{middle}{}", ends[0], ends[1]), ends }
    }

    /// What the expressions of [`made_routes`] make of it, by swapping its ends.
    fn turned(&self) -> String {
        let [first, last] = &self.ends;
        format!("{last}$${first}")
    }

    /// `haystack` is in lower case and has no blanks.
    fn is_in(&self, haystack: &str) -> bool {
        self.ends.iter().any(|end| {
            let wide: Vec<u8> = end.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let encoded = [end.as_bytes(), &wide].into_iter().flat_map(|bytes| {
                (0..3).map(|skipped| STANDARD.encode(&bytes[skipped..skipped + 9]).to_lowercase())
            });
            encoded.chain([end.clone()]).any(|needle| haystack.contains(&needle))
        })
    }
}

const SCRIPT: &str = "
$null = Start-Transcript out/transcript.txt
$common = @{
    ConfigurationSourcePath = 'estate'; Engine = 'Direct'; SecretKeyPath = 'key.txt'; ThrottleLimit = $throttle
    CacheDirectory = (New-Item -ItemType Directory out/compiled).FullName; Verbose = $true; InformationAction = 'Continue'
    ReportAction = { $args[0] | ConvertTo-Json -Depth 20 > \"$env:SANDBOX/out/reporter-$([guid]::NewGuid()).json\" }
}
foreach ($mode in 'Test', 'Set') {
    $summary = Invoke-DscRunner @common -Mode $mode -ReportPath out/$mode -ErrorVariable errors -WarningVariable warnings -InformationVariable information
    $summary | Export-Clixml out/summary-$mode.xml -Depth 8
    $errors.ForEach({ \"$_ $($_.Exception) $($_.TargetObject)\" }), $warnings, $information.ForEach({ \"$_ $($_.Tags)\" }) > out/variables-$mode.txt
}
$failing = { if ($args[0].Method -eq 'Test') { throw [Exception]::new('gossip', [Exception]::new($args[0].Property.Text)) } }
$null = Invoke-DscRunner -ConfigurationSourcePath estate -SecretKeyPath key.txt -EngineAction $failing -Node a
if (-not $IsWindows) {
    chmod +x bin/dsc; $env:PATH = \"$PWD/bin:$env:PATH\"
    $null = Invoke-DscRunner -ConfigurationSourcePath estate -SecretKeyPath key.txt -Engine DscV3 -Node a -Verbose
}
try { Invoke-DscRunner -ConfigurationSourcePath estate -SecretKeyPath key.txt -ActionPath nosy -ReportPath out/thrown }
catch { \"$_ $($_.Exception) $($_.TargetObject)\" > out/thrown.txt }
$Error.ForEach({ \"$_ $($_.Exception)\" }) > out/errors.txt
$null = Stop-Transcript
";

/// It notes its arguments, and repeats its input in an error.
const DSC: &str = "#!/bin/sh
echo \"$0 $*\" >> \"$SANDBOX/out/arguments.txt\"
cat >&2
exit 1
";

/// The properties of resources that are given [`Canary::turned`], of the canary in `$Made`,
/// `MADE` and `MADE_PASSWORD`.
fn made_routes() -> Vec<(&'static str, Value)> {
    let turn = |read| format!(r"$({read} -replace '(?s)^(.{{12}}).*(.{{12}})$', '$2$$$$$1')");
    let texts = [
        ("made-variable", turn("$Made")),
        ("made-parameter", turn("(parameters 'Given')")),
        ("made-named", turn("(secret 'MADE')")),
        ("made-implied", turn("$env:MADE_PASSWORD")),
        ("made-template", "$(template 'turn.j2')".into()),
        ("made-reference", "$((reference 'source').Text)".into()),
        ("made-assigned", "$Assigned".into()),
    ];
    let resource = |(name, text)| {
        (name, json!({ "properties": { "Text": text }, "dependsOn": "Leaky.Dsc/Note/source" }))
    };
    let source = json!({
        "type": "Leaky.Dsc/Note",
        "properties": { "Text": turn("$Made") },
        "preExecutionScript": format!("$script:Assigned = {}; $Assigned; Write-Warning $Assigned", turn("$Made")),
    });
    [("source", source)].into_iter().chain(texts.map(resource)).collect()
}

fn add_made_resources(layer: &mut String) {
    for (name, mut resource) in made_routes() {
        resource.as_object_mut().unwrap().entry("type").or_insert(json!("Leaky.Dsc/Gossip"));
        (resource["name"], resource["properties"]["Name"]) = (json!(name), json!(name));
        writeln!(layer, "- {resource}").unwrap();
    }
    // Their errors quote a part of it.
    for (name, text) in
        [("cast", "$([int] $Made.Substring(0, 12))"), ("int", "$(int $Made.Substring(0, 12))")]
    {
        let properties = json!({ "Name": name, "Text": text });
        writeln!(
            layer,
            "- {}",
            json!({ "type": "Leaky.Dsc/Note", "name": name, "properties": properties })
        )
        .unwrap();
    }
}

fn search(seed: u64, throttle: usize) {
    let (mut random, mut estate) = (fastrand::Rng::with_seed(seed), Vaulted::new());
    let [sealed, variable, named, implied, login, enc, token, made, yesterday] =
        [(); 9].map(|()| Canary::new(&mut random, &AWKWARD));
    let key = Canary::new(&mut random, &["\"", "&", "+", "é"]);
    for (name, canary) in [
        ("NAMED", &named),
        ("DB_PASSWORD", &implied),
        ("PIN", &login),
        ("YESTERDAY", &yesterday),
        ("MADE", &made),
        ("MADE_PASSWORD", &made),
        ("ONE", &key),
        ("TWO", &token),
    ] {
        estate.sandbox.set_env(name, &canary.text);
    }
    estate.sandbox.set_env("MASTER", "open sesame");
    estate.sandbox.set_env("LOGIN", "ada");
    estate.declare_protected_data();
    estate.set("Report: { State: Full, Reporters: [Html, JUnit] }");
    estate.sandbox.write("estate/turn.j2", "{{ Made[-12:] }}$${{ Made[:12] }}");
    estate.sandbox.write(
        "nosy/Pipeline Rules/PreParse/Nosy.ps1",
        "param($PipelineResources) throw \"gossip: $Sealed\"",
    );
    estate.sandbox.write("bin/dsc", DSC);
    let routes = [
        ("key", &key, json!({ "Key": "$env:ONE" })),
        ("token", &token, json!({ "Tokens": ["$env:TWO"] })),
        ("sealed", &sealed, json!({ "Text": estate.seal(&sealed.text) })),
        ("variable", &variable, json!({ "Text": "$Sealed" })),
        ("named", &named, json!({ "Text": "$(secret 'NAMED')" })),
        ("implied", &implied, json!({ "Text": "$env:DB_PASSWORD" })),
        ("enc", &enc, json!({ "Text": protected("", &enc.text).trim_matches('\'') })),
        ("login", &login, json!({})),
        ("elsewhere", &variable, json!({ "Text": "$Sealed" })),
    ];
    let mut layer = format!(
        "variables: {{ Sealed: {}, Made: {1} }}\nparameters: {{ Given: {{ defaultValue: {1} }} }}\nresources:\n",
        estate.seal(&variable.text),
        estate.seal(&made.text)
    );
    add_made_resources(&mut layer);
    for (name, _, properties) in &routes {
        let mut resource =
            json!({ "type": "Leaky.Dsc/Gossip", "name": name, "properties": properties });
        resource["properties"]["Name"] = json!(name);
        if *name == "login" {
            resource["resourceCredential"] =
                json!({ "UserNameVariable": "LOGIN", "PasswordVariable": "PIN" });
        } else {
            resource["properties"]["Owner"] = json!("root");
        }
        if *name == "elsewhere" {
            resource["target"] = json!({ "action": "Process" });
        }
        writeln!(layer, "- {resource}").unwrap();
    }
    estate.sandbox.write("estate/Projects/Live/a.yml", layer);
    estate.sandbox.write(
        "estate/Projects/Live/b.yml",
        "resources: [{ type: Leaky.Dsc/Note, name: b, properties: { Name: b } }]",
    );

    let outcome = estate.sandbox.run(&format!("$throttle = {throttle}\n{SCRIPT}"));

    estate.sandbox.write("out/console.txt", outcome.stdout + &outcome.stderr);
    for (name, canary, _) in &routes {
        assert_eq!(
            estate.received(name),
            canary.text,
            "{}",
            estate.sandbox.read("out/console.txt")
        );
    }
    for (name, _) in made_routes() {
        assert_eq!(estate.received(name), made.turned(), "{name}");
    }
    assert_every_channel_spoke(&estate);
    let files: Vec<_> =
        ["out", "seen", "tmp"].iter().flat_map(|it| contents(&estate.sandbox.path(it))).collect();
    assert_eq!(files.iter().any(|(path, _)| path.ends_with(".journal")), throttle > 1);
    let private_key = estate.sandbox.read("key.txt").to_lowercase();
    let mut leaks = Vec::new();
    for (path, content) in &files {
        let canaries = routes
            .iter()
            .map(|(name, canary, _)| (*name, *canary))
            .chain([("yesterday", &yesterday), ("made", &made)]);
        leaks.extend(
            canaries
                .filter(|(_, it)| it.is_in(content))
                .map(|(name, _)| format!("{name} in {path}")),
        );
        assert!(!content.contains(&private_key), "the key is in {path}");
    }
    assert!(leaks.is_empty(), "seed {seed}: {leaks:#?}");
}

fn assert_every_channel_spoke(estate: &Vaulted) {
    for channel in [
        "console.txt",
        "transcript.txt",
        "variables-Test.txt",
        "summary-Set.xml",
        "Set/report.json",
        "errors.txt",
        "thrown.txt",
        "thrown/report.json",
    ] {
        assert!(
            estate.sandbox.read(&format!("out/{channel}")).contains("gossip: [REDACTED]"),
            "{channel} is silent"
        );
    }
    assert!(
        cfg!(windows) || estate.sandbox.read("out/arguments.txt").contains("bin/dsc resource test")
    );
}

/// Each file's path, and its text without what wrapping adds.
fn contents(path: &Path) -> Vec<(String, String)> {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flat_map(|entry| contents(&entry.unwrap().path())).collect();
    }
    // .NET keeps pipes in the temporary directory.
    if !path.is_file() {
        return Vec::new();
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).to_lowercase();
    let joined = text
        .replace("\\n", "")
        .replace("\\r", "")
        .replace(|it: char| it.is_whitespace() || it == '|', "");
    vec![(path.display().to_string(), text + &joined)]
}

fn seed() -> u64 {
    std::env::var("CANARY_SEED").map_or(15, |seed| seed.parse().unwrap())
}

#[test]
fn no_canary_leaves_a_sequential_run() {
    search(seed(), 1);
}

#[test]
fn no_canary_leaves_a_parallel_run() {
    search(seed() + 1, 2);
}
