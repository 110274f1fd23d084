//! The pipelines that `New-DscRunnerConfiguration` writes, with their steps run as an agent would.

use std::process::Command;

use age::secrecy::ExposeSecret;
use pipeline_test_support::{Outcome, Sandbox, optional_program, skip};
use serde_json::Value;

use crate::install::{new_account, package};
use crate::scaffold::{commit, edit, git, scaffold};
use crate::succeeded;

const GITHUB: &str = ".github/workflows/dsc.yml";
const KEY: &str = "PIPELINERUNNER_SECRET_KEY";

type Variables<'a> = &'a [(&'a str, &'a str)];

struct Pipeline {
    sandbox: Sandbox,
    check: Value,
    run: Value,
    on_merge: Variables<'static>,
    at_night: Variables<'static>,
}

impl Pipeline {
    fn github() -> Self {
        let sandbox = scaffold("-Pipeline GitHubActions");
        let file: Value = serde_yaml::from_str(&sandbox.read(&format!("repo/{GITHUB}"))).unwrap();
        let [check, run] = ["check", "run"].map(|name| file["jobs"][name].clone());
        Self {
            sandbox,
            check,
            run,
            on_merge: &[("RUN_MODE", "Set")],
            at_night: &[("RUN_MODE", "Test")],
        }
    }

    fn azure() -> Self {
        const MAIN: (&str, &str) = ("BUILD_SOURCEBRANCH", "refs/heads/main");
        let sandbox = scaffold("-Pipeline AzurePipelines");
        let file: Value = serde_yaml::from_str(&sandbox.read("repo/azure-pipelines.yml")).unwrap();
        let [check, run] = [0, 1].map(|stage| file["stages"][stage]["jobs"][0].clone());
        let (on_merge, at_night) =
            (&[("BUILD_REASON", "BatchedCI"), MAIN], &[("BUILD_REASON", "Schedule"), MAIN]);
        Self { sandbox, check, run, on_merge, at_night }
    }

    fn run_job(&self, job: &Value, variables: Variables<'_>) -> i32 {
        run_job(&self.sandbox, "repo", job, variables)
    }
}

/// Runs a job's scripts in `folder`, and returns the exit code of the first that fails. As on an agent,
/// a step gets the key only if it asks for it, and Azure leaves the name of a variable that it lacks.
fn run_job(agent: &Sandbox, folder: &str, job: &Value, variables: Variables<'_>) -> i32 {
    let mut codes = job["steps"].as_array().unwrap().iter().filter_map(|step| {
        let script = step["run"].as_str().or(step["pwsh"].as_str())?;
        let ending = "if (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }";
        agent.write("step.ps1", format!("$ErrorActionPreference = 'Stop'\n{script}\n{ending}"));
        let mut pwsh = agent.pwsh();
        pwsh.args(["-Command", ". '../step.ps1'"]).current_dir(agent.path(folder));
        pwsh.env("GITHUB_STEP_SUMMARY", agent.path("changes.md"))
            .env("AGENT_TEMPDIRECTORY", agent.root());
        let asked = step["env"][KEY].as_str();
        pwsh.envs(asked.map(|it| (KEY, if it.starts_with("$(") { it } else { "" })));
        pwsh.envs(variables.iter().copied().filter(|(name, _)| *name != KEY || asked.is_some()));
        let outcome = Outcome::of(&mut pwsh);
        eprintln!("{}{}", outcome.stdout, outcome.stderr);
        outcome.exit_code
    });
    codes.find(|&code| code != 0).unwrap_or(0)
}

#[test]
fn actionlint_accepts_its_workflow() {
    let Some(actionlint) = optional_program("actionlint") else { return };
    let sandbox = scaffold("-Pipeline GitHubActions");
    succeeded(Outcome::of(
        Command::new(actionlint)
            .args(["-ignore", "label .dsc-", GITHUB])
            .current_dir(sandbox.path("repo")),
    ));
}

