//! `Builtin/Package` with the real dnf and a local repository.

use crate::runner::Runner;

/// The steps follow each other: properties, the outcome or words of the error, and what is then installed.
const STEPS: &[(&str, Result<&str, &str>, &str)] = &[
    ("Name: demo-tool, Version: '1.0'", Ok("Changed"), "tool-1.0"),
    ("Name: demo-tool.noarch, Version: 1.0-1", Ok("Unchanged"), "tool-1.0"),
    ("Name: [demo-app, demo-unknown]", Err("demo-unknown"), "tool-1.0"),
    ("Name: [demo-tool, demo-app]", Ok("Changed"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: demo-lib, Version: '1:1.0-1'", Ok("Unchanged"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: demo-tool, Version: 2.0-1", Ok("Changed"), "app-1.0 lib-1.0 tool-2.0"),
    ("Name: demo-tool, Version: 1.*", Ok("Changed"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: demo-tool, Version: '3.0'", Err("demo-tool-3.0"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: demo-rival", Err("conflicts with demo-tool"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: demo-lib, Ensure: Absent", Err("demo-app"), "app-1.0 lib-1.0 tool-1.0"),
    ("Name: [demo-app, demo-unknown], Ensure: Absent", Ok("Changed"), "lib-1.0 tool-1.0"),
    ("Name: [demo-lib, demo-tool], Ensure: Absent", Ok("Changed"), ""),
    ("Name: demo-virtual", Err("no package 'demo-virtual'"), ""),
    ("Name: demo-old", Err("no package 'demo-old'"), ""),
    ("Name: demo-old, Version: '1.0'", Ok("Changed"), "old-1.0"),
    ("Name: demo-heir", Err("also remove demo-old"), "old-1.0"),
    ("Name: demo-tool.noarch", Ok("Changed"), "old-1.0 tool-2.0"),
];

#[test]
fn packages_are_installed_changed_and_removed() {
    let Some(host) = crate::start_host() else { return };
    host.run("sh -e /opt/tests/make-rpms.sh");
    let mut runner = Runner::start(&host);
    let installed = || {
        let listing = host.run("rpm --query --all --queryformat '%{NAME}-%{VERSION}\\n' | sort");
        listing.replace("demo-", "").lines().collect::<Vec<_>>().join(" ")
    };

    for &(properties, ending, packages) in STEPS {
        let resources =
            format!("[{{ name: P, type: Builtin/Package, properties: {{ {properties} }} }}]");
        let before = installed();
        let verdict = if ending == Ok("Unchanged") { "Unchanged" } else { "Drifted" };
        assert_eq!(runner.invoke("Test", &resources).outcomes(), [verdict], "{properties}");
        assert_eq!(installed(), before, "{properties}");

        match ending {
            Ok(outcome) => {
                runner.set(&resources).assert_completed(&[outcome]);
                runner.set(&resources).assert_completed(&["Unchanged"]);
            }
            Err(words) => runner.set(&resources).assert_failed(&[words]),
        }
        assert_eq!(installed(), packages, "{properties}");
    }
}
