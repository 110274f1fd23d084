//! `-FailOnError` under each way of starting PowerShell, and the scripts of docs/ci.md.

use std::fs::{self, File};
use std::process::Command;

use pipeline_test_support::{Outcome, Sandbox, manual};
use serde_yaml::Value;

use crate::estate::estate;

const REPORTERS: &str = "{ Reporters: [Html, JUnit, Summary] }";
const RUN: &str = "$null = Invoke-DscRunner -ConfigurationSourcePath . -FailOnError";

#[derive(Clone, Copy, Debug)]
enum Start {
    File,
    Command,
    /// GitHub Actions and Azure Pipelines dot-source a script that ends with the last exit code.
    Wrapped,
    /// GitLab's `pwsh` runner sends one block to standard input.
    StandardInput,
}

impl Start {
    fn run(self, sandbox: &Sandbox, script: &str) -> Outcome {
        let mut pwsh = sandbox.pwsh();
        Outcome::of(match self {
            Self::File => pwsh.arg("-File").arg(sandbox.write("step.ps1", script)),
            Self::Command => pwsh.args(["-Command", script]),
            Self::Wrapped => {
                let ending = "if (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }";
                sandbox.write(
                    "step.ps1",
                    format!("$ErrorActionPreference = 'Stop'\n{script}\n{ending}"),
                );
                pwsh.args(["-Command", ". './step.ps1'"])
            }
            Self::StandardInput => {
                let block = format!("& {{\n$ErrorActionPreference = 'Stop'\n{script}\n}}\n\n");
                pwsh.args(["-Command", "-"])
                    .stdin(File::open(sandbox.write("step.ps1", block)).unwrap())
            }
        })
    }
}

#[track_caller]
fn assert_exit(outcome: &Outcome, code: i32) {
    assert_eq!(outcome.exit_code, Some(code), "{}\n{}", outcome.stdout, outcome.stderr);
}

#[test]
fn drift_fails_the_step_after_the_script_has_ended() {
    // A program that succeeds resets $LASTEXITCODE.
    let script = format!("{RUN}\n$null = git --version\nSet-Content ended.txt yes");
    for start in [Start::File, Start::Command, Start::Wrapped, Start::StandardInput] {
        for (port, code) in [(443, 1), (80, 0)] {
            let sandbox = estate(port, "{}");
            let outcome = start.run(&sandbox, &script);
            assert_eq!(outcome.exit_code, Some(code), "{start:?}: {outcome:?}");
            assert_eq!(sandbox.read("ended.txt").trim(), "yes");
        }
    }
}

#[test]
fn without_the_switch_or_with_its_own_code_the_script_decides() {
    let sandbox = estate(443, "{}");
    assert_exit(&Start::Wrapped.run(&sandbox, &RUN.replace(" -FailOnError", "")), 0);
    assert_exit(&Start::File.run(&sandbox, &format!("{RUN}; exit 7")), 7);
}

#[test]
fn a_run_that_cannot_start_fails_the_step_too() {
    let sandbox = estate(80, "{}");
    sandbox.write("Projects/Prod/web1.yml", "resources: ['");
    assert_exit(&Start::File.run(&sandbox, &format!("{RUN}\n'The script goes on.'")), 1);
}

/// The YAML example under a heading of docs/ci.md.
fn example(heading: &str) -> Value {
    let page = manual::page("ci.md");
    let section = page.split_once(&format!("# {heading}\n")).unwrap().1;
    serde_yaml::from_str(&manual::blocks(section)[0].text).unwrap()
}

fn script<'a>(steps: &'a Value, key: &str) -> &'a str {
    steps.as_sequence().unwrap().iter().find_map(|step| step[key].as_str()).unwrap()
}

/// A job's one line, which GitLab gives to the runner's shell.
fn gitlab_line(job: &Value) -> &str {
    job["script"][0].as_str().unwrap()
}

