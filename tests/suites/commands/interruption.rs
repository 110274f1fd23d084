//! Ctrl+C, SIGTERM and SIGKILL in the middle of a run.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use pipeline_test_support::Sandbox;
use serde_json::json;

use crate::{estate, our_temporary_files, reported_nodes, reported_outcomes};

const ABORTED: &str = "AbortedByException";

const RESOURCES: &str = "resources:
  - { type: T/Quick, name: first, properties: {} }
  - { type: T/Hang, name: second, properties: { Node: $Own } }
  - { type: T/Quick, name: third, properties: {} }";

/// Its second resource starts a program that only a kill ends, and leaves its process id in `<node>.pid`.
/// PowerShell writes that file itself, because a stop can crash it while it is still starting a program.
const ENGINE: &str = r"{
    if ($args[0].Name -eq 'Hang') {
        $file = Join-Path $PWD $args[0].Property.Node
        sh -c 'trap : INT TERM; echo $$; while :; do sleep 1; done' | ForEach-Object {
            [IO.File]::WriteAllText($file + '.new', $_); [IO.File]::Move($file + '.new', $file + '.pid', $true)
        }
    }
    @{ InDesiredState = $true }
}";

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_mins(2), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn start(sandbox: &Sandbox, parameters: &str) -> Child {
    let script = format!(
        "Invoke-DscRunner -ConfigurationSourcePath estate -ReportPath reports {parameters}"
    );
    start_job(sandbox, ["-Command", &script])
}

/// In a process group of its own, as a shell starts a job.
#[allow(unsafe_code)]
fn start_job(sandbox: &Sandbox, arguments: [&str; 2]) -> Child {
    let mut pwsh = sandbox.pwsh();
    let heed_interrupts = || {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure only does that. A test run in the background inherits an ignored SIGINT.
    unsafe { pwsh.pre_exec(heed_interrupts) };
    pwsh.args(arguments).process_group(0).stdout(Stdio::null()).spawn().unwrap()
}

fn wait_for_exit(pwsh: &mut Child) -> ExitStatus {
    wait_until("PowerShell to exit", || pwsh.try_wait().unwrap().is_some());
    pwsh.wait().unwrap()
}

fn signal(name: &str, target: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", r#"kill -s "$0" -- "$1""#, name, target])
            .status()
            .unwrap()
            .success()
    );
}

fn hung_program(sandbox: &Sandbox, node: &str) -> String {
    let file = format!("{node}.pid");
    wait_until(&file, || sandbox.path(&file).exists());
    sandbox.read(&file).trim().to_owned()
}

/// A process that nobody has reaped has ended too.
fn wait_for_end(process: &str) {
    wait_until("a process to end", || {
        let state =
            Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
        matches!(state.trim_ascii(), [] | [b'Z', ..])
    });
}

#[test]
fn a_signal_ends_the_children_and_leaves_a_report_of_what_was_finished() {
    for (name, group, limit) in
        [("INT", "-", 1), ("TERM", "", 1), ("INT", "-", 2), ("TERM", "", 2), ("TERM", "-", 2)]
    {
        let sandbox = estate(&["a", "b", "c"], RESOURCES);
        let mut pwsh = start(&sandbox, &format!("-ThrottleLimit {limit} -EngineAction {ENGINE}"));
        let running = &["a", "b"][..limit];
        let programs: Vec<_> = running.iter().map(|node| hung_program(&sandbox, node)).collect();

        signal(name, &format!("{group}{}", pwsh.id()));

        let (status, case) = (wait_for_exit(&mut pwsh), format!("{name} {group} {limit}"));
        assert!(
            name == "INT" || status.code() == Some(143) || status.signal() == Some(15),
            "{case}: {status}"
        );
        for program in &programs {
            wait_for_end(program);
        }
        let expected: serde_json::Value =
            running.iter().map(|node| json!([node, ABORTED, 1])).collect();
        assert_eq!(reported_nodes(&sandbox), expected, "{case}");
        assert_eq!(our_temporary_files(&sandbox), [""; 0], "{case}");
    }
}

