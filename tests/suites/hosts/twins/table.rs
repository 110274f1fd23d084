//! One resource's file in `cases/`, and its recorded answers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use pipeline_test_support::repository;
use serde::Deserialize;
use serde_json::{Value, json};
use test_servers::TestHost;

use crate::state::Changes;

/// What each trial changed, by its name.
pub(super) type Answers = BTreeMap<String, Changes>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Table {
    #[serde(skip)]
    name: String,
    r#type: String,
    /// The collection that Ansible needs beside its own modules.
    pub collection: Option<String>,
    /// A script that runs once on each host.
    #[serde(default)]
    prepare: String,
    /// A script that undoes any trial.
    reset: String,
    /// For each starting state, the script that leads there from a reset.
    starts: BTreeMap<String, String>,
    cases: BTreeMap<String, Case>,
    /// The trials in which ours differs from Ansible on purpose, by their names.
    #[serde(default)]
    exceptions: BTreeMap<String, Ending>,
}

/// How our Set must end.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct Ending {
    /// It fails, with these words in its message.
    pub error: Option<String>,
    #[serde(default)]
    pub changes: Changes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// The properties of our resource.
    ours: Value,
    /// Ansible's task for the same.
    ansible: Value,
    #[serde(default)]
    from: Vec<String>,
    /// Starting states from which both must fail.
    #[serde(default)]
    fails_from: Vec<String>,
}

/// One case from one starting state.
pub(super) struct Trial<'a> {
    pub name: String,
    /// The script that leads to the starting state.
    pub start: String,
    pub resource: Value,
    pub task: &'a Value,
    /// Whether Ansible must fail.
    pub fails: bool,
}

impl Table {
    pub(super) fn read(name: &str) -> Self {
        let text = fs::read_to_string(path("cases", name)).unwrap();
        Self { name: name.to_owned(), ..serde_yaml::from_str(&text).unwrap() }
    }

    pub(super) fn start_host(&self) -> Option<TestHost> {
        let host = crate::start_host()?;
        host.run(&self.prepare);
        Some(host)
    }

    pub(super) fn trials(&self) -> impl Iterator<Item = Trial<'_>> {
        self.cases.iter().flat_map(move |(name, case)| {
            case.from.iter().chain(&case.fails_from).map(move |start| Trial {
                name: format!("{name}, from {start}"),
                start: format!("{}\n{}", self.reset, self.script_of(start)),
                resource: json!({ "name": "Trial", "type": self.r#type, "properties": case.ours }),
                task: &case.ansible,
                fails: case.fails_from.contains(start),
            })
        })
    }

    pub(super) fn answers(&self) -> Answers {
        let text = fs::read_to_string(path("answers", &self.name)).unwrap();
        let answers: Answers = serde_yaml::from_str(&text).unwrap();
        let trials: BTreeSet<_> = self.trials().map(|trial| trial.name).collect();
        assert!(answers.keys().eq(&trials), "the cases have changed: run with UPDATE_ANSWERS=1");
        answers
    }

    /// For each trial, Ansible's ending or the exception.
    pub(super) fn endings(&self) -> BTreeMap<String, Ending> {
        let answers = self.answers();
        let ansibles = |trial: Trial| {
            let changes = answers[&trial.name].clone();
            (trial.name, Ending { error: trial.fails.then(String::new), changes })
        };
        let mut endings: BTreeMap<_, _> = self.trials().map(ansibles).collect();
        for (name, ours) in &self.exceptions {
            let replaced = endings.insert(name.clone(), ours.clone());
            assert!(replaced.is_some_and(|it| it != *ours), "[{name}] is no exception");
        }
        endings
    }

    pub(super) fn record(&self, answers: &Answers) {
        fs::write(path("answers", &self.name), serde_yaml::to_string(answers).unwrap()).unwrap();
    }

    fn script_of(&self, start: &str) -> &str {
        self.starts.get(start).unwrap_or_else(|| panic!("no starting state is named [{start}]"))
    }
}

fn path(folder: &str, name: &str) -> PathBuf {
    repository().join(format!("tests/suites/hosts/twins/{folder}/{name}.yml"))
}
