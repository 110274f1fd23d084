//! The check finds all that a dry run finds, and what they accept a run does not refuse.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::estate::{Estate, World, thing, with};

/// Each makes a run fail a resource, or refuse its file, and needs no call to find.
fn mistakes() -> Vec<Value> {
    let content = |text: &str| json!({ "properties": { "Content": text } });
    let beside_a_fact = |text: &str| json!({ "properties": { "Content": text, "Options": { "cores": "$($Facts.Cores)" } } });
    let built_in = |properties: Value| json!({ "type": "Builtin/File", "properties": properties });
    vec![
        content("$Typo"),
        content("$(div 1 0)"),
        content("$($Limits.brust)"),
        content("$('{0}/s' -f $Limits.brust)"),
        content("$((variables 'Limits').brust)"),
        content("$(variables 'Limits')"),
        content("$(concat 'at most ' $Limits)"),
        content("$([int] $Site)"),
        content("$(Get-Item no-such-file)"),
        content("$(if ($Site) { $Typo })"),
        content("<params=Typo>"),
        content("$(unclosed"),
        content("$Typo $($Facts.Cores)"),
        content("$Typo $Sealed"),
        content("$($Facts.Typo)"),
        content("$((reference 'typo').Content)"),
        content("$((using 'Witness/Thing/common0').Content)"),
        content("$((nodes).Typo)"),
        content("$(nodes | ForEach-Object { $_.Variables.Sealed })"),
        content("$(template 'Files/nodes.j2')"),
        content("$(fileText 'Files/typo.txt')"),
        content("$(template 'Files/undefined.j2')"),
        content("$(template 'Files/filter.j2')"),
        content("$(template 'Files/include.j2')"),
        content("$(template 'Files/fact.j2')"),
        content("$(template 'Files/key.j2')"),
        content("$(template 'Files/rack.j2')"),
        content("$(template 'Files/order.j2')"),
        content("$(template 'Files/undefined.j2' @{ Tyop = 1 })"),
        content("$(template 'Files/undefined.j2' $Limits)"),
        content("$(template 'Files/site.j2' $Site)"),
        beside_a_fact("$Typo"),
        beside_a_fact("$(div 1 0)"),
        json!({ "properties": { "Breaks": "no" } }),
        json!({ "properties": { "Breaks": "$Site" } }),
        json!({ "properties": { "Content": ["a", "b"] } }),
        json!({ "properties": { "Contents": "a" } }),
        built_in(json!({ "Path": "hosts", "Mode": "$Site" })),
        built_in(
            json!({ "Path": "hosts/$Sealed", "Source": "Files/motd.txt", "Content": "$($Facts.Cores)" }),
        ),
        built_in(json!({ "Source": "Files/typo.txt", "Content": null })),
        built_in(json!({ "Ensure": "$Site" })),
        built_in(json!({ "Path": "hosts/$($Limits.unheard_of)/wrong" })),
        built_in(json!({ "Path": "wrong", "Validate": "test -s %s -a -n $(id -u)" })),
        json!({ "properties": { "PsDscRunAsCredential": "$Site" } }),
        built_in(json!({ "PsDscRunAsCredential": { "Password": "a" } })),
        built_in(json!({ "PsDscRunAsCredential": "$($null)" })),
        json!({ "type": "PSDscResources/File" }),
        json!({ "type": "Builtin/Thing" }),
        with(built_in(json!({ "Mode": "$Site" })), &json!({ "target": { "action": "Process" } })),
        json!({ "type": "Builtin/Reboot", "properties": { "Path": null, "Content": null } }),
        json!({ "type": "Witness/Gadget" }),
        json!({ "type": "Witness/Kit" }),
        json!({ "type": "Witnes/Thing", "target": { "action": "Process" } }),
        json!({ "preCondition": "$Typo" }),
        json!({ "preCondition": "Get-Date" }),
        json!({ "preCondition": "(reference 'Witness/Thing/wrong').Content -ne 'a'" }),
        json!({ "preCondition": "-not $Legacy" }),
        json!({ "preCondition": "-not $Limits.brust" }),
        json!({ "preCondition": "($Site -ne 1) -eq 'no'" }),
        json!({ "preCondition": "coalesce $Site 'a' -eq 'b'" }),
        json!({ "preCondition": "$false; $true" }),
        json!({ "resourceCredential": { "action": "Static", "UserName": "a", "Password": "$Sealed" } }),
        content("$(if ($Legacy) { 'on' })"),
        json!({ "verifySet": "never" }),
        json!({ "stage": "During" }),
        json!({ "stage": "BeforeChange", "dependsOn": "Witness/Thing/common0" }),
        json!({ "postCondition": "$a = " }),
        json!({ "postExecutionScript": "1" }),
        json!({ "dependsOn": "Witness/Thing/typo" }),
        json!({ "when": "false" }),
        json!({ "retries": "many" }),
        json!({ "target": { "action": "Typo" } }),
        json!({ "target": { "action": "SSH" } }),
        json!({ "target": { "action": "SSH", "computerName": "a b" } }),
        json!({ "target": { "action": "Noted", "connectTimeoutSeconds": 7200 } }),
        json!({ "target": { "action": "Process", "computerName": "web01" } }),
        json!({ "target": { "action": "Process", "userName": "ops" } }),
        json!({ "target": { "sudo": true } }),
        json!({ "resourceCredential": { "action": "Typo" } }),
        json!({ "resourceCredential": { "UserNameVariable": "WITNESS_USER" } }),
        json!({ "resourceCredential": { "action": "Static", "UserName": "a", "Password": "b-b-b", "propertyName": "Login" } }),
    ]
}

