//! Which engine runs.

use std::fs;

use pipeline_engines::{Context, Engine, Engines, resolve_auto};
use pipeline_model::actions::Catalog;
use pipeline_model::host::FakeHost;

#[test]
fn auto_follows_the_hint_and_else_whether_dsc_is_installed() {
    let folder = tempfile::tempdir().unwrap();
    let dsc = folder.path().join("dsc").with_extension(std::env::consts::EXE_EXTENSION);
    fs::copy(std::env::current_exe().unwrap(), dsc).unwrap();
    for (name, hint, has_dsc, engine, warnings) in [
        ("auto", Some("3"), true, "DscV3", 0),
        ("Auto", Some("4.1"), false, "DscV3", 1),
        ("Auto", Some("2.0"), true, "DscV2", 0),
        ("Auto", Some("latest"), true, "DscV3", 0),
        ("Auto", None, false, "DscV2", 0),
        ("Direct", Some("3"), false, "Direct", 0),
    ] {
        let path = if has_dsc { folder.path().to_str().unwrap() } else { "" };
        let host = FakeHost::new().with_environment("PATH", path);
        let (resolved, warning) = resolve_auto(&host, name, hint);
        assert_eq!((&*resolved, warning.iter().len()), (engine, warnings), "{name} {hint:?}");
    }
}

#[test]
fn a_script_on_the_action_path_is_custom_whatever_its_name() {
    let team = tempfile::tempdir().unwrap();
    fs::create_dir_all(team.path().join("Actions/Engine")).unwrap();
    fs::write(team.path().join("Actions/Engine/DscV2.ps1"), "").unwrap();
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../module");
    let named = |extra, name| {
        Engines::new(Catalog::new(extra, module.into()), Context::default()).named(name)
    };

    assert!(matches!(named(vec![], "dscv2"), Ok(Engine::DscV2(_))));
    assert!(matches!(named(vec![team.path().into()], "DscV2"), Ok(Engine::Custom(_))));
    assert_eq!(named(vec![], "direct").unwrap(), Engine::Direct);
    assert_eq!(named(vec![], "Dirct").unwrap_err().code, "ActionNotFound");
}