/// Nothing can interrupt its second Set, which begins by creating `blocked`.
const BLOCKING_ENGINE: &str = "{
    if ($args[0].Name -eq 'Hang' -and $args[0].Method -eq 'Set') {
        [IO.File]::WriteAllText((Join-Path $PWD \"$($args[0].Property.Node).blocked\"), ''); [Threading.Thread]::Sleep(600000)
    }
    @{ InDesiredState = $false }
}";

#[test]
fn a_set_that_blocks_past_the_grace_period_is_reported_as_interrupted() {
    for limit in [1, 2] {
        let sandbox = estate(&["a", "b", "c"], RESOURCES);
        let parameters =
            format!("-Mode Set -ThrottleLimit {limit} -EngineAction {BLOCKING_ENGINE}");
        let mut pwsh = start(&sandbox, &parameters);
        let (running, waiting) = ["a", "b", "c"].split_at(limit);
        for node in running {
            wait_until("a Set to block", || sandbox.path(&format!("{node}.blocked")).exists());
        }

        signal("TERM", &pwsh.id().to_string());

        assert!(!wait_for_exit(&mut pwsh).success());
        let records = vec![["Changed", "Interrupted"]; limit];
        assert_eq!(reported_outcomes(&sandbox), json!(["Aborted", records, waiting]));
        assert!(sandbox.read("reports/a.csv").contains("second"));
    }
}

#[test]
fn a_signal_while_workers_connect_or_a_reporter_runs_aborts_the_run() {
    let hang = "{ $null = New-Item hanging -Force; Start-Sleep 600 }";
    for (parameters, expected) in [
        (format!("-ThrottleLimit 2 -ConnectAction {hang}"), json!(["Aborted", [], ["a", "b"]])),
        (format!("-ReportAction {hang}"), json!(["Aborted", [["Unchanged"]], ["b"]])),
    ] {
        let sandbox = estate(&["a", "b"], "resources: [{ type: T/A, name: a, properties: {} }]");
        let mut pwsh = start(&sandbox, &format!("{parameters} -EngineAction {ENGINE}"));
        wait_until("the action", || sandbox.path("hanging").exists());

        signal("TERM", &pwsh.id().to_string());

        assert!(!wait_for_exit(&mut pwsh).success());
        assert_eq!(reported_outcomes(&sandbox), expected);
    }
}

#[test]
fn workers_do_not_outlive_a_caller_that_is_killed() {
    let sandbox = estate(&["a", "b"], RESOURCES);
    let engine = "{ if ($args[0].Name -eq 'Hang') {
        $node = $args[0].Property.Node; Set-Content \"$node.new\" $PID; Move-Item \"$node.new\" \"$node.pid\" -Force
        if ($node -eq 'a') { Start-Sleep 600 } }; @{ InDesiredState = $true } }";
    let mut pwsh = start(&sandbox, &format!("-ThrottleLimit 2 -EngineAction {engine}"));
    let [busy, idle] = ["a", "b"].map(|node| hung_program(&sandbox, node));
    wait_until("the second node", || sandbox.path("reports/b.report.json").exists());

    pwsh.kill().unwrap();
    wait_for_exit(&mut pwsh);

    wait_for_end(&busy);
    wait_for_end(&idle);
    assert_eq!(reported_outcomes(&sandbox)[0], "Aborted");
}

#[test]
fn an_interrupted_script_file_does_not_exit_with_0() {
    let sandbox = estate(&["a"], RESOURCES);
    let run = "Invoke-DscRunner -ConfigurationSourcePath estate -FailOnError -EngineAction";
    sandbox.write("run.ps1", format!("{run} {ENGINE}"));
    let mut pwsh = start_job(&sandbox, ["-File", "run.ps1"]);
    hung_program(&sandbox, "a");

    signal("INT", &format!("-{}", pwsh.id()));

    assert_eq!(wait_for_exit(&mut pwsh).code(), Some(1));
}

#[test]
fn a_signal_ends_a_command_resource_with_all_that_it_started() {
    let mut sandbox = estate(&["a"], "resources: [{ type: T/Hang, name: only, properties: {} }]");
    let get = json!({ "executable": "sh", "args": ["-c", "sleep 600 & echo $! > ../a.new; mv ../a.new ../a.pid; wait"] });
    let manifest = json!({ "type": "T/Hang", "version": "1.0.0", "get": get, "schema": { "embedded": {} },
        "$schema": "https://aka.ms/dsc/schemas/v3/bundled/resource/manifest.json" });
    sandbox.write("resources/hang.dsc.resource.json", manifest.to_string());
    sandbox.set_env(
        "PATH",
        format!("{}:{}", sandbox.path("resources").display(), std::env::var("PATH").unwrap()),
    );
    let mut pwsh = start(&sandbox, "-Engine Direct");
    let grandchild = hung_program(&sandbox, "a");

    signal("TERM", &pwsh.id().to_string());

    wait_for_exit(&mut pwsh);
    wait_for_end(&grandchild);
    assert_eq!(reported_nodes(&sandbox), json!([["a", ABORTED, 0]]));
}