fn gitlab_script(job: &Value) -> String {
    format!("{}\nif (-not $?) {{ exit $LASTEXITCODE }}", gitlab_line(job))
}

/// Runs a job under each shell that a GitLab runner may have here, in a new sandbox each time.
fn in_gitlab(job: &Value, sandbox: impl Fn() -> Sandbox) -> Vec<(Sandbox, Outcome)> {
    let under_pwsh = sandbox();
    let outcome = Start::StandardInput.run(&under_pwsh, &gitlab_script(job));
    let under_sh = cfg!(unix).then(|| {
        let (sandbox, mut sh) = (sandbox(), Command::new("sh"));
        sh.envs(sandbox.pwsh().get_envs().filter_map(|(name, value)| Some((name, value?))));
        let outcome = Outcome::of(sh.args(["-c", gitlab_line(job)]).current_dir(sandbox.root()));
        (sandbox, outcome)
    });
    [(under_pwsh, outcome)].into_iter().chain(under_sh).collect()
}

#[test]
fn the_detailed_exit_code_example_tells_drift_from_an_error() {
    let job = &example("Telling drift from errors")["drift"];
    assert_eq!(job["allow_failure"]["exit_codes"], 2);
    for (properties, code) in [("Port: 80", 0), ("Port: 443", 2), ("Error: Denied.", 1)] {
        let sandbox = || {
            let sandbox = estate(80, "{}");
            let site = format!(
                "resources: [{{ name: Shop, type: Acme/Site, properties: {{ {properties} }} }}]"
            );
            sandbox.write("Projects/Prod/web1.yml", site);
            sandbox
        };
        for (_, outcome) in in_gitlab(job, sandbox) {
            assert_exit(&outcome, code);
        }
    }
}

#[test]
fn each_system_s_example_reports_drift() {
    let (github, azure, gitlab) =
        (example("GitHub Actions"), example("Azure Pipelines"), example("GitLab"));
    let gitlab = gitlab_script(&gitlab["drift"]);
    for (start, script) in [
        (Start::Wrapped, script(&github["jobs"]["drift"]["steps"], "run")),
        (Start::Wrapped, script(&azure["steps"], "pwsh")),
        (Start::StandardInput, &gitlab),
    ] {
        let mut sandbox = estate(443, REPORTERS);
        sandbox.set_env("GITHUB_STEP_SUMMARY", sandbox.path("job.md"));
        let outcome = start.run(&sandbox, script);
        assert_exit(&outcome, 1);
        for text in [outcome.stdout, sandbox.read("reports/web3.junit.xml"), sandbox.read("job.md")]
        {
            assert!(text.contains("Port: desired 443, actual 80"), "{text}");
        }
        assert!(sandbox.read("reports/report.html").contains("1 of 5 nodes needs attention"));
    }
}

#[track_caller]
fn assert_merged(sandbox: &Sandbox, outcome: &Outcome) {
    assert_exit(outcome, 1);
    assert!(outcome.stdout.contains("5 configuration(s), 4 passed, 1 failed"), "{outcome:?}");
    assert!(sandbox.read("merged/report.html").contains("1 of 5 nodes needs attention"));
}

fn agent(variables: [&str; 2], shard: u64, count: u64) -> Sandbox {
    let mut agent = estate(443, REPORTERS);
    agent.set_env(variables[0], shard.to_string());
    agent.set_env(variables[1], count.to_string());
    agent
}

