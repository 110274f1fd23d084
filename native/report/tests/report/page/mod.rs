//! `report.html`, in real browsers where they are installed.

mod finding;
mod fitting;
mod reading;

use std::time::{Duration, SystemTime};

use pipeline_ledger::{Conclusion, FileResult, RunSummary};
use pipeline_model::host::FakeHost;
use test_browser::{Browser, in_each_browser};

use crate::fixtures::*;

in_each_browser!(
    the_first_screen_shows_what_is_wrong_and_the_filters_find_the_rest,
    a_change_deep_in_a_long_value_is_in_view,
    it_is_legible_in_light_and_in_dark,
    a_clean_run_folds_its_nodes_and_an_empty_one_says_so,
    a_partial_run_and_a_node_kept_from_an_earlier_one_are_marked,
);

const HOSTILE: &str = "</script><!--<script><img src=x onerror='document.title=1'>&amp;\"{x}";

/// The lowest contrast, as WCAG defines it, between any visible text and what is behind it.
const LOWEST_CONTRAST: &str = "(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const luminance = colours => {
        for (const colour of colours) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
        const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(part => ((part / 255 + .055) / 1.055) ** 2.4);
        return .2126 * r + .7152 * g + .0722 * b + .05;
    };
    const behind = it => it ? [...behind(it.parentElement), getComputedStyle(it).backgroundColor] : [];
    const hasText = it => it.checkVisibility() && [...it.childNodes].some(child => child.data?.trim());
    return Math.min(...[...document.querySelectorAll('body *')].filter(hasText).map(it => {
        const pair = [luminance([getComputedStyle(it).color]), luminance(behind(it))];
        return Math.max(...pair) / Math.min(...pair);
    }));
})()";

fn page_of(summary: &RunSummary) -> Folder {
    let folder = Folder::new();
    folder.reporting("Reporters: [Html]").finish_page(&FakeHost::new(), summary).unwrap();
    folder
}

/// Shows the page of a finished run on a wide screen.
fn open(browser: &mut Browser, files: Vec<FileResult>) -> Folder {
    let folder = page_of(&finished(files));
    browser.open(&folder.join("report.html"), 1280);
    folder
}

fn twenty_nodes() -> Vec<FileResult> {
    let healthy = || vec![passed("Acme/File/Motd"), passed("Acme/Site/Shop")];
    let mut files: Vec<_> =
        (1..=20).map(|number| file(&format!("web{number:02}"), healthy())).collect();
    files[6] = mixed("web07");
    files[11].results[0] = failed("Acme/File/Motd", "The disk is read-only.");
    files[15].results[0] = changed("Acme/File/Motd");
    files[17] = aborted("web18", "A cycle.");
    files
}

fn hostile() -> RunSummary {
    let identity = format!("{HOSTILE}/x");
    let results = vec![
        failed(&format!("A/{identity}"), HOSTILE),
        drifted("A/B/c", HOSTILE, HOSTILE, "w".repeat(4000)),
    ];
    let files = vec![FileResult { engine: HOSTILE.into(), ..file(HOSTILE, results) }];
    RunSummary { conclusion: Conclusion::Aborted(HOSTILE.into()), ..finished(files) }
}

#[test]
fn the_verdict_needs_no_script_and_names_are_not_markup() {
    let page = page_of(&finished(twenty_nodes())).read("report.html");
    assert!(page.contains("<h1>3 of 20 nodes need attention</h1>"));
    assert!(page.contains(
        ">1 node aborted. 1 resource failed, 1 drifted, 1 changed, 1 skipped, 35 passed.<"
    ));

    let page = page_of(&hostile()).read("report.html");
    assert_eq!(["</script>", "<img", "<!--"].map(|markup| page.matches(markup).count()), [2, 0, 0]);
}

