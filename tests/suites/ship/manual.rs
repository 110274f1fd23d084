//! The manual, followed word for word. docs/testing.md has the conventions.

use std::fs;
use std::path::Path;

use pipeline_test_support::manual::{Block, blocks, page};
use pipeline_test_support::{Sandbox, built_module, repository};

use crate::{files_below, succeeded};

const NEXT_BLOCK: &str = "--- the next block ---";

/// Saves and runs `blocks` in one PowerShell that starts in `folder`, and holds its output to theirs.
fn follow(folder: &str, blocks: &[Block]) {
    let mut sandbox = Sandbox::new();
    for name in ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"]
    {
        sandbox.set_env(name, "test@example.test");
    }
    let mut script = vec![format!("Set-Location (New-Item {folder} -ItemType Directory -Force)")];
    let mut expected: Vec<&str> = Vec::new();
    for (place, block) in blocks.iter().enumerate() {
        let text = block
            .text
            .replace("./output/Dsc.PipelineRunner", &format!("'{}'", built_module().display()));
        let saved = sandbox.write(&format!("block{place}.ps1"), text);
        match (block.file_name(), &*block.language) {
            (Some(name), _) => {
                script.push(format!("Copy-Item '{}' (New-Item {name} -Force)", saved.display()));
            }
            (None, "powershell") => {
                script.push(format!(
                    "'{NEXT_BLOCK}'; . '{}' 6>$null | Out-String -Width 200",
                    saved.display()
                ));
                expected.push("");
            }
            (None, "text") => *expected.last_mut().unwrap() = &block.text,
            _ => {}
        }
    }
    let outcome = sandbox.run(&script.join("\n"));
    assert!(
        outcome.stderr.is_empty() && !outcome.stdout.contains("WARNING"),
        "{}{}",
        outcome.stdout,
        outcome.stderr
    );
    let output = succeeded(outcome);
    let outputs: Vec<_> = output.split(NEXT_BLOCK).skip(1).collect();
    assert!(outputs.len() == expected.len() && !outputs.is_empty(), "{output}");
    for (output, expected) in outputs.into_iter().zip(expected) {
        let mut lines = output.lines();
        for wanted in expected.lines().filter(|it| !it.is_empty()) {
            assert!(
                lines.any(|line| reads_as(line.trim_end(), wanted)),
                "no '{wanted}' in:\n{output}"
            );
        }
    }
}

fn reads_as(line: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('…') else { return line == pattern };
    let Some(line) = line.strip_prefix(start) else { return false };
    line.char_indices().map(|(at, _)| &line[at..]).chain([""]).any(|end| reads_as(end, rest))
}

/// The blocks that stand before `heading`.
fn example_of(name: &str, heading: &str) -> Vec<Block> {
    blocks(page(name).split(heading).next().unwrap())
}

#[test]
fn the_tutorial_and_then_each_task_in_the_same_folder() {
    let tasks =
        "content notify restarts secrets writing-a-resource reviewing fleets rollouts policy";
    let examples = tasks.split(' ').flat_map(|name| example_of(&format!("{name}.md"), "\n## "));
    let a_loop = blocks(page("coming-from-ansible.md").split_once("## Loops").unwrap().1);
    follow(
        "clone",
        &blocks(&page("tutorial.md")).into_iter().chain(examples).chain(a_loop).collect::<Vec<_>>(),
    );
}

#[test]
fn coming_from_dsc() {
    follow("empty", &example_of("coming-from-dsc.md", "\n## Reaching"));
}

#[test]
fn coming_from_ansible() {
    follow("empty", &example_of("coming-from-ansible.md", "\n## "));
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let headings = text
        .lines()
        .filter_map(|it| it.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
    let is_kept = |it: &char| it.is_alphanumeric() || " -_".contains(*it);
    headings
        .map(|it| it.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = repository();
    let docs = files_below(&root.join("docs")).into_iter().map(|it| root.join("docs").join(it));
    let others = ["README.md", "CHANGELOG.md", "examples/README.md"].map(|it| root.join(it));
    let mut broken = Vec::new();
    for page in docs.chain(others).filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|it| Some(it.split_once(')')?.0));
        for link in links.filter(|it| !it.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !file.exists()
                || !(anchor.is_empty() || anchors(&file).iter().any(|it| it == anchor))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
