//! An error of any size, from any place that a resource runs in.

use serde_json::{Value, json};

use crate::estate::{deed, sandbox, with};

#[test]
fn a_huge_error_is_cut_and_leaves_no_part_of_a_secret() {
    let mut sandbox = sandbox();
    sandbox.set_env("LOGIN", "ada");
    sandbox.set_env("WORD", "correct-horse-battery-".repeat(45));
    // The cut falls within the password, which a file that runs alone learns only at its second resource.
    let throws = r#"throw (' ' + $env:WORD) * 3000 + "`nmake: *** Error 2""#;
    let credential = json!({ "UserNameVariable": "LOGIN", "PasswordVariable": "WORD", "propertyName": "Anything" });
    for (node, target) in [("here", Value::Null), ("there", json!({ "action": "Process" }))] {
        let fails = |name| deed(&sandbox, &format!("{node}-{name}"), &target, throws);
        let resources =
            [fails("before"), with(fails("after"), &json!({ "resourceCredential": credential }))];
        sandbox.write(&format!("nodes/{node}.json"), json!({ "resources": resources }).to_string());
    }

    for run in [
        "Get-Item nodes/* | ForEach-Object { Start-DscRunner $_ @options }",
        "(Invoke-DscRunner -ConfigurationDirectory nodes -ThrottleLimit 2 @options).Configurations",
    ] {
        let messages = sandbox.json(&format!(
            "$settings = @{{ Report = @{{ Reporters = 'JUnit', 'Html', 'Summary' }} }}
             $options = @{{ Engine = 'Direct'; Mode = 'Set'; ReportPath = 'reports'; RunnerSettings = $settings }}
             (& {{ {run} }} 2>$null 6>$null).Results.ErrorMessage"
        ));

        let messages = messages.as_array().unwrap();
        assert_eq!(messages.len(), 4);
        for message in messages.iter().map(|message| message.as_str().unwrap()) {
            assert!(message.ends_with("...[TRUNCATED]\nmake: *** Error 2"), "{message}");
        }
        for entry in std::fs::read_dir(sandbox.path("reports")).unwrap() {
            let path = entry.unwrap().path();
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(text.len() < 200_000 && !text.contains(" corr"), "{}", path.display());
        }
    }
}
