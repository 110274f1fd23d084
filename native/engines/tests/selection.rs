//! Which engine runs.

use std::fs;

use pipeline_engines::{Engine, Engines, choose, resolve_auto};
use pipeline_model::actions::Catalog;
use pipeline_model::host::FakeHost;
use pipeline_model::{Map, SettingsBlock, map};

fn chosen(explicit: Option<&str>, settings: Map) -> String {
    let settings = SettingsBlock::new("PipelineRunnerSettings", settings);
    choose(explicit, &settings).map_or_else(|error| error.to_string(), |name| name.to_string())
}

#[test]
fn the_parameter_wins_then_the_setting_then_the_version() {
    let both = map! { "Engine" => "Auto", "DSCResourceVersion" => 3 };
    assert_eq!(chosen(Some("DscV2"), both.clone()), "DscV2");
    assert_eq!(chosen(None, both), "Auto");
    assert_eq!(chosen(None, map! { "Engine" => " ", "DSCResourceVersion" => 3 }), "DscV3");
    assert_eq!(chosen(None, map! { "DSCResourceVersion" => "2.0.7" }), "DscV2");
    assert_eq!(chosen(None, map! {}), "DscV2");
}

#[test]
fn a_version_that_names_no_engine_is_an_error() {
    assert_eq!(
        chosen(None, map! { "DSCResourceVersion" => "1.1" }),
        "[Start-DscRunner] PipelineRunnerSettings.DSCResourceVersion is '1.1'; expected major version 2 or 3."
    );
}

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
        assert_eq!(&*resolve_auto(&host, name, hint), engine, "{name} {hint:?}");
        assert_eq!(host.lines("warning").len(), warnings, "{name} {hint:?}");
    }
}

#[test]
fn a_script_on_the_action_path_is_custom_whatever_its_name() {
    let team = tempfile::tempdir().unwrap();
    fs::create_dir_all(team.path().join("Actions/Engine")).unwrap();
    fs::write(team.path().join("Actions/Engine/DscV2.ps1"), "").unwrap();
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../module");
    let named = |extra, name| Engines::new(Catalog::new(extra, module.into())).named(name);

    assert!(matches!(named(vec![], "dscv2"), Ok(Engine::DscV2(_))));
    assert!(matches!(named(vec![team.path().into()], "DscV2"), Ok(Engine::Custom(_))));
    assert_eq!(named(vec![], "direct").unwrap(), Engine::Direct);
    assert_eq!(named(vec![], "Dirct").unwrap_err().code, "ActionNotFound");
}
