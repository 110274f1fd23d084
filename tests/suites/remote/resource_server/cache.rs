//! The copies that a target keeps.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::file;
use crate::estate::{apply, deed, sandbox, server};

fn age(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_hours(24 * days);
    File::open(path).unwrap().set_modified(then).unwrap();
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn it_is_sent_once_and_again_when_it_is_damaged() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let cache = server.home().join(".dsc-pipelinerunner");
    let copy_after = |content| {
        let resources = [file(&sandbox, "a", &server.target(), content)];
        apply(&sandbox, &resources, "").assert_outcomes(&["Changed"]);
        let [copy] = &entries(&cache)[..] else { panic!("{:?}", entries(&cache)) };
        (copy.clone(), copy.metadata().unwrap().ino(), copy.metadata().unwrap().len())
    };
    let first = copy_after("1");
    assert_eq!(copy_after("2"), first);

    for (length, content) in [(first.2 - 1, "3"), (0, "4")] {
        File::options().write(true).open(&first.0).unwrap().set_len(length).unwrap();
        assert_eq!(copy_after(content).2, first.2);
    }
    // The script's own umask is not that of the resources.
    assert_eq!(sandbox.path("a").metadata().unwrap().mode() & 0o044, 0o044);
}

#[test]
fn what_has_not_been_used_for_two_weeks_is_removed_by_either_kind_of_resource() {
    let sandbox = sandbox();
    let Some(server) = server(&sandbox) else { return };
    let (cache, target) = (server.home().join(".dsc-pipelinerunner"), server.target());
    let both = [file(&sandbox, "a", &target, ""), deed(&sandbox, "b", &target, "")];
    apply(&sandbox, &both, "ShipModules = $true").assert_outcomes(&["Changed"; 2]);
    fs::create_dir(cache.join("server-1a2b3c4d")).unwrap();
    fs::write(cache.join("server-0.2.0-1-1"), "").unwrap();
    let kept = entries(&cache);

    for resource in &both {
        let (module, program) = (cache.join("0".repeat(32)), cache.join("server-0.1.0-1-1"));
        fs::create_dir_all(module.join("Acme")).unwrap();
        fs::write(&program, "").unwrap();
        for path in &kept {
            age(path, 13);
        }
        for path in [module, program, cache.join("server-1a2b3c4d")] {
            age(&path, 15);
        }

        apply(&sandbox, std::slice::from_ref(resource), "ShipModules = $true");

        assert_eq!(entries(&cache), kept);
        let is_fresh = |path: &PathBuf| {
            path.metadata().unwrap().modified().unwrap().elapsed().unwrap()
                < Duration::from_hours(1)
        };
        assert!(kept.iter().any(is_fresh), "what is in use was not noted");
    }
}
