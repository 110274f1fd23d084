//! A Datum repository that mixes tags, secrets, templates, composites of ours and of a module,
//! notifications, stages, lists of nodes, facts, targets, accounts, built-in resources and Windows' `File`.

#![expect(deprecated, reason = "X25519 keys are what age-keygen makes")]

use std::collections::BTreeMap;

use age::secrecy::ExposeSecret;
use age::x25519::Identity;
use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use pipeline_test_support::{Sandbox, own_account};
use serde_json::{Value, json};

pub(crate) const NODES: [&str; 4] = ["app1", "app2", "db1", "db2"];

/// A string between these is written without its quotes, since JSON cannot spell `1.10` or `0644`.
const BARE: [&str; 2] = ["\"<<", ">>\""];

/// What a property's text can read. Those after [`PLAIN_TEXTS`] need a real run.
const TEXTS: [&str; 33] = [
    "plain",
    "$Site v$Version mode $Bits",
    "mode $Bits, in $($Site -replace 'p$', 'ps')",
    "$(toUpper (variables 'Site')) on $(nodeName)",
    "<params=Greeting>",
    "$($Limits.Keys -join ',')",
    "$(fileText 'Files/motd.txt')",
    "$(template 'Files/site.j2')",
    "$($variables['Tier'])",
    "$(coalesce $Stage 'dev')",
    "$(template 'Files/node.j2')",
    "$(template 'Files/given.j2' @{ soft = $Bits; Site = toUpper $Site })",
    "$(template 'Files/given.j2' $Limits)",
    "$Root $Extra",
    "$(concat 'v' 3.10) $($Resolvers.Length) $($Bits, $Version -join '/')",
    "$Alias $(@($Resolvers).Count) $('{0}/s' -f $Limits.burst)",
    "pw=[x={ $Node.SitePassword }=]",
    "$Copied",
    "$((nodes).Count) $((nodes)[-1].Variables.Tier)",
    "$(template 'Files/pool.j2')",
    "$Dsn",
    "$($Facts.Cores -gt 0)",
    "$(template 'Files/host.j2')",
    "pw=$Sealed",
    "<params=Token>",
    "$(template 'Files/login.j2')",
    "$(template 'Files/given.j2' @{ soft = $Sealed })",
    "$(template 'Files/given.j2' @{ soft = $Facts.Cores -gt 0 })",
    "$(secret 'WITNESS_SECRET')",
    "$(toUpper $Sealed)",
    "$(concat (parameters 'Token') $Site)",
    "$(template 'Files/quoted.j2')",
    "$(template 'Files/own.j2')",
];
const PLAIN_TEXTS: usize = 20;

/// What the module's composite can be given, which must be known during the compile.
const EARLY_TEXTS: [&str; 5] =
    ["plain", "$Site `$5", "$Root $Extra", "<params=Greeting>", "pw=$Sealed"];

/// It is kept here, since no linter can parse it outside Windows.
const KIT: &str = r#"
Configuration Kit {
    param([Parameter(Mandatory)] [string] $Folder, [string] $Text, [pscredential] $Login)
    Thing second { Path = "$($Node.NodeName)/$Folder-second"; Content = 'costs $5'; DependsOn = '[Thing]first' }
    Thing first { Path = "$($Node.NodeName)/$Folder-first"; Content = $Text; Credential = $Login }
}"#;

const CONDITIONS: [&str; 7] = [
    "$Legacy",
    "$Facts.Version -ne 0.10",
    "$Gate -eq 'open'",
    "equals (nodeName()) $Favourite",
    "$Facts.MemoryMB -gt 0 -and $Version -ne 2",
    "startsWith (parameters 'Token') 'token'",
    "not (empty $Missing)",
];

/// Holds the key, the module `Witness` and the team's actions.
pub(crate) struct World {
    pub sandbox: Sandbox,
    key: Identity,
}

#[derive(Clone)]
pub(crate) struct Estate {
    /// By path. A string is a file's text, and anything else is written as YAML.
    pub files: BTreeMap<String, Value>,
}

