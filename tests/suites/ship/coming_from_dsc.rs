//! The first example of docs/coming-from-dsc.md, word for word.

use pipeline_test_support::{Sandbox, repository};
use serde_json::{Value, json};

#[test]
fn the_pages_script_passes_the_check_drifts_and_is_repaired() {
    let page = std::fs::read_to_string(repository().join("docs/coming-from-dsc.md")).unwrap();
    let mut blocks =
        page.split("```powershell").skip(1).map(|rest| rest.split("```").next().unwrap());
    let sandbox = Sandbox::new();
    sandbox.copy("module/Scaffold/Repository/Modules", "Modules");
    sandbox.write("site.ps1", blocks.next().unwrap());

    let counts = sandbox.json(&format!(
        "& {{ {} }} | ForEach-Object {{ \"$($_.FailCount) failed, $($_.ChangeCount) changed\" }}",
        blocks.next().unwrap()
    ));

    assert_eq!(counts, json!(["2 failed, 0 changed", "0 failed, 2 changed"]));
    let written: Value = serde_json::from_str(&sandbox.read("site.json")).unwrap();
    assert_eq!(written, json!({ "role": "web", "title": "Shop, on localhost" }));
}
