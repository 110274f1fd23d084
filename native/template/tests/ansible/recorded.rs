//! Cases of each construct with Ansible's answer, so that each is tested where Ansible is absent.
//!
//! `UPDATE_ANSWERS=1` records them anew, after a change to the grammar.

use std::fs;

use crate::case::{Ansible, Case};
use crate::generator::{Generator, files};

const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ansible/answers.jsonl");
const CASES_OF_EACH: usize = 2;

const VALUES: &str = r#"{
  T: Web Server, U: "/etc/it's é,\n<b>.tar.gz", N: 8443, F: 2.5, B: true, Z: null, A: [1, { k: x }],
  L: [web, db01.example.test, "42"], K: [80, -3, 0.5], E: [],
  M: { b: x, a: 2, C: " a, b ", d: { e: null, f: [1] } },
  R: [{ name: db, port: 5432, up: false }, { name: Web, port: 443, up: true, extra: 1 }, { name: web, port: 80, up: true }] }"#;

fn case(template: String) -> Case {
    Case { template, values: VALUES.to_owned(), files: files(), ..Case::default() }
}

fn recorded() -> Vec<Case> {
    let read = |line| {
        let (template, text) = serde_json::from_str(line).unwrap();
        Case { text: Some(text), ..case(template) }
    };
    fs::read_to_string(ANSWERS).unwrap().lines().map(read).collect()
}

#[test]
fn each_construct_gives_the_recorded_text() {
    let cases = recorded();
    assert_eq!(
        cases.len(),
        Generator::new(0).constructs().len() * CASES_OF_EACH,
        "run with UPDATE_ANSWERS=1"
    );
    for case in cases {
        assert_eq!(
            case.ours().map_err(|it| it.to_string()),
            Ok(case.text.unwrap()),
            "{}",
            case.template
        );
    }
}

#[test]
fn the_recorded_texts_are_ansibles() {
    let Some(ansible) = Ansible::find() else { return };
    if std::env::var_os("UPDATE_ANSWERS").is_some() {
        record(&ansible);
    }
    let cases = recorded();
    for (recorded, real) in cases.iter().zip(ansible.render(&cases)) {
        assert_eq!(recorded.text, real.text, "{}", real.template);
    }
}

/// For each construct, the first ways to fill it in that neither engine refuses.
fn record(ansible: &Ansible) {
    const TRIES: usize = 24;
    let mut generator = Generator::new(0);
    let constructs = generator.constructs();
    let tries = constructs.iter().flat_map(|construct| [construct; TRIES]);
    let cases: Vec<_> = tries.map(|it| case(generator.expand(it, 0))).collect();
    let line = |it: &Case| {
        Some(
            serde_json::to_string(&(&it.template, it.ours().ok().and(it.text.as_ref())?)).unwrap()
                + "\n",
        )
    };
    let mut answers = String::new();
    for (construct, tries) in constructs.iter().zip(ansible.render(&cases).chunks(TRIES)) {
        let lines: Vec<_> = tries.iter().filter_map(line).take(CASES_OF_EACH).collect();
        assert_eq!(lines.len(), CASES_OF_EACH, "{construct} is refused");
        answers.extend(lines);
    }
    fs::write(ANSWERS, answers).unwrap();
}
