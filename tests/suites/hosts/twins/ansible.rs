//! Ansible's side of the trials: one playbook for all of a resource's.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use pipeline_test_support::{Outcome, Sandbox, optional_program, skip};
use serde_json::{Value, json};
use test_servers::TestHost;

use super::table::{Answers, Table, Trial};
use crate::state::{DESCRIBE, State};

pub(super) struct Ansible {
    /// The folder of its programs.
    programs: PathBuf,
    home: Sandbox,
}

impl Ansible {
    /// Finds an Ansible that can run this table, or reports the test as skipped.
    pub(super) fn find(table: &Table) -> Option<Self> {
        let programs = optional_program("ansible")?.parent()?.to_owned();
        let ansible = Self { programs, home: Sandbox::new() };
        if !Outcome::of(ansible.command("ansible").arg("--version")).stdout.contains("core 2.19.") {
            skip("ansible on PATH is not ansible-core 2.19");
            return None;
        }
        if let Some(collection) = &table.collection {
            let mut list = ansible.command("ansible-galaxy");
            if !Outcome::of(list.args(["collection", "list"])).stdout.contains(collection) {
                skip(&format!("the collection {collection} is not installed"));
                return None;
            }
        }
        Some(ansible)
    }

    pub(super) fn apply(&self, host: &TestHost, table: &Table) -> Answers {
        let trials: Vec<_> = table.trials().collect();
        let mut tasks = Vec::new();
        for (index, trial) in trials.iter().enumerate() {
            host.write(&format!("{}/start", folder_of(index)), &trial.start);
            tasks.extend(tasks_of(trial, &folder_of(index)));
        }
        self.play(host, &tasks);

        let answer = |(index, trial): (usize, Trial)| {
            let state = |name| -> State {
                let text = host.run(&format!("cat {}/{name}", folder_of(index)));
                serde_json::from_str(&text).unwrap()
            };
            (trial.name, state("after").changes_since(&state("before")))
        };
        trials.into_iter().enumerate().map(answer).collect()
    }

    fn play(&self, host: &TestHost, tasks: &[Value]) {
        let playbook = json!([{ "hosts": "all", "gather_facts": false, "tasks": tasks }]);
        self.home.write("playbook.json", playbook.to_string());
        self.home.write("connection_plugins/test_host.py", include_str!("test_host.py"));
        let shell = host.command("sh");
        let words = std::iter::once(shell.get_program()).chain(shell.get_args());
        let shell: Value = words.map(|word| word.to_str().unwrap()).collect();

        let mut command = self.command("ansible-playbook");
        command.args(["--inventory=twin,", "--connection=test_host", "playbook.json"]);
        command.env("TEST_HOST_SHELL", shell.to_string()).env("ANSIBLE_PIPELINING", "1");
        let played = Outcome::of(command.env("ANSIBLE_PYTHON_INTERPRETER", "/usr/bin/python3"));
        assert_eq!(played.exit_code, Some(0), "{}\n{}", played.stdout, played.stderr);
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.home.root()).stdin(Stdio::null()).env("LC_ALL", "C.UTF-8");
        command.env("ANSIBLE_LOCAL_TEMP", self.home.path("tmp"));
        command
    }
}

fn folder_of(index: usize) -> String {
    format!("/run/trials/{index}")
}

fn tasks_of(trial: &Trial, folder: &str) -> [Value; 3] {
    let mut task = trial.task.clone();
    task["name"] = json!(trial.name);
    task["register"] = json!("result");
    task["ignore_errors"] = json!(true);
    let negation = if trial.fails { "not" } else { "" };
    [
        json!({ "raw": format!("sh -e {folder}/start && {DESCRIBE} >{folder}/before") }),
        task,
        json!({
            "raw": format!("{DESCRIBE} >{folder}/after"),
            "failed_when": format!("result is {negation} failed"),
        }),
    ]
}