/// Without a mistake when it has none.
fn estate_with(world: &World, seed: u64, mistake: Option<&Value>) -> Estate {
    let random = &mut Rng::with_seed(seed);
    let mut estate = Estate::generate(world, random, None);
    for (name, text) in [
        ("undefined", "{{ Typo }}"),
        ("filter", "{{ Site | typo }}"),
        ("include", "{% include 'typo' %}"),
        ("fact", "{{ Facts.Typo }}"),
        ("key", "{{ [Limits.typo] | join }}"),
        ("rack", "{{ Node.Typo }}"),
        ("nodes", "{{ Nodes[0].Typo }}"),
        ("order", "{{ Site > 1 }}"),
    ] {
        estate
            .files
            .insert(format!("Files/{name}.j2"), format!("{{{{ Facts.Cores }}}} {text}").into());
    }
    let layer = estate.any_layer(random);
    let resources = estate.resources(&layer);
    if let Some(mistake) = mistake {
        resources.insert(random.usize(..=resources.len()), with(thing("wrong", "text"), mistake));
    }
    estate
}

fn verdicts(world: &World, estates: &[Estate]) -> Vec<Value> {
    for (number, estate) in estates.iter().enumerate() {
        world.write(&number.to_string(), estate);
    }
    world.sandbox.write("Get-Verdict.ps1", include_str!("Get-Verdict.ps1"));
    let script = format!("0..{} | ForEach-Object {{ ./Get-Verdict.ps1 $_ }}", estates.len() - 1);
    serde_json::from_value(world.sandbox.json(&script)).unwrap()
}

#[test]
fn what_the_check_and_a_dry_run_accept_a_run_does_not_refuse() {
    let (world, seeds) = (World::new(), crate::seeds(8));
    let estates: Vec<_> = seeds.clone().map(|seed| estate_with(&world, seed, None)).collect();
    for (seed, verdict) in seeds.zip(verdicts(&world, &estates)) {
        assert_eq!(
            verdict,
            json!({ "check": [], "dryRun": [], "run": [], "hasCalled": false }),
            "seed {seed}"
        );
    }
}

#[test]
#[ignore = "slow: checks and runs an estate for each mistake"]
fn a_mistake_that_fails_a_run_is_found_by_the_check_and_by_a_dry_run() {
    let (world, mistakes) = (World::new(), mistakes());
    let cases: Vec<_> = crate::seeds(mistakes.len() as u64).zip(mistakes.iter().cycle()).collect();
    let estates: Vec<_> =
        cases.iter().map(|&(seed, it)| estate_with(&world, seed, Some(it))).collect();
    for ((seed, mistake), verdict) in cases.into_iter().zip(verdicts(&world, &estates)) {
        let objects = |path: &str| !verdict[path].as_array().unwrap().is_empty();
        let agree =
            ["check", "dryRun", "run"].into_iter().all(objects) && verdict["hasCalled"] == false;
        assert!(agree, "seed {seed}, {mistake}: {verdict:#}");
    }
}
