//! The scheduled task, in a Wine prefix. Wine stores a task without its action, so that is taken from a copy.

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
    sandbox.write(
        "bin/schtasks.cmd",
        "@if %1 == /Create copy %5 task.xml\r\n@%SystemRoot%\\System32\\schtasks.exe %*\r\n",
    );
    sandbox.set_env("MODULE", built_module());

    let seen = sandbox.json(
        r#"$env:ProgramFiles, ${env:ProgramFiles(x86)} = "$PWD", $env:MODULE
        $env:PATH = "$PWD\bin;$env:PATH"
        $null = Register-DscRunnerSchedule 'R & D' -Name wine -Node web01 -Mode Set
        $stored = "$env:SystemRoot\System32\Tasks\dsc-pipelinerunner-wine"
        Test-Path $stored
        $exec = ([xml] (Get-Content task.xml -Raw)).Task.Actions.Exec
        $start = [Diagnostics.ProcessStartInfo]::new($exec.Command.Trim('"'), $exec.Arguments)
        $start.RedirectStandardInput = $start.RedirectStandardOutput = $true
        $run = [Diagnostics.Process]::Start($start)
        [Console]::Error.WriteLine($run.StandardOutput.ReadToEnd())
        $run.WaitForExit()
        $run.ExitCode
        (Get-DscRunnerSchedule wine).LastStatus
        Unregister-DscRunnerSchedule wine
        Test-Path made, $stored"#,
    );

    assert_eq!(seen, json!([true, 0, "Completed", true, false]));
}
