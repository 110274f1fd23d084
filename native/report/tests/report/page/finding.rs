//! Searching, filtering, grouping, and the view in the address.

use pipeline_ledger::{FileResult, ResourceResult};
use test_browser::{Browser, in_each_browser};

use super::{open, twenty_nodes};
use crate::fixtures::*;

in_each_browser!(
    a_phrase_matches_as_a_phrase_and_hidden_matches_are_offered,
    a_slow_resource_opens_exactly_its_row,
    the_view_survives_a_link_and_back,
    restarts_are_counted_filtered_and_found,
    nodes_with_the_same_fault_are_one_line,
    errors_that_differ_in_the_nodes_name_alone_are_one_line,
    a_search_finds_a_healthy_node_and_a_chip_shows_its_own,
    a_diff_shows_its_changed_lines_as_text,
);

/// `Item 3` has drifted on `app011` and `app111`, and all else has passed.
fn items() -> Vec<FileResult> {
    let node = |name: &str| {
        let mut results: Vec<_> =
            (1..=12).map(|it| passed(&format!("Acme/File/Item {it}"))).collect();
        if name.ends_with("11") {
            results[2] = drifted("Acme/File/Item 3", "Port", 443, 80);
        }
        file(name, results)
    };
    ["app011", "app111", "db"].map(node).into()
}

fn a_phrase_matches_as_a_phrase_and_hidden_matches_are_offered(browser: &mut Browser) {
    let _page = open(browser, items());
    browser.click(".tile.drifted");
    browser.click(".chip.drifted");
    browser.search("Item 11");
    assert_eq!(browser.texts(".row, .notice"), ["The filters hide all that matches."]);
    browser.click("#hidden-matches");
    assert_eq!(browser.texts(".row .name"), ["Acme/File/Item 11"; 3]);

    for (search, showing) in [
        ("db \"item  11\"", "1 result on 1 node with “db” and “item 11”"),
        ("db item 11", "1 result on 1 node with “db” and “item 11”"),
        ("\"11 item\"", "0 results on 0 nodes with “11 item”"),
    ] {
        browser.search(search);
        assert_eq!(browser.texts("#showing"), [showing]);
    }

    browser.click("#reset");
    browser.search("item 3");
    browser.click(".chip.drifted");
    let expected = ["2 results on 2 nodes with “item 3”", "Show 1 more that the filters hide"];
    assert_eq!(browser.texts("#showing, #hidden-matches"), expected);
}

fn a_slow_resource_opens_exactly_its_row(browser: &mut Browser) {
    let mut files = items();
    files[1].results[0].duration_ms = 5000;
    let _page = open(browser, files);
    browser.click("#slowest > :nth-child(2) .bar");
    assert_eq!(browser.texts(".group h3, .row .name"), ["app111", "Acme/File/Item 1"]);
    browser.click(".chip.subject");
    assert_eq!(browser.texts(".row .name"), ["Acme/File/Item 1"; 3]);
}

fn the_view_survives_a_link_and_back(browser: &mut Browser) {
    const VIEW: &str = "#showing, [aria-pressed=true], .group h3";
    let _page = open(browser, twenty_nodes());
    let first = browser.texts(VIEW);
    browser.click(".tile.drifted");
    let of_node = browser.texts(VIEW);
    browser.search("e/s");
    let searched = browser.texts(VIEW);
    assert_eq!(searched[2], "1 result on 1 node with “e/s”");
    let link = browser.evaluate("location.href");

    for earlier in [of_node, first] {
        browser.back();
        assert_eq!(browser.texts(VIEW), earlier);
    }

    browser.visit(link.as_str().unwrap());
    assert_eq!(browser.texts(VIEW), searched);
    assert_eq!(browser.evaluate("document.querySelector('#search').value"), "e/s");

    let page = link.as_str().unwrap().split('#').next().unwrap();
    browser.visit(&format!("{page}#show=%zz&by=7&node=%3Cb%3Egone"));
    assert_eq!(browser.texts(".chip.subject, .notice"), ["<b>gone", "Nothing matches."]);
}

fn restarts_are_counted_filtered_and_found(browser: &mut Browser) {
    let mut files = twenty_nodes();
    files[1].results[0].reboot_required = true;
    files[1].results[1].reboot_required = true;
    files[15].results[0].reboot_required = true;
    files[2].results[0] =
        ResourceResult { reboot_required: true, restarted: true, ..changed("A/B/c") };
    let _page = open(browser, files);
    assert!(browser.texts(".findings")[0].ends_with(" 2 nodes need a restart."));
    browser.click(".chip.restart");
    assert_eq!(
        browser.texts(".chip.restart, .group h3"),
        ["Needs a restart2 nodes", "web16", "web02"]
    );
    assert_eq!(browser.texts("thead th, td"), ["Property", "Desired", "Was", "443", "80"]);
    browser.click("#reset");
    browser.search("restart");
    assert_eq!(browser.texts("#hidden-matches, .group h3"), ["web16", "web02"]);
}

fn nodes_with_the_same_fault_are_one_line(browser: &mut Browser) {
    let node = |number| {
        let name = format!("app{number:03}");
        let site = drifted("Acme/Site/Shop", "Port", 443, if number == 7 { 8080 } else { 80 });
        file(&name, vec![ResourceResult { computer_name: Some(name.as_str().into()), ..site }])
    };
    let _page = open(browser, (0..400).map(node).collect());
    browser.click("[value=resource]");
    assert_eq!(
        browser.texts(".row .name > :first-child, .row:has(.names) .name, td"),
        ["399 nodes", "443", "80", "app007", "443", "8080"]
    );
    browser.click(".names .link:nth-child(2)");
    assert_eq!(browser.texts(".group h3"), ["app001"]);
}

fn errors_that_differ_in_the_nodes_name_alone_are_one_line(browser: &mut Browser) {
    let node = |(name, reason)| {
        file(name, vec![failed("A/B/c", &format!("Could not reach {name}.example: {reason}."))])
    };
    let faults = [("web1", "no route"), ("web11", "no route"), ("db", "refused")];
    let _page = open(browser, faults.map(node).into());
    browser.click("[value=resource]");
    assert_eq!(
        browser.texts(".row .name, .message"),
        [
            "2 nodes",
            "Could not reach ‹node›.example: no route.",
            "db",
            "Could not reach db.example: refused."
        ]
    );
}

fn a_search_finds_a_healthy_node_and_a_chip_shows_its_own(browser: &mut Browser) {
    let _page = open(browser, twenty_nodes());
    let first = browser.texts(".group h3");
    browser.search("web03");
    assert_eq!(browser.texts(".group h3, .badge"), ["web03", "Passed", "Passed"]);
    browser.evaluate("Object.assign(search, { value: '' }).oninput()");
    assert_eq!(browser.texts(".group h3"), first);

    browser.click(".chip.skipped");
    assert_eq!(browser.texts(".group h3, .badge"), ["web07", "Skipped"]);
    browser.evaluate("document.querySelector('.chip.failed').dispatchEvent(new MouseEvent('click', { shiftKey: true }))");
    assert_eq!(browser.texts(".badge"), ["Failed", "Skipped"]);
}

fn a_diff_shows_its_changed_lines_as_text(browser: &mut Browser) {
    let mut site = drifted("Acme/File/Site", "Content", "cut short", "cut short");
    site.differences[0].diff = Some("@@ -289,2 +289,2 @@\n same\n-<b>old</b>\n+new".into());
    let _page = open(browser, vec![file("web", vec![site])]);
    assert_eq!(browser.texts(".diff mark"), ["-<b>old</b>", "+new"]);
}
