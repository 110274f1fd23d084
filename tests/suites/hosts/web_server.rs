//! The manual's web server, followed word for word on a bare host.

use test_servers::TestHost;

use crate::runner::{Run, Runner};
use crate::state::State;

const TEMPLATE: &str = "/opt/estate/files/nginx.conf.j2";

const DATUM: &str = r"
ResolutionPrecedence:
  - Projects\$($Node.ProjectPresence)\$($Node.Project)
PipelineRunnerSettings: { ConfigurationVersion: '0.5', PipelineRunnerVersion: '1.0' }
";

/// The page's first code block in that language.
fn block(language: &str) -> String {
    pipeline_test_support::manual::examples("resources.md", language).remove(0)
}

fn write_estate(host: &TestHost) {
    host.write("/opt/estate/Datum.yml", DATUM);
    host.write("/opt/estate/Projects/Prod/web01.yml", block("yaml"));
    host.write(TEMPLATE, block("jinja"));
    host.write("/opt/estate/files/shop/index.html", "Welcome");
    host.write("/opt/estate/files/shop/css/shop.css", "body {}");
    host.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=localhost \
         -keyout /run/shop.key -out /opt/estate/files/shop.crt",
    );
}

/// curl trusts only the estate's certificate, so an answer also shows that nginx has its key.
fn fetch(host: &TestHost, path: &str) -> String {
    host.run(&format!("curl --fail --cacert /opt/estate/files/shop.crt https://localhost/{path}"))
}

/// How often nginx was reloaded. The first run does it once.
fn reloads(host: &TestHost) -> usize {
    host.run("journalctl --sync; journalctl --unit nginx").matches("Reloading").count()
}

fn names_with<'a>(run: &'a Run, outcome: &str) -> Vec<&'a str> {
    let records = run.records.iter().filter(|record| record.outcome == outcome);
    records.map(|record| record.instance_name.as_str()).collect()
}

#[test]
fn the_page_brings_up_nginx_and_keeps_a_broken_template_out() {
    let Some(host) = crate::start_host() else { return };
    write_estate(&host);
    let mut runner = Runner::start(&host);
    runner.run("Set-Location /opt/estate; $env:SHOP_TLS_KEY = Get-Content -Raw /run/shop.key");
    let apply = block("powershell");
    let key = host.run("cat /run/shop.key");

    let bare = State::of(&host);
    let preview = runner.run(&apply.replace("-Mode Set", "-Mode Test"));
    assert_eq!(preview.outcomes(), ["Drifted"; 8], "{preview:#?}");
    assert_eq!(State::of(&host).touched_since(&bare), [].into());

    let first = runner.run(&apply);
    first.assert_completed(&[&["Changed"; 7][..], &["Unchanged"]].concat());
    assert_eq!([fetch(&host, ""), fetch(&host, "css/shop.css")], ["Welcome", "body {}"]);
    assert_eq!(
        host.run("stat --format '%U %a' /etc/nginx/shop.key /srv/shop/index.html"),
        "root 600\nshop 644\n"
    );
    assert!(!format!("{preview:?}{first:?}").contains(key.lines().nth(1).unwrap()));
    let serving = State::of(&host);

    runner.run(&apply).assert_completed(&["Unchanged"; 8]);
    assert_eq!(State::of(&host).touched_since(&serving), [].into());

    host.write(TEMPLATE, block("jinja").replace("root ", "rooot "));
    let broken = runner.run(&apply);
    broken.assert_failed(&["unknown directive \"rooot\""]);
    assert_eq!(names_with(&broken, "Error"), ["Site"]);
    // The folder is touched, since the draft that nginx refused lay in it.
    let touched = State::of(&host).touched_since(&serving);
    assert_eq!(touched.keys().collect::<Vec<_>>(), ["/etc/nginx"]);
    assert_eq!((reloads(&host), &*fetch(&host, "")), (1, "Welcome"));

    drop(runner);
    host.restart();
    assert_eq!(fetch(&host, ""), "Welcome");
}