impl World {
    pub(crate) fn new() -> Self {
        let (mut sandbox, key) = (Sandbox::new(), Identity::generate());
        sandbox.copy("tests/suites/agreement/fixtures", "");
        sandbox.write("Modules/Witness/DSCResources/Kit/Kit.schema.psm1", KIT);
        sandbox.write("key.txt", key.to_string().expose_secret());
        // A resource server is kept there.
        sandbox.set_env("HOME", sandbox.root().to_owned());
        sandbox.set_env("WITNESS_HOSTS", sandbox.path("hosts"));
        sandbox.set_env("WITNESS_SECRET", "from-the-environment");
        sandbox.set_env("WITNESS_USER", "ops");
        sandbox.set_env("WITNESS_LOGIN", "login-of-ops");
        Self { sandbox, key }
    }

    pub(crate) fn seal(&self, secret: &str) -> String {
        let payload = age::encrypt(&self.key.to_public(), secret.as_bytes()).unwrap();
        format!("AGE({})", BASE64_STANDARD.encode(payload))
    }

    pub(crate) fn write(&self, folder: &str, estate: &Estate) {
        for (path, content) in &estate.files {
            let as_yaml = || format!("{content:#}").replace(BARE[0], "").replace(BARE[1], "");
            self.sandbox.write(
                &format!("{folder}/{path}"),
                content.as_str().map_or_else(as_yaml, str::to_owned),
            );
        }
    }
}

impl Estate {
    /// With `default_target` every resource runs there. Without, a few use the team's action `Noted`.
    pub(crate) fn generate(
        world: &World,
        random: &mut Rng,
        default_target: Option<&Value>,
    ) -> Self {
        let mut maker = Maker { world, random, has_local_targets: default_target.is_none() };
        let mut common = json!({
            "variables": {
                "Site": "shop", "Version": "<<1.1>>", "Bits": "<<644>>", "Tier": "low", "Gate": "open",
                "Favourite": "app2", "Banner": "welcome", "Account": "deploy", "Ports": [80, 443],
                "Limits": { "soft": 1, "hard": 2, "burst": 3 }, "Sealed": world.seal("common-secret"),
                "Legacy": "no", "Prefix": "/srv", "Root": "$(variables 'Prefix')/$(variables 'Tier')",
                "Alias": "<params=Port>", "Resolvers": "[x={ $Node.Resolvers }=]", "Copied": "pw=[x={ $Node.SitePassword }=]",
                "Dsn": "db://$(variables 'Account'):$(variables 'Sealed')@db",
            },
            "parameters": {
                "Greeting": { "defaultValue": "hello $Tier" },
                "Port": { "defaultValue": 8443 },
                "Token": { "defaultValue": world.seal("token-secret") },
            },
            "resources": maker.resources("common"),
        });
        if let Some(target) = default_target {
            common["defaultTarget"] = target.clone();
        }
        let mut files = fixed_files();
        files.insert("Base/Common.yml".into(), common);
        for role in ["app", "db"] {
            let layer =
                json!({ "variables": { "Tier": role }, "resources": maker.resources(role) });
            files.insert(format!("Roles/{role}.yml"), layer);
        }
        for node in NODES {
            let variables = json!({ "Own": world.seal(&format!("secret-of-{node}")) });
            let layer = json!({ "Role": &node[..node.len() - 1], "Rack": "<<007>>", "Extras": ["backup", "metrics"], "Resolvers": ["ns1"], "SitePassword": format!("plain-of-{node}"), "variables": variables, "resources": maker.resources("own") });
            files.insert(file_of(node), layer);
        }
        Self { files }
    }

    pub(crate) fn file(&mut self, path: &str) -> &mut Value {
        self.files.get_mut(path).unwrap()
    }

    pub(crate) fn resources(&mut self, path: &str) -> &mut Vec<Value> {
        self.file(path)["resources"].as_array_mut().unwrap()
    }

    /// The path of one of the files that hold resources for a node.
    pub(crate) fn any_layer(&self, random: &mut Rng) -> String {
        let is_layer =
            |path: &&String| ["Base", "Roles", "Projects"].iter().any(|it| path.starts_with(it));
        random.choice(self.files.keys().filter(is_layer).collect::<Vec<_>>()).unwrap().clone()
    }
}

pub(crate) fn file_of(node: &str) -> String {
    format!("Projects/Live/{node}.yml")
}

/// A resource that manages the file `name` of its node's host.
pub(crate) fn thing(name: &str, content: &str) -> Value {
    let properties = json!({ "Path": format!("$(nodeName)/{name}"), "Content": content });
    json!({ "type": "Witness/Thing", "name": name, "properties": properties })
}

