//! Holds templates to the real Ansible: we give its text, or an error, and never another text.
//!
//! `TEMPLATE_SEED` picks other templates, and `TEMPLATE_SCALE` multiplies their number.

mod case;
mod generator;
mod recorded;

use std::collections::BTreeMap;
use std::path::PathBuf;

use case::{Ansible, Case};
use generator::Generator;
use pipeline_model::boolean_word;
use pipeline_test_support::skip;
use regex::Regex;

const ROLES: &str = "PIPELINERUNNER_TEST_ANSIBLE_ROLES";

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |number| number.parse().unwrap())
}

#[test]
fn a_generated_template_gives_ansibles_text_or_an_error() {
    let Some(ansible) = Ansible::find() else { return };
    let mut generator = Generator::new(setting("TEMPLATE_SEED"));
    let case = |number| match number % 20 {
        0 => generator.spelt_case(),
        1 | 2 => generator.mistyped_case(),
        rest => generator.case(rest > 14),
    };
    let cases: Vec<_> = (0..2000 * setting("TEMPLATE_SCALE")).map(case).collect();
    judge(&ansible.render(&cases), is_lone_choice);
}

#[test]
fn a_roles_template_gives_ansibles_text_or_an_error() {
    let Some(ansible) = Ansible::find() else { return };
    let Some(folder) = std::env::var_os(ROLES).map(PathBuf::from).filter(|it| it.is_dir()) else {
        return skip(&format!("{ROLES} does not name a folder with Ansible roles"));
    };
    judge(&ansible.render_roles(&folder), differs_in_spelling);
}

/// Ansible refuses a template whose whole output is `a if b` where `b` is false.
fn is_lone_choice(case: &Case, ours: &str) -> bool {
    case.text.is_none() && ours.is_empty() && case.template.contains(" if ")
}

/// Whether `ours` has words such as `no` from the values where Ansible prints what they mean.
fn differs_in_spelling(case: &Case, ours: &str) -> bool {
    let is_spelling = |(ours, theirs): (&str, &str)| {
        let meaning =
            || boolean_word(ours).filter(|_| case.values.contains(&format!(": {ours}\n")));
        ours == theirs
            || meaning().is_some_and(|flag| theirs == if flag { "True" } else { "False" })
    };
    let (word, theirs) = (Regex::new(r"\w+|\W").unwrap(), case.text.as_deref().unwrap_or_default());
    let [ours, theirs] =
        [ours, theirs].map(|text| word.find_iter(text).map(|it| it.as_str()).collect::<Vec<_>>());
    ours.len() == theirs.len() && ours.into_iter().zip(theirs).all(is_spelling)
}

fn judge(cases: &[Case], is_deliberate: fn(&Case, &str) -> bool) {
    let (mut same, mut deliberate, mut refused_by_both) = (0, 0, 0);
    let (mut our_errors, mut wrong) = (BTreeMap::<_, usize>::new(), Vec::new());
    for case in cases {
        match (case.ours(), &case.text) {
            (Err(_), None) => refused_by_both += 1,
            (Err(error), Some(_)) => {
                let reason = error.message.split_once(": ").map_or("", |(_, reason)| reason);
                *our_errors.entry(reason.to_owned()).or_default() += 1;
            }
            (Ok(ours), Some(theirs)) if ours == *theirs && case.values_in_ansible.is_none() => {
                same += 1;
            }
            (Ok(ours), theirs) if Some(&ours) == theirs.as_ref() || is_deliberate(case, &ours) => {
                deliberate += 1;
            }
            (Ok(ours), theirs) => wrong.push(describe(case, &ours, theirs.as_deref())),
        }
    }
    let refused: usize = our_errors.values().sum();
    println!(
        "Of {}: {same} gave Ansible's text, {deliberate} a documented difference, {refused} an \
         error of ours, and both refused {refused_by_both}. Our errors: {our_errors:#?}",
        cases.len()
    );
    wrong.sort_by_key(String::len);
    assert!(
        wrong.is_empty(),
        "{} gave another text:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(30)].join("\n")
    );
    assert!(same > cases.len() / 2 && refused < same / 20, "too few gave a text");
}

fn describe(case: &Case, ours: &str, theirs: Option<&str>) -> String {
    if case.name.is_empty() {
        return format!(
            "{:?}\n  with {}\n  ours {ours:?}\n  Ansible {theirs:?}",
            case.template, case.values
        );
    }
    let difference =
        theirs.map(|theirs| ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs));
    format!("{}: {difference:?}", case.name)
}
