//! `Test-ResourcesForIncorrectProperties`, over what `Get-DscResource` reports.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use pipeline_engines::{Context, Depth, Engine, Engines};
use pipeline_model::actions::{ActionScript, Catalog};
use pipeline_model::host::{FakeHost, Script};
use pipeline_model::{Handle, Result, Value, document, map};
use pipeline_plan::{Resource, Target};

const SITE: &str = "Properties:
  - { Name: Name, IsMandatory: true }
  - { Name: Credential, IsMandatory: true }
  - { Name: Ensure, Values: [Present, Absent] }
  - { Name: TokenKind, Values: [Bearer] }";

fn yaml(text: &str) -> Value {
    document::parse(text, Path::new("node.yml")).unwrap()
}

fn dsc_v2() -> Engine {
    Engine::DscV2(ActionScript { path: "DscV2.ps1".into(), in_module: true })
}

/// A host on which `Acme/Site` is the only resource, and the count of its look-ups.
fn host() -> (FakeHost, Rc<Cell<usize>>) {
    let count = Rc::new(Cell::new(0));
    let counter = count.clone();
    let host = FakeHost::answering(move |_, invocation| {
        if !matches!(invocation.script, Script::Private("Get-InstalledResource")) {
            return Ok(Vec::new());
        }
        counter.set(counter.get() + 1);
        let is_site = invocation.named.get("Name") == Some(&"Site".into());
        Ok(vec![yaml(if is_site { SITE } else { "Others: [Site]" })])
    });
    (host, count)
}

fn check(host: &FakeHost, engine: &Engine, resources: &str) -> Result<()> {
    with_declared(resources, |engines, declared| {
        engines.inspect(host, engine, declared, Depth::BeforeRun)?.enforce(host)
    })
}

fn with_declared<T>(resources: &str, ask: impl FnOnce(&Engines, &[Resource]) -> T) -> T {
    let resources = yaml(resources);
    let target = Target::of_setting("Local".into(), [].into()).into();
    let declared = resources.items().iter().map(|item| Resource::parse(item, None, &target));
    let engines = Engines::new(Catalog::new(Vec::new(), "module".into()), Context::default());
    ask(&engines, &declared.collect::<Vec<_>>())
}

#[test]
fn every_problem_is_reported_with_its_line() {
    let (host, _) = host();
    let error = check(
        &host,
        &dsc_v2(),
        "- { type: Acme/Site }
- { type: Acme/Shop, name: a, properties: {} }
- type: Acme/Site
  name: b
  properties:
    Name: null
    Ensur: Present
    Ensure: [present, Gone]
    TokenKind: hunter2",
    )
    .unwrap_err();

    assert_eq!(
        error.message,
        "[Test-ResourcesForIncorrectProperties] Tests Failed (8 issue(s)). Stopping runner."
    );
    let parts = error.into_parts();
    let lines = parts.iter().map(|part| format!("{} {part}", part.origin.as_ref().unwrap().line));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "1 'Properties' key does not exist for resource: [Acme/Site/]",
            "1 'Name' key does not exist for resource: [Acme/Site/]",
            "2 Resource [Shop] was not found in module [Acme]",
            "6 Property [Name] is mandatory in resource [Site] in module [Acme]",
            "7 Property [Ensur] does not exist in resource [Site] in module [Acme]",
            "8 Property [Ensure] does not match the selected values in resource [Site][Ensure]. Permitted values: Present, Absent",
            "9 Property [TokenKind] does not match the selected values in resource [Site][TokenKind]. Permitted values: Bearer",
            "5 Property [Credential] is mandatory in resource [Site] in module [Acme]",
        ]
    );
    assert_eq!(parts[4].help.as_deref(), Some("Did you mean 'Ensure'?"));
    assert!(
        parts
            .iter()
            .all(|part| host.lines("info").contains(&format!("[Dsc.PipelineRunner] {part}")))
    );
    assert_eq!(
        host.lines("verbose"),
        [
            "[Dsc.PipelineRunner] Property [Ensure] provided value: Gone",
            "[Dsc.PipelineRunner] Property [TokenKind] provided value: [REDACTED]",
        ]
    );
}

#[test]
fn what_is_only_known_later_or_elsewhere_passes() {
    let (host, look_ups) = host();
    let resources = "
- { type: Acme/Site, name: a, properties: { name: a, Ensure: $State }, resourceCredential: {} }
- { type: Acme/Site, name: b, properties: { Credential: c, Ensure: <params=State> }, resourceCredential: { propertyName: name } }
- { type: Acme/Shop, name: c, target: { action: SSH } }";
    check(&host, &dsc_v2(), resources).unwrap();
    assert_eq!(host.lines("info"), ["[Test-ResourcesForIncorrectProperties] Tests Passed"]);
    assert_eq!(look_ups.get(), 1);
}

#[test]
fn a_missing_module_is_refused_only_when_nothing_could_install_it() {
    let host = FakeHost::answering(|_, _| Ok(vec![yaml("Others: []")]));
    let late = "type: Late/Site, name: a, properties: {}";
    assert!(check(&host, &dsc_v2(), &format!("[{{ {late} }}]")).is_err());
    for resources in [
        format!("[{{ {late}, preCondition: false }}]"),
        format!("[{{ {late}, dependsOn: Acme/Site/b }}]"),
        format!("[{{ type: Acme/Site, target: {{ action: Process }} }}, {{ {late} }}]"),
    ] {
        check(&host, &dsc_v2(), &resources).unwrap();
    }
}

#[test]
fn the_rule_leaves_unknown_types_to_other_engines() {
    let host = FakeHost::answering(|_, _| Ok(Vec::new()));
    for engine in [Engine::DscV3, Engine::Inline(Handle::new(()))] {
        check(&host, &engine, "[{ type: Acme/Shop }]").unwrap();
    }
    assert!(host.log.borrow().is_empty());
}

#[test]
fn a_get_dsc_resource_that_cannot_load_is_one_warning() {
    let host = FakeHost::answering(|_, _| Ok(vec![map! { "Unavailable" => "no libmi" }.into()]));
    check(&host, &dsc_v2(), "[{ type: Acme/Shop }, { type: Acme/Site }]").unwrap();
    let [warning] = &host.lines("warning")[..] else { panic!("{:?}", host.log) };
    assert!(warning.contains("'Direct'") && warning.ends_with("no libmi"), "{warning}");
}

#[test]
fn a_full_inspection_is_silent_and_judges_remote_resources_too() {
    let (host, _) = host();
    let resources = "
- { type: Acme/Elsewhere, name: a, properties: {}, target: { action: Process } }
- { type: Acme/Sitr, name: c, properties: {} }
- { type: Acme/Site, name: d, properties: { Name: d, Credential: e, Ensure: Gone } }";
    let problems = with_declared(resources, |engines, declared| {
        engines.inspect(&host, &dsc_v2(), declared, Depth::Full).unwrap().problems
    });
    let codes: Vec<_> = problems.iter().map(|problem| problem.code).collect();
    assert_eq!(codes, ["ResourceTypeNotFound", "ResourceTypeNotFound", "ValueNotPermitted"]);
    assert_eq!(problems[1].help.as_deref(), Some("Did you mean 'Acme/Site'?"));
    assert!(host.log.borrow().is_empty());
}
