//! The manual's fleet page, followed word for word on hosts with no PowerShell and no Python.

use test_servers::{Fleet, TestHost};

use crate::runner::{Run, Runner};

const PASSWORD: &str = "it's-9-o-clock";

const FILES: [(&str, usize); 7] = [
    ("Datum", 0),
    ("Baselines/Linux", 1),
    ("Roles/Web", 2),
    ("Roles/Database", 3),
    ("Projects/Prod/web01", 4),
    ("Projects/Prod/web02", 4),
    ("Projects/Prod/db01", 5),
];

fn blocks(language: &str) -> Vec<String> {
    pipeline_test_support::manual::examples("ssh-fleet.md", language)
}

fn boot_of(host: &TestHost) -> String {
    host.run("cat /proc/sys/kernel/random/boot_id")
}

fn sign_ins(host: &TestHost) -> usize {
    host.run("journalctl --sync; journalctl --boot --unit ssh").matches("Accepted").count()
}

#[test]
fn the_page_takes_three_bare_hosts_to_a_web_and_database_estate() {
    let Some(fleet) = Fleet::start(&["web01", "web02", "db01"]) else { return };
    for host in &fleet.hosts {
        host.run("rm -r /usr/bin/python3* /usr/lib/python3*; ! command -v pwsh");
        host.write("/etc/sudoers.d/deploy", &blocks("text")[0]);
    }
    assert!(fleet.runner.run(&blocks("sh")[0]).starts_with("uid=0"));
    for (name, index) in FILES {
        fleet.runner.write(&format!("/root/estate/{name}.yml"), &blocks("yaml")[index]);
    }
    let mut runner = Runner::start(&fleet.runner);
    runner.run(&format!("Set-Location /root; $env:SHOP_PASSWORD = \"{PASSWORD}\""));
    let boots: Vec<_> = fleet.hosts.iter().map(boot_of).collect();
    let commands = blocks("powershell").remove(0);
    let [check, test, set, proof] = commands.lines().collect::<Vec<_>>()[..] else { panic!() };

    let [checked, tested, applied] = [check, test, set].map(|it| runner.run(it));
    let before_proof = sign_ins(&fleet.hosts[0]);
    let proven = runner.run(proof);

    assert_eq!(checked.log, "");
    let are_all =
        |run: &Run, outcomes: &[&str]| run.outcomes().iter().all(|it| outcomes.contains(it));
    assert!(
        tested.records.len() == 22 && are_all(&tested, &["Drifted", "Unchanged"]),
        "{tested:#?}"
    );
    assert!(
        applied.status == "Completed" && are_all(&applied, &["Changed", "Unchanged"]),
        "{applied:#?}"
    );
    proven.assert_completed(&["Unchanged"; 22]);
    assert_eq!(sign_ins(&fleet.hosts[0]), before_proof + 1);
    let has_restarted = fleet.hosts.iter().zip(boots).map(|(host, boot)| boot_of(host) != boot);
    assert_eq!(has_restarted.collect::<Vec<_>>(), [false, false, true]);

    assert_eq!(fleet.runner.run("curl --silent --fail http://web02/"), "Welcome to web02.");
    assert_eq!(fleet.hosts[2].run("cat /etc/motd"), "db01 runs debian 12.\n");
    let query = "xargs -d '\\n' sh -c 'env \"$@\" psql -tAc \"SELECT current_database()\"' - </etc/shop.env";
    assert_eq!(fleet.hosts[0].run(query), "shop\n");

    assert!(!format!("{tested:?}{applied:?}{proven:?}").contains(PASSWORD));
    let search = format!(
        "journalctl --sync; grep -rlF \"{PASSWORD}\" /etc /home /root /run /tmp /var/log /var/tmp"
    );
    let holders = fleet.hosts.iter().map(|host| host.try_run(&search).stdout);
    assert_eq!(holders.collect::<Vec<_>>(), ["/etc/shop.env\n", "/etc/shop.env\n", ""]);
}
