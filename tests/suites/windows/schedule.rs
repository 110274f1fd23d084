//! The scheduled task, in a Wine prefix. Wine stores a task, and starts none.

use pipeline_test_support::{Sandbox, built_module, is_wine, skip};
use serde_json::json;

use crate::write_estate;

#[test]
fn the_task_is_stored_its_command_sets_the_node_and_it_is_removed() {
    if !is_wine() {
        return skip("a task is registered only in a Wine prefix");
    }
    let mut sandbox = Sandbox::new();
    let file = format!(
        "{{ type: Builtin/File, name: a, properties: {{ Path: '{}' }} }}",
        sandbox.path("made").display()
    );
    write_estate(&sandbox, "R & D", &["web01"], &format!("resources: [{file}]"));
    sandbox.set_env("ProgramFiles", sandbox.path(""));
    sandbox.set_env("ProgramFiles(x86)", built_module());

    let seen = sandbox.json(
        r#"$null = Register-DscRunnerSchedule 'R & D' -Name wine -Node web01 -Mode Set
        $stored = "$env:SystemRoot\System32\Tasks\dsc-pipelinerunner-wine"
        $exec = ([xml] (Get-Content $stored -Raw)).Task.Actions.Exec
        (Start-Process $exec.Command.Trim('"') $exec.Arguments -Wait -PassThru -RedirectStandardOutput log).ExitCode
        (Get-DscRunnerSchedule wine).LastStatus
        Unregister-DscRunnerSchedule wine
        Test-Path made, $stored"#,
    );

    assert_eq!(seen, json!([0, "Completed", true, false]));
}