#[test]
fn the_azure_example_publishes_each_shard_under_a_name_of_its_own() {
    let jobs = &example("Shards in Azure Pipelines")["jobs"];
    let (steps, count) = (&jobs[0]["steps"], jobs[0]["strategy"]["parallel"].as_u64().unwrap());
    let mut merging = Sandbox::new();
    merging.set_env("PIPELINE_WORKSPACE", merging.path("work space"));
    for shard in 1..=count {
        let agent = agent(["SYSTEM_JOBPOSITIONINPHASE", "SYSTEM_TOTALJOBSINPHASE"], shard, count);
        assert_exit(&Start::Wrapped.run(&agent, script(steps, "pwsh")), 0);
        let artifact =
            script(steps, "artifact").replace("$(System.JobPositionInPhase)", &shard.to_string());
        merging.copy(agent.path(script(steps, "publish")), &format!("work space/{artifact}"));
    }
    assert_merged(&merging, &Start::Wrapped.run(&merging, script(&jobs[1]["steps"], "pwsh")));
}

#[test]
fn the_gitlab_example_s_shards_unpack_into_one_tree_under_either_shell() {
    let jobs = example("Shards in GitLab");
    let (count, artifact) =
        (jobs["drift"]["parallel"].as_u64().unwrap(), &jobs["drift"]["artifacts"]["paths"][0]);
    let (artifact, unpacked) = (artifact.as_str().unwrap(), Sandbox::new());
    for shard in 1..=count {
        for (agent, outcome) in
            in_gitlab(&jobs["drift"], || agent(["CI_NODE_INDEX", "CI_NODE_TOTAL"], shard, count))
        {
            assert_exit(&outcome, 0);
            unpacked.copy(agent.path(artifact), artifact);
        }
    }
    let merging = || {
        let sandbox = Sandbox::new();
        sandbox.copy(unpacked.path(artifact), artifact);
        sandbox
    };
    for (sandbox, outcome) in in_gitlab(&jobs["merge"], merging) {
        assert_merged(&sandbox, &outcome);
    }
}

#[test]
fn the_matrix_example_merges_its_shards_and_notices_a_lost_one() {
    let jobs = &example("Shards in GitHub Actions")["jobs"];
    let merging = Sandbox::new();
    for shard in jobs["drift"]["strategy"]["matrix"]["shard"].as_sequence().unwrap() {
        let (shard, agent) = (shard.as_u64().unwrap().to_string(), estate(443, REPORTERS));
        let step = script(&jobs["drift"]["steps"], "run").replace("${{ matrix.shard }}", &shard);
        assert_exit(&Start::Wrapped.run(&agent, &step), 0);
        merging.copy(agent.path("reports"), &format!("shards/shard-{shard}"));
    }
    let merge = script(&jobs["merge"]["steps"], "run");

    let outcome = Start::Wrapped.run(&merging, merge);
    assert_merged(&merging, &outcome);

    fs::remove_dir_all(merging.path("shards/shard-2")).unwrap();
    let outcome = Start::File.run(&merging, merge);
    assert_exit(&outcome, 1);
    assert!(outcome.stderr.contains("missing: 2/4"), "{outcome:?}");

    fs::remove_dir_all(merging.path("shards")).unwrap();
    assert_exit(&Start::File.run(&merging, merge), 1);
    assert!(merging.read("merged/report.json").contains("There is no report.json in"));
}

#[test]
fn a_shard_that_an_agent_kept_from_an_earlier_run_is_refused() {
    let mut sandbox = estate(80, "{}");
    let mut run = |id: &str, script: &str| {
        sandbox.set_env("GITHUB_RUN_ID", id);
        Start::File.run(&sandbox, script)
    };
    let shard = |index| format!("{RUN} -Shard {index}/2 -ReportPath shards/{index}\n");
    let merge = "Merge-DscRunnerResult -Path shards/* -FailOnError";

    assert_exit(&run("40", &format!("{}{}{merge}", shard(1), shard(2))), 0);
    let stale = run("41", &format!("{}try {{ {merge} }} catch {{ \"$_\" }}", shard(1)));
    let retried = run("41", &format!("{} -RetryFrom shards/2\n{merge}", shard(2).trim_end()));

    assert_exit(&stale, 1);
    assert!(stale.stdout.contains("are of different pipeline runs"), "{stale:?}");
    assert_exit(&retried, 0);
}