fn checks_finds_drift_and_applies(pipeline: &Pipeline) {
    let Pipeline { sandbox, check, run, on_merge, at_night } = pipeline;
    commit(sandbox, "repo");
    edit(sandbox, "repo/Roles/Web.yml", "Port: 443", "Port: 444");
    commit(sandbox, "repo");
    assert_eq!(pipeline.run_job(check, &[]), 0);
    assert!(sandbox.read("changes.md").contains("listen 444 for example.com"));

    assert_eq!(pipeline.run_job(run, at_night), 1);
    assert!(!sandbox.path("repo/out").exists());
    assert_eq!(pipeline.run_job(run, on_merge), 0);
    assert_eq!(sandbox.read("repo/out/web01/site.conf"), "listen 444 for example.com\n");
    assert_eq!(pipeline.run_job(run, at_night), 0);

    edit(sandbox, "repo/Projects/Production/web01.yml", "Role: Web", "Role: Mail");
    assert_eq!(pipeline.run_job(check, &[]), 1);
}

#[test]
fn the_github_workflow_checks_finds_drift_and_applies() {
    checks_finds_drift_and_applies(&Pipeline::github());
}

#[test]
fn the_azure_pipeline_checks_finds_drift_and_applies() {
    checks_finds_drift_and_applies(&Pipeline::azure());
}

#[test]
fn a_pull_request_has_agents_of_its_own_and_no_key() {
    for (Pipeline { check, run, .. }, agents) in
        [(Pipeline::github(), "/runs-on/1"), (Pipeline::azure(), "/pool")]
    {
        assert_eq!(
            [&check, &run].map(|job| job.pointer(agents).unwrap()),
            ["dsc-check", "dsc-deploy"]
        );
        assert!(!check.to_string().contains(KEY));
    }
}

#[test]
fn a_pull_request_may_move_a_submodule() {
    for (pipeline, depth) in [
        (Pipeline::github(), "/steps/0/with/fetch-depth"),
        (Pipeline::azure(), "/steps/0/fetchDepth"),
    ] {
        let sandbox = &pipeline.sandbox;
        let url = |folder| format!("file://{}", sandbox.path(folder).display());
        std::fs::rename(sandbox.path("repo/Baselines"), sandbox.path("shared")).unwrap();
        commit(sandbox, "shared");
        git(sandbox, "repo", "init -q");
        git(sandbox, "repo", &format!("submodule add -q {} Baselines", url("shared")));
        commit(sandbox, "repo");
        for (old, new) in [("warning", "info"), ("info", "debug"), ("debug", "error")] {
            edit(sandbox, "shared/Common.yml", old, new);
            commit(sandbox, "shared");
        }
        git(sandbox, "repo", "submodule update -q --remote");
        commit(sandbox, "repo");
        // Both systems give the submodules the depth of the checkout.
        let depth = pipeline.check.pointer(depth).unwrap();
        let depth = if depth == 0 { String::new() } else { format!(" --depth={depth}") };
        git(sandbox, ".", &format!("clone -q{depth} {} checkout", url("repo")));
        git(sandbox, "checkout", &format!("submodule update -q --init{depth}"));

        assert_eq!(run_job(sandbox, "checkout", &pipeline.check, &[]), 0);
        assert!(sandbox.read("changes.md").contains("level=warning"));
    }
}

#[test]
#[ignore = "slow: installs the package twice"]
fn a_new_agent_installs_the_module_and_opens_a_secret() {
    if !cfg!(target_os = "linux") {
        return skip("only on Linux can a test give PSResourceGet a home of its own");
    }
    #[expect(deprecated, reason = "X25519 keys are what age-keygen makes")]
    let key = age::x25519::Identity::generate();
    let feed = Sandbox::new();
    succeeded(package(&feed, &[]));
    for Pipeline { sandbox, run, on_merge, .. } in [Pipeline::github(), Pipeline::azure()] {
        let sealed =
            sandbox.json(&format!("'hunter22' | Protect-DscRunnerSecret {}", key.to_public()));
        edit(&sandbox, "repo/Baselines/Common.yml", "warning", sealed.as_str().unwrap());
        let agent = new_account();
        agent.copy(sandbox.path("repo"), "repo");
        assert_eq!(run_job(&agent, "repo", &run, on_merge), 1);

        let (folder, key) = (feed.path("feed"), key.to_string());
        let given = [("DSC_MODULE_FEED", folder.to_str().unwrap()), (KEY, key.expose_secret())];
        assert_eq!(run_job(&agent, "repo", &run, &[on_merge, &given].concat()), 0);
        assert_eq!(agent.read("repo/out/web01/logging.conf"), "level=hunter22");
    }
}
