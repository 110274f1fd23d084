//! The manual's page on a live fleet: three hosts behind a real haproxy.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pipeline_test_support::{Sandbox, manual};
use serde_json::{Value, json};
use test_servers::{Haproxy, Repository, SshServer, WebServer};

use crate::estate::{records, start, until};

const DEFINITION: &str = r"
ResolutionPrecedence: ['Projects\Live\$($Node.Project)', 'Layers\Release', 'Layers\Web']
PipelineRunnerSettings: { ConfigurationVersion: 0.1, PipelineRunnerVersion: 1.0, Engine: Direct }
lookup_options: { variables: deep }";

const APPLY: &str = "Invoke-DscRunner -ConfigurationSourcePath estate -Mode Set -Canary web01 -Batch 1 -FailOnError";

fn resources_of_the_page() -> String {
    manual::examples("live-changes.md", "yaml").remove(0)
}

fn node_file(web: &WebServer, ssh: &SshServer, release: Option<&str>) -> String {
    let mut variables = json!({ "Root": web.root, "Port": web.port() });
    if let Some(release) = release {
        variables["Release"] = release.into();
    }
    json!({ "defaultTarget": ssh.target(), "variables": variables }).to_string()
}

/// The release that answered, or else the whole response.
fn request(front: &Path) -> Result<String, String> {
    let (mut stream, mut response) = (UnixStream::connect(front).unwrap(), String::new());
    stream.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    match response.split_once("\r\n\r\n") {
        Some((head, release)) if head.contains(" 200 OK") => Ok(release.to_owned()),
        _ => Err(response),
    }
}

/// The status, and each node's outcome and commit.
fn report(sandbox: &Sandbox, folder: &str) -> Value {
    let report: Value =
        serde_json::from_str(&sandbox.read(&format!("{folder}/report.json"))).unwrap();
    let nodes = report["Configurations"].as_array().unwrap().iter();
    json!([
        report["Status"],
        nodes.map(|it| json!([it["Outcome"], it["Commit"]])).collect::<Value>()
    ])
}

#[test]
fn no_request_fails_through_a_canary_a_failed_batch_a_fix_and_a_retry_beside_a_second_apply() {
    let mut sandbox = Sandbox::new();
    sandbox.copy("tests/suites/remote/pool", "Modules");
    let webs = ["web01", "web02", "web03"].map(|name| WebServer::start(&sandbox, name, "v1"));
    let Some(hosts) = webs.iter().map(|_| SshServer::start(&sandbox)).collect::<Option<Vec<_>>>()
    else {
        return;
    };
    let Some(haproxy) = Haproxy::start(&sandbox, &webs) else { return };
    for host in &hosts {
        host.set_env("PSModulePath", sandbox.path("Modules"));
    }
    sandbox.set_env("HAPROXY_SOCKET", &haproxy.admin);
    until(|| UnixStream::connect(&haproxy.front).is_ok());
    let (answers, is_over) =
        (Arc::new(Mutex::new(BTreeSet::new())), Arc::new(AtomicBool::new(false)));
    let client = std::thread::spawn({
        let (answers, is_over, front) = (answers.clone(), is_over.clone(), haproxy.front.clone());
        move || {
            while !is_over.load(Ordering::SeqCst) {
                answers.lock().unwrap().insert(request(&front));
                std::thread::sleep(Duration::from_millis(20));
            }
        }
    });
    until(|| !answers.lock().unwrap().is_empty());

    let git = Repository::create(sandbox.path("estate"));
    let faulty = git.commit(&[
        ("Datum.yml", DEFINITION),
        ("Layers/Web.yml", &resources_of_the_page()),
        ("Layers/Release.yml", "variables: { Release: v2 }"),
        ("Projects/Live/web01.yml", &node_file(&webs[0], &hosts[0], None)),
        ("Projects/Live/web02.yml", &node_file(&webs[1], &hosts[1], Some("broken"))),
        ("Projects/Live/web03.yml", &node_file(&webs[2], &hosts[2], None)),
    ]);
    let outcome = sandbox.run(&format!("{APPLY} -ReportPath reports"));

    let expected = json!(["Failed", [["Changed", faulty], ["Error", faulty]]]);
    assert_eq!(report(&sandbox, "reports"), expected, "{outcome:?}");
    assert_eq!(hosts.iter().map(|it| records(&it.state()).len()).collect::<Vec<_>>(), [0, 1, 0]);

    let fixed = git.commit(&[
        ("Layers/Release.yml", "variables: { Release: v3 }"),
        ("Projects/Live/web02.yml", &node_file(&webs[1], &hosts[1], None)),
    ]);
    let hold = sandbox.write("web01/hold", "");
    let mut retry =
        start(&sandbox, "retry", &format!("{APPLY} -ReportPath reports -RetryFrom reports"));
    until(|| !sandbox.path("web01/running").exists());
    let mut second = start(&sandbox, "second", &format!("{APPLY} -ReportPath second"));
    until(|| sandbox.read("second.log").contains(&format!("with commit {fixed}, started at")));
    fs::remove_file(hold).unwrap();

    assert!(retry.wait().unwrap().success(), "{}", sandbox.read("retry.log"));
    assert!(second.wait().unwrap().success(), "{}", sandbox.read("second.log"));
    assert_eq!(report(&sandbox, "reports")[1][0], json!(["Changed", fixed]));
    assert_eq!(report(&sandbox, "second")[1][0], json!(["Unchanged", fixed]));
    is_over.store(true, Ordering::SeqCst);
    client.join().unwrap();
    assert_eq!(*answers.lock().unwrap(), ["v1", "v2", "v3"].map(|it| Ok(it.to_owned())).into());

    // Each server is back in the pool, and takes its turn.
    for web in &webs {
        assert_eq!(fs::read_to_string(web.root.join("running")).unwrap(), "v3");
        fs::write(web.root.join("running"), &web.name).unwrap();
    }
    let serving: BTreeSet<_> = (0..9).map(|_| request(&haproxy.front).unwrap()).collect();
    assert_eq!(serving, webs.iter().map(|web| web.name.clone()).collect());
}