#[test]
fn after_a_stop_everything_is_restored_and_the_next_run_works() {
    let sandbox = estate(
        &["a"],
        &RESOURCES.replace("first,", "first, target: { action: Fake, computerName: far },"),
    );
    sandbox.write(
        "team/Actions/Target/Fake.ps1",
        "$global:session = [IO.MemoryStream]::new(); @{ IsRemote = $true; ComputerName = 'far'; PSSession = $global:session }",
    );
    let outcome = sandbox.json(&format!(
        r"$shell = [powershell]::Create().AddScript({{
             Invoke-DscRunner -ConfigurationSourcePath estate -ActionPath team -EngineAction {ENGINE}
         }})
         $null = $shell.BeginInvoke()
         while (-not (Test-Path a.pid)) {{ Start-Sleep -Milliseconds 20 }}
         $during = $env:Own
         $shell.Stop()
         $shell.Commands.Clear()
         $during, $env:Own
         $shell.AddScript({{
             $session.CanRead, (& (Get-Module Dsc.PipelineRunner) {{ $Own }}), $InformationPreference.ToString()
             (Invoke-DscRunner -ConfigurationSourcePath estate -ActionPath team -EngineAction {{ @{{ InDesiredState = $true }} }} 2>$null).PassCount
         }}).Invoke()"
    ));
    assert_eq!(outcome, json!(["a", null, false, null, "SilentlyContinue", 3]));
    assert_eq!(our_temporary_files(&sandbox), [""; 0]);
}

/// PowerShell stops the innermost command first. This one keeps it from reaching the next until the node has a report.
const SLOW_TO_STOP: &str = r#"
using System.IO; using System.Management.Automation; using System.Threading;
[Cmdlet("Wait", "Stop")]
public class WaitStop : Cmdlet {
    public static readonly ManualResetEventSlim Waiting = new(), Stopped = new();
    protected override void EndProcessing() { Waiting.Set(); Stopped.Wait(); }
    protected override void StopProcessing() { Stopped.Set(); SpinWait.SpinUntil(() => File.Exists("reports/a.report.json"), 120_000); }
}"#;

#[test]
fn an_error_that_a_stop_causes_is_not_the_failure_of_a_resource() {
    let sandbox = estate(&["a"], RESOURCES);
    sandbox.write("WaitStop.cs", SLOW_TO_STOP);
    let state = sandbox.json(
        r"$assembly = (Add-Type -Path WaitStop.cs -PassThru)[0].Assembly
         $shell = [powershell]::Create().AddScript({
             Import-Module -Assembly $args[0]
             Invoke-DscRunner -ConfigurationSourcePath estate -ReportPath reports -EngineAction {
                 if ($args[0].Name -eq 'Hang') { try { Wait-Stop } finally { throw 'Cut short.' } }
                 @{ InDesiredState = $true }
             }
         }).AddArgument($assembly)
         $null = $shell.BeginInvoke()
         $null = [WaitStop]::Waiting.Wait(120000)
         $shell.Stop()
         $shell.InvocationStateInfo.State.ToString()",
    );
    assert_eq!(state, "Stopped");
    assert_eq!(reported_outcomes(&sandbox), json!(["Aborted", [["Unchanged"]], []]));
}

#[test]
fn a_kill_at_any_moment_leaves_only_whole_files() {
    let nodes: Vec<_> = (0..150).map(|number| format!("n{number}")).collect();
    let resources = (0..40)
        .map(|n| json!({ "type": "T/A", "name": n, "properties": { "Text": "x".repeat(500) } }));
    let shared = json!({ "resources": resources.collect::<Vec<_>>() }).to_string();
    let sandbox = estate(&nodes.iter().map(String::as_str).collect::<Vec<_>>(), &shared);
    let visible = || {
        let paths =
            std::fs::read_dir(sandbox.path("reports")).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some()).collect::<Vec<_>>()
    };
    for files_before_the_kill in [1, 100, 160, 200] {
        let mut pwsh = start(
            &sandbox,
            "-CacheDirectory reports -EngineAction { @{ InDesiredState = $true } }",
        );
        wait_until("files", || visible().len() >= files_before_the_kill);
        pwsh.kill().unwrap();
        wait_for_exit(&mut pwsh);

        for path in visible() {
            let text = std::fs::read_to_string(&path).unwrap();
            assert_eq!(text.matches("T/A").count() % 40, 0, "{}", path.display());
            let is_whole = if path.ends_with("report.json") {
                serde_json::from_str::<serde_json::Value>(&text).unwrap()["Status"] == "Aborted"
            } else {
                text.contains("T/A") && text.ends_with('\n')
            };
            assert!(is_whole, "{}", path.display());
            std::fs::remove_file(path).unwrap();
        }
    }
}

#[test]
fn a_worker_that_cannot_be_interrupted_is_killed() {
    let sandbox = estate(&["a", "b"], RESOURCES);
    let engine = "{ Set-Content \"$env:Own.new\" $PID; Rename-Item \"$env:Own.new\" \"$env:Own.pid\"; [Threading.Thread]::Sleep(600000) }";
    let mut pwsh = start(&sandbox, &format!("-ThrottleLimit 2 -EngineAction {engine}"));
    let workers = ["a", "b"].map(|node| hung_program(&sandbox, node));

    signal("INT", &pwsh.id().to_string());

    wait_for_exit(&mut pwsh);
    for worker in &workers {
        wait_for_end(worker);
    }
    assert_eq!(reported_nodes(&sandbox), json!([["a", ABORTED, 0], ["b", ABORTED, 0]]));
}
