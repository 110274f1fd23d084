//! Small or odd input that would otherwise take all the time or memory there is.

use pipeline_model::{document, map};

use crate::hierarchy::Hierarchy;

fn codes(hierarchy: &Hierarchy) -> Vec<String> {
    let mut codes: Vec<_> =
        hierarchy.problems().iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    codes.dedup();
    codes
}

#[test]
fn handlers_cannot_multiply_a_value_without_end() {
    let text = "x".repeat(64_000);
    let handlers = vec!["'[x={ $Node.Text }=]'"; 5000].join(", ");
    let node = format!("Text: {text}\nvariables: {{ All: [{handlers}] }}");
    assert_eq!(codes(&Hierarchy::new("", &[&node])), ["TooManyValues"]);
}

#[test]
fn no_file_is_compiled_that_could_not_be_read_again() {
    let text = pipeline_model::Value::from("-".repeat(1 << 20));
    let error = document::to_yaml(&map! { "variables" => vec![text; 100] }).unwrap_err();
    assert_eq!(error.code, "FileTooLarge");
}

#[cfg(unix)]
#[test]
fn a_device_or_a_link_to_nothing_is_an_error_for_whoever_reaches_it() {
    for (path, target) in [("Layers/Role.yml", "/dev/zero"), ("Layers", "gone")] {
        let hierarchy = Hierarchy::new("", &["{}", "{}"]);
        std::fs::rename(hierarchy.path(path), hierarchy.path(".aside")).unwrap();
        std::os::unix::fs::symlink(target, hierarchy.path(path)).unwrap();
        assert!(
            codes(&hierarchy).contains(&"UnreadableFile".to_owned()),
            "{path}: {:?}",
            hierarchy.problems()
        );
    }
}

#[cfg(unix)]
#[test]
fn a_fan_of_links_is_refused() {
    let hierarchy = Hierarchy::new("", &["{}"]);
    for level in 0..30 {
        hierarchy.write(&format!("Fan/{level}/.keep"), "");
        for link in ["a", "b"] {
            let from = hierarchy.path(&format!("Fan/{level}/{link}"));
            std::os::unix::fs::symlink(format!("../{}", level + 1), from).unwrap();
        }
    }
    assert!(codes(&hierarchy).contains(&"RepositoryTooLarge".to_owned()));
}