/// The built-in resources of `Composites/Site.yml`, which stay on the runner whatever the node's target.
pub(crate) fn site(world: &World, name: &str, text: &str) -> Value {
    with(site_on_target(world, name, text), &json!({ "target": { "action": "Local" } }))
}

/// The same on the node's default target, whose sessions start outside the sandbox.
pub(crate) fn site_on_target(world: &World, name: &str, text: &str) -> Value {
    let hosts = world.sandbox.path("hosts").display().to_string();
    let properties = json!({ "Folder": format!("{hosts}/$(nodeName)/site-{name}"), "Text": text });
    json!({ "type": "Composite/Site", "name": name, "properties": properties })
}

/// `block` with `keys` laid over it, at any depth.
pub(crate) fn with(mut block: Value, keys: &Value) -> Value {
    for (key, value) in keys.as_object().unwrap() {
        let is_nested = value.is_object() && block[key].is_object();
        block[key] = if is_nested { with(block[key].take(), value) } else { value.clone() };
    }
    block
}

struct Maker<'a> {
    world: &'a World,
    random: &'a mut Rng,
    has_local_targets: bool,
}

impl Maker<'_> {
    /// Links lead only from a later resource to an earlier one, so there is no cycle.
    fn resources(&mut self, layer: &str) -> Vec<Value> {
        let mut resources: Vec<Value> = Vec::new();
        for number in 0..self.random.usize(2..=3) {
            let name = format!("{layer}{number}");
            let mut resource = self.resource(&name);
            if let Some(earlier) = resources.last_mut().filter(|it| it["type"] == "Witness/Thing") {
                let identity = |it: &Value| {
                    format!("{}/{}", it["type"].as_str().unwrap(), it["name"].as_str().unwrap())
                };
                match self.random.u8(..4) {
                    0 => resource["dependsOn"] = identity(earlier).into(),
                    1 => earlier["notify"] = identity(&resource).into(),
                    _ => {}
                }
            }
            resource["tags"] = self.random.choice(["web", "danger", "base", "base"]).into();
            resources.push(resource);
        }
        if let Some(stage) =
            self.random.choice([None, None, Some("BeforeChange"), Some("AfterChange")]).flatten()
        {
            resources
                .push(with(self.resource(&format!("{layer}-stage")), &json!({ "stage": stage })));
        }
        resources
    }

    fn resource(&mut self, name: &str) -> Value {
        let text = self.random.usize(..TEXTS.len());
        let mut resource = thing(name, TEXTS[text]);
        match self.random.u8(..12) {
            0 | 1 => {
                let properties = json!({ "Folder": name, "Text": TEXTS[text] });
                resource =
                    json!({ "type": "Composite/Pair", "name": name, "properties": properties });
            }
            2 => {
                resource["properties"]["Options"] =
                    json!({ "zeta": "$Site", "Alpha": "<<1.50>>", "mid": { "b": 1, "a": 2 } });
            }
            3 => {
                resource["resourceCredential"] = json!({ "UserNameVariable": "WITNESS_USER", "PasswordVariable": "WITNESS_LOGIN" });
            }
            4 => resource["properties"]["Content"] = "$Own".into(),
            5 => resource["literal"] = "Content".into(),
            9 => {
                let properties =
                    json!({ "Folder": name, "Text": EARLY_TEXTS[text % EARLY_TEXTS.len()] });
                resource = json!({ "type": "Witness/Kit", "name": name, "properties": properties });
            }
            // A node with a resource on the runner needs a process of its own.
            10 if self.has_local_targets => resource = site(self.world, name, TEXTS[text]),
            11 if self.has_local_targets => {
                let target = json!({ "target": { "action": "Process" } });
                resource = with(site(self.world, name, TEXTS[text]), &target);
            }
            10 | 11 => resource = site_on_target(self.world, name, TEXTS[text]),
            8 => resource["verifySet"] = false.into(),
            // That action opens no session through which to ask for facts.
            6 | 7 if self.has_local_targets && text < PLAIN_TEXTS => {
                resource["target"] =
                    json!({ "action": "Noted", "computerName": "elsewhere", "userName": "ops" });
                return resource;
            }
            _ => {}
        }
        if self.random.u8(..3) == 0 {
            resource["preCondition"] = self.random.choice(CONDITIONS).into();
        }
        resource
    }
}

