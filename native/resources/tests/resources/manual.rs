//! The manual's tables of properties are made from the definitions. `UPDATE_SCHEMAS=1` rewrites them.

use std::fs;
use std::path::Path;

use pipeline_resources::{DEFINITIONS, Definition, Property, Shape};

const HEADER: &str = "| Property | Takes | Meaning |\n|---|---|---|\n";

fn row(property: &Property) -> String {
    let Property { name, about, shape, is_mandatory, default, .. } = property;
    let takes = match shape {
        Shape::Text => "Text".to_owned(),
        Shape::Choice(words) => format!("`{}`", words.join("`, `")),
        Shape::Flag => "`true`, `false`".to_owned(),
        Shape::Number => "A number".to_owned(),
        Shape::Texts => "Text, or a list".to_owned(),
        Shape::Table => "A mapping".to_owned(),
    };
    let default = default.as_ref().filter(|it| **it != false && name != "Ensure");
    let default = default.map(|it| format!(" By default `{}`.", it.to_string().trim_matches('"')));
    let required = if *is_mandatory { " (required)" } else { "" };
    format!("| `{name}`{required} | {takes} | {about}{} |\n", default.unwrap_or_default())
}

fn with_table(page: &str, definition: &Definition) -> String {
    let heading = format!("\n## {}\n", definition.name);
    let (before, section) = page.split_once(&heading).unwrap_or_else(|| panic!("no{heading}"));
    let (example, table) = section.split_once(HEADER).unwrap();
    let rest: String =
        table.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
    let rows: String = definition.properties.iter().map(row).collect();
    [before, &heading, example, HEADER, &rows, &rest].concat()
}

#[test]
fn the_manual_follows_the_definitions() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/resources.md");
    let shipped = fs::read_to_string(&path).unwrap();

    let expected = DEFINITIONS.iter().fold(shipped.clone(), |page, it| with_table(&page, it));

    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(path, expected).unwrap();
    } else {
        assert!(shipped == expected, "run this test with UPDATE_SCHEMAS=1");
    }
}

#[test]
fn every_property_is_described() {
    for definition in DEFINITIONS.iter() {
        assert!(definition.about.ends_with('.'), "{}", definition.name);
        for Property { name, about, .. } in &definition.properties {
            assert!(about.ends_with('.'), "{}.{name}", definition.name);
        }
    }
}
