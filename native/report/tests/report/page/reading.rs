//! What comes first, how a message reads, and keeping one's place.

use pipeline_ledger::{FileResult, Mode};
use test_browser::{Browser, in_each_browser};

use super::open;
use crate::fixtures::*;

in_each_browser!(
    a_failure_comes_before_the_changes_of_its_node,
    a_long_error_is_lines_that_end_with_its_reason,
    a_dry_run_has_passed_nothing_and_a_preview_has_not_failed,
    reload_and_back_return_to_the_same_place,
);

fn a_failure_comes_before_the_changes_of_its_node(browser: &mut Browser) {
    let mut results: Vec<_> = (1..12).map(|it| changed(&format!("A/B/{it}"))).collect();
    results.push(failed("A/B/last", "No."));
    let _page = open(browser, (0..9).map(|it| file(&format!("n{it}"), results.clone())).collect());
    assert_eq!(browser.texts(".row .name")[..2], ["A/B/last", "A/B/1"]);
}

fn a_long_error_is_lines_that_end_with_its_reason(browser: &mut Browser) {
    let message = format!("It failed:\n{}disk full", "Unpacking one more part\n".repeat(40));
    let _page = open(browser, vec![file("web", vec![failed("A/B/c", &message)])]);
    let lines = |browser: &mut Browser| {
        let shown = browser.evaluate("document.querySelector('.message').innerText");
        shown
            .as_str()
            .unwrap()
            .lines()
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let folded = lines(browser);
    assert_eq!((folded.len(), &*folded[0], &*folded[11]), (12, "It failed:", "disk full"));
    assert_eq!(browser.printed("#paper .message"), [&*message]);
    browser.click(".message .link");
    assert_eq!(lines(browser).join("\n"), message);
}

fn a_dry_run_has_passed_nothing_and_a_preview_has_not_failed(browser: &mut Browser) {
    const WORDS: &str = ".status, h1, .findings, .badge, .tally";
    let in_mode = |mode, result| vec![FileResult { mode: Some(mode), ..file("web", vec![result]) }];
    let _page = open(browser, in_mode(Mode::DryRun, passed("A/B/c")));
    assert_eq!(
        browser.texts(WORDS),
        [
            "Completed",
            "The dry run found no mistake in 1 node",
            "1 resource checked.",
            "1 checked",
            "Checked"
        ]
    );
    let _page = open(browser, in_mode(Mode::WhatIf, drifted("A/B/c", "Port", 443, 80)));
    assert_eq!(
        browser.texts(WORDS),
        [
            "Preview",
            "1 resource would be set",
            "1 resource would be set.",
            "1 would be set",
            "Would be set"
        ]
    );
}

fn reload_and_back_return_to_the_same_place(browser: &mut Browser) {
    const PLACE: &str = "[Math.round(scrollY), ...[...document.querySelectorAll('#groups .group')].map(it => it.open && it.childElementCount)]";
    let results: Vec<_> = (0..8).map(|it| failed(&format!("A/B/{it}"), "No.")).collect();
    let _page = open(browser, (0..90).map(|it| file(&format!("n{it}"), results.clone())).collect());
    browser.click("#groups .group + .more");
    browser.click(".group:nth-child(60) summary");
    browser.click(".group:nth-child(61) .more");
    let place = browser.evaluate(PLACE);
    assert!(place[0].as_u64().unwrap() > 10_000 && place[60] == false && place[61] == 9, "{place}");

    browser.reload();
    assert_eq!(browser.evaluate(PLACE), place);

    browser.evaluate("document.querySelector('.chip.all').click()");
    browser.back();
    assert_eq!(browser.evaluate(PLACE), place);

    browser.leave_and_return();
    assert_eq!(browser.evaluate(PLACE), place);
}