fn the_first_screen_shows_what_is_wrong_and_the_filters_find_the_rest(browser: &mut Browser) {
    let _page = open(browser, twenty_nodes());
    assert_eq!(browser.texts(".group h3"), ["web18", "web12", "web07", "web16"]);
    assert_eq!(browser.texts(".message"), ["A cycle.", "The disk is read-only."]);
    assert_eq!(
        browser.texts(".row.drifted :is(.name, tbody th, td)"),
        ["Acme/Site/Shop", "Port", "443", "80"]
    );
    assert_eq!(
        browser.evaluate(
            "document.querySelector('table').getBoundingClientRect().bottom < innerHeight"
        ),
        true
    );
    assert_eq!(
        browser.texts("#nodes h3"),
        ["Aborted1", "Failed1", "Drifted1", "Changed1", "Passed16"]
    );
    assert_eq!(browser.texts(".bar")[0], "Acme/File228 ms");

    browser.click(".chip.failed");
    assert_eq!(browser.texts(".group h3"), ["web12"]);
    browser.click("#reset");
    browser.search("shop PORT 443");
    assert_eq!(browser.texts(".group h3"), ["web07"]);
    browser.click("#reset");
    browser.search("web03");
    assert_eq!(browser.texts("#showing"), ["2 results on 1 node with “web03”"]);
    browser.click(".tile.drifted");
    assert_eq!(browser.texts(".badge"), ["Drifted", "Skipped", "Passed"]);
    browser.click("#reset");
    browser.click("[value=resource]");
    assert_eq!(
        browser.texts(".group:nth-child(2) :is(h3, .name)"),
        ["Acme/File/Motd", "web12", "web16"]
    );
}

fn a_change_deep_in_a_long_value_is_in_view(browser: &mut Browser) {
    let text = |line| format!("{}{line}{}", "a\n".repeat(100), "z\n".repeat(100));
    let _page = open(
        browser,
        vec![file("web", vec![drifted("A/B/c", "Content", text("x\n"), text("x\r\n"))])],
    );
    assert_eq!(browser.texts("td"), ["…a\na\nx\nz\nz…", "…a\na\nx␍\nz\nz…"]);
}

fn it_is_legible_in_light_and_in_dark(browser: &mut Browser) {
    let mut summary = RunSummary { files: twenty_nodes(), ..unfinished(&["late"]) };
    summary.files[15].results[0].reboot_required = true;
    let folder = page_of(&summary);
    browser.open(&folder.join("report.html"), 1280);
    for (scheme, background) in [("light", "rgb(245, 246, 248)"), ("dark", "rgb(15, 17, 22)")] {
        browser.prefer(scheme);
        assert_eq!(browser.evaluate("getComputedStyle(document.body).backgroundColor"), background);
        let contrast = browser.evaluate(LOWEST_CONTRAST).as_f64().unwrap();
        assert!(contrast >= 4.5, "{scheme}: {contrast}");
    }
}

fn a_partial_run_and_a_node_kept_from_an_earlier_one_are_marked(browser: &mut Browser) {
    let now = SystemTime::now();
    let node = |name, at| FileResult { started_at: Some(at), ..file(name, vec![passed("A/B/c")]) };
    let mut summary =
        finished(vec![node("kept", now - Duration::from_hours(24)), node("retried", now)]);
    summary.heading.started_at = Some(now);
    (summary.heading.is_partial, summary.heading.filter) = (true, Some("-Tag web".into()));
    let folder = page_of(&summary);
    browser.open(&folder.join("report.html"), 1280);
    assert!(browser.texts(".facts span")[0].ends_with(" · Partial run: -Tag web"));
    let tallies = browser.texts(".tally");
    assert!(
        tallies[0].starts_with("1 passed · from the run of ") && tallies[1] == "1 passed",
        "{tallies:?}"
    );
}

fn a_clean_run_folds_its_nodes_and_an_empty_one_says_so(browser: &mut Browser) {
    let _page = open(browser, ["a", "b"].map(|node| file(node, vec![passed("A/B/c"); 30])).into());
    assert_eq!(browser.texts("h1, .row"), ["Both nodes ran without a failure"]);
    browser.click("summary");
    assert_eq!(browser.texts(".row").len(), 30);

    let _page = open(browser, Vec::new());
    assert_eq!(browser.texts("h1, .notice"), ["No nodes ran", "There are no results."]);
}
