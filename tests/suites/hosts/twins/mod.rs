//! Each resource does to a host what the real Ansible does to its twin.
//!
//! The two meet in `answers/`, which records what Ansible changed. So ours is held to Ansible also
//! where that is absent. `UPDATE_ANSWERS=1` records them anew, after a change to `cases/`.

mod ansible;
mod ours;
mod table;

use ansible::Ansible;
use table::Table;

macro_rules! twins {
    ($($resource:ident),*) => {$(
        mod $resource {
            #[test]
            fn ours_gives_the_recorded_states() {
                super::check_ours(stringify!($resource));
            }

            #[test]
            fn the_recorded_states_are_ansibles() {
                super::check_answers(stringify!($resource));
            }
        }
    )*};
}

twins!(authorized_key, command, directory, file, group, http, line, link, package, service, user);

fn check_ours(resource: &str) {
    let table = Table::read(resource);
    let Some(host) = table.start_host() else { return };
    let faults = ours::faults(&host, &table);
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn check_answers(resource: &str) {
    let table = Table::read(resource);
    let Some(ansible) = Ansible::find(&table) else { return };
    let Some(host) = table.start_host() else { return };
    let real = ansible.apply(&host, &table);
    if std::env::var_os("UPDATE_ANSWERS").is_some() {
        table.record(&real);
    }
    let recorded = table.answers();
    for (trial, changes) in &real {
        assert_eq!(&recorded[trial], changes, "{trial}");
    }
}