fn built_in_site() -> Value {
    let member = |kind: &str, properties| json!({ "type": format!("Builtin/{kind}"), "name": kind, "properties": properties });
    let (page, log) = ("<composite=Folder>/page", "<composite=Folder>.log");
    let made = "<composite=Folder>/made";
    // On Windows even the caller's own account needs a password.
    let account = cfg!(unix).then(|| json!({ "UserName": own_account(), "Password": "$Sealed" }));
    let copy = json!({
        "DestinationPath": "<composite=Folder>/in/copy", "SourcePath": made, "Checksum": "SHA-256", "PsDscRunAsCredential": account,
    });
    json!({
        "parameters": { "Folder": null, "Text": null },
        "resources": [
            member("Directory", json!({ "Path": "<composite=Folder>", "Source": "Files/pages", "Purge": true })),
            with(member("File", json!({ "Path": page, "Content": "<composite=Text>" })), &json!({ "notify": "Builtin/Command/Command" })),
            with(member("Command", json!({ "Run": format!("echo changed >> {log}") })), &json!({ "refreshOnly": true })),
            with(member("Command", json!({ "Run": format!("touch {made}"), "Creates": made })), &json!({ "name": "Guarded" })),
            member("Line", json!({ "Path": made, "Line": "site=$Site", "Mode": "0640" })),
            json!({ "type": "PSDscResources/File", "name": "Copy", "properties": copy }),
        ],
    })
}

fn fixed_files() -> BTreeMap<String, Value> {
    let merging = json!({ "merge_hash": "deep", "merge_hash_array": "DeepTuple", "merge_options": { "tuple_keys": ["name"] } });
    let definition = json!({
        "ResolutionPrecedence": [r"Projects\Live\$($Node.Project)", r"Roles\$($Node.Role)", r"Extras\$($Node.Extras)", r"Base\Common"],
        "PipelineRunnerSettings": {
            "ConfigurationVersion": "0.5", "PipelineRunnerVersion": "2.0", "Engine": "Direct",
            "Report": { "State": "Full", "Reporters": ["JUnit"] },
        },
        "DatumHandlers": { "Datum.InvokeCommand::InvokeCommand": { "SkipDuringLoad": true } },
        "lookup_options": { "variables": "deep", "resources": merging },
    });
    let member = |name: &str, content| {
        with(
            thing(name, content),
            &json!({ "properties": { "Path": format!("$(nodeName)/<composite=Folder>-{name}") } }),
        )
    };
    let pair = json!({
        "parameters": { "Folder": null, "Text": null, "Level": "info", "Quiet": false },
        "resources": [
            with(member("file", "<composite=Text>"), &json!({ "notify": "Witness/Thing/reload" })),
            with(member("reload", "<composite=Level> $(not <composite=Quiet>)"), &json!({ "refreshOnly": true })),
        ],
    });
    let page = "{% include 'Files/banner.j2' %}{% for name in Limits %}{{ name }} {% endfor %}{{ Ports[1:] }} {{ Version }}";
    let files = [
        ("Datum.yml", definition),
        ("Composites/Pair.yml", pair),
        ("Composites/Site.yml", built_in_site()),
        ("Files/pages/index.html", "Costs $5.".into()),
        ("Files/pages/css/site.css", "a {}".into()),
        ("Extras/backup.yml", json!({ "variables": { "Extra": "backup" } })),
        ("Extras/metrics.yml", json!({ "variables": { "Extra": "metrics" } })),
        ("Files/motd.txt", "Costs $5.\n".into()),
        ("Files/site.j2", page.into()),
        ("Files/banner.j2", "{{ Banner }} {{ Missing | default('to all') }}\n".into()),
        ("Files/host.j2", "{% if Facts.Cores > 0 %}{{ Account }}{% endif %}".into()),
        (
            "Files/quoted.j2",
            "user={{ Account }}\npassword={{ Sealed | replace('-', '+') }}\n".into(),
        ),
        ("Files/pool.j2", "{% for it in Nodes if it.Role == 'db' %}{{ it | to_json }}{% endfor %}".into()),
        ("Files/own.j2", "{{ Own | replace('-', '+') }}".into()),
        ("Files/node.j2", "{{ Node.Role }} {{ Node.Rack }} {{ [Bits] | to_json }}".into()),
        ("Files/given.j2", "{% set Site = Site | default('none') %}{{ Site }} {{ soft | string | b64encode }} {{ Node.Rack }}".into()),
        ("Files/login.j2", "{{ Account }}:{{ Sealed }}".into()),
    ];
    files.into_iter().map(|(path, content)| (path.to_owned(), content)).collect()
}
