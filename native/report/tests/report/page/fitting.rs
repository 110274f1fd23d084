//! The page on paper, on a phone, under the keyboard, and for a large estate.

use std::time::Duration;

use pipeline_ledger::FileResult;
use test_browser::{Browser, Key, in_each_browser};

use super::{HOSTILE, hostile, open, page_of};
use crate::fixtures::*;

in_each_browser!(
    a_printout_has_everything_and_says_how_it_was_filtered,
    a_clean_run_is_printed_as_the_names_of_its_nodes,
    hostile_names_stay_text_and_fit_a_phone,
    on_a_phone_two_long_values_show_where_they_differ_and_unfold,
    the_nodes_are_the_first_stop_of_the_keyboard,
    names_stay_whole_and_every_tile_takes_the_keyboard,
    two_thousand_nodes_stay_a_small_document,
);

const FITS: &str = "document.documentElement.scrollWidth <= innerWidth";

fn a_printout_has_everything_and_says_how_it_was_filtered(browser: &mut Browser) {
    let mut files: Vec<_> = (0..55).map(|number| mixed(&format!("web{number}"))).collect();
    files.push(file("db", vec![passed("A/B/c"); 51]));
    let _page = open(browser, files);
    assert_eq!(browser.printed("#paper details[open] .row.drifted").len(), 55);
    assert_eq!(browser.printed("#filtered"), ["Only: Drifted"]);

    browser.click(".chip.all");
    assert_eq!(browser.printed("#paper details[open] .row").len(), 55 * 3 + 51);
    assert_eq!(browser.evaluate("document.querySelector('#paper').childElementCount"), 0);
}

fn a_clean_run_is_printed_as_the_names_of_its_nodes(browser: &mut Browser) {
    let _page = open(browser, ["a", "b"].map(|node| file(node, vec![passed("A/B/c"); 12])).into());
    assert_eq!(
        browser.printed("#paper :is(.row, .quiet)"),
        ["Nothing to look at in 2 nodes: a, b"]
    );
    browser.click(".chip.passed");
    assert_eq!(browser.printed("#paper .row").len(), 24);
}

fn on_a_phone_two_long_values_show_where_they_differ_and_unfold(browser: &mut Browser) {
    let value = |port| format!("{0}port={port};{0}", "Server=db01.example.test;".repeat(20));
    let site = drifted("A/B/c", "Connection", value(1433), value(1434));
    let folder = page_of(&finished(vec![file("web", vec![site])]));
    browser.open(&folder.join("report.html"), 360);
    let is_plain_to_see = "mark => mark.closest('td').offsetWidth > 250 && mark.parentElement.scrollHeight <= mark.parentElement.clientHeight";
    assert_eq!(browser.texts("mark"), ["1433", "1434"]);
    assert_eq!(
        browser
            .evaluate(&format!("[...document.querySelectorAll('mark')].every({is_plain_to_see})")),
        true
    );

    browser.click("td .link");
    assert_eq!(browser.texts("td")[0], format!("'{}'", value(1433)));
    assert_eq!(browser.evaluate(FITS), true);
}

fn the_nodes_are_the_first_stop_of_the_keyboard(browser: &mut Browser) {
    let _page = open(browser, (0..40).map(|number| mixed(&format!("web{number}"))).collect());
    for key in [Key::Tab, Key::Enter, Key::Tab, Key::Enter] {
        browser.press(key);
    }
    assert_eq!(browser.texts(".group h3"), ["web1"]);
}

fn hostile_names_stay_text_and_fit_a_phone(browser: &mut Browser) {
    let folder = page_of(&hostile());
    browser.open(&folder.join("report.html"), 390);
    assert_eq!(browser.texts(".reason, .group h3, .message, tbody th, .tile"), [HOSTILE; 5]);
    assert_eq!(browser.evaluate("document.title"), "Aborted: The node needs attention");
    browser.click(".tile");
    assert_eq!(browser.texts(".chip.subject"), [HOSTILE]);
    assert_eq!(browser.evaluate(FITS), true);
}

fn names_stay_whole_and_every_tile_takes_the_keyboard(browser: &mut Browser) {
    let long = |number| format!("{}{number:02}", "westeurope.production.".repeat(3));
    let mut files: Vec<_> =
        (0..60).map(|number| file(&long(number), vec![passed("A/B/c")])).collect();
    let results = vec![
        failed("A/B/a", "No."),
        drifted("A/B/b", "P", 1, 2),
        changed("A/B/c"),
        unreachable("A/B/d"),
    ];
    files.push(file("app017", results));
    let folder = page_of(&finished(files));
    browser.open(&folder.join("report.html"), 320);

    for short_name in [".group h3", ".tile"] {
        let is_one_line = format!("document.querySelector('{short_name}').offsetHeight < 30");
        assert_eq!(browser.evaluate(&is_one_line), true, "{short_name}");
    }
    let names = "[...document.querySelectorAll('.tile, .bar .name')]";
    assert_eq!(
        browser.evaluate(&format!("{names}.every(it => it.scrollWidth <= it.clientWidth)")),
        true
    );
    assert_eq!(browser.evaluate(FITS), true);

    browser.evaluate("document.querySelector('.tiles .more').previousElementSibling.focus()");
    for key in [Key::Tab, Key::Enter, Key::Tab, Key::Enter] {
        browser.press(key);
    }
    assert_eq!(browser.texts(".group h3"), [long(49)]);
}

fn two_thousand_nodes_stay_a_small_document(browser: &mut Browser) {
    let mut results: Vec<_> =
        (1..100).map(|number| passed(&format!("Acme/File/f{number}"))).collect();
    results.push(drifted("Acme/Site/Shop", "Port", 443, 80));
    let duration = Duration::from_micros(1400);
    let node =
        |number| FileResult { duration, ..file(&format!("node{number:04}"), results.clone()) };
    let _page = open(browser, (0..2000).map(node).collect());
    assert_eq!(browser.texts("#total-time"), ["2.8 s"]);
    assert_eq!(browser.texts(".group").len(), 25);

    browser.click("#groups .group + .more");
    assert_eq!(browser.texts(".group").len(), 75);
    browser.click(".chip.all");
    assert_eq!(browser.texts("#showing"), ["200,000 results on 2,000 nodes"]);
    assert!(browser.evaluate("document.querySelectorAll('*').length").as_u64().unwrap() < 5000);
    browser.search("node0987 shop");
    assert_eq!(browser.texts(".group h3, td"), ["node0987", "443", "80"]);
}
