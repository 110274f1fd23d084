//! `PsDscRunAsCredential` without a logon, which is all that Wine can show of it.

use pipeline_test_support::Sandbox;

#[test]
fn without_a_logon_nothing_runs_as_the_caller() {
    let sandbox = Sandbox::new();
    let path = sandbox.path("made");
    let properties = format!(
        "{{ Path: '{}', PsDscRunAsCredential: {{ UserName: no-such-account }} }}",
        path.display()
    );
    sandbox.write(
        "node.yml",
        format!("resources: [{{ type: Builtin/File, name: a, properties: {properties} }}]"),
    );

    let message =
        sandbox.json("(Start-DscRunner node.yml -Mode Set 2>$null 6>$null).Results.ErrorMessage");

    let message = message.as_str().unwrap();
    assert!(
        message.starts_with("Could not run as 'no-such-account' on [localhost]: The logon"),
        "{message}"
    );
    assert!(!path.exists());
}
