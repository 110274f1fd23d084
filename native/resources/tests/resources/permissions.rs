//! Who may read and write what the resources leave.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, lchown};

use pipeline_test_support::skip;
use serde_json::json;

use crate::scratch::Scratch;

const ACCESS_LIST: &str = "system.posix_acl_access";

fn access(scratch: &Scratch, path: &str) -> String {
    let found = scratch.path(path).metadata().unwrap();
    format!("{:04o} {}:{}", found.mode() & 0o7777, found.uid(), found.gid())
}

fn set_mode(scratch: &Scratch, path: &str, mode: u32) {
    fs::set_permissions(scratch.path(path), Permissions::from_mode(mode)).unwrap();
}

fn as_root() -> Option<Scratch> {
    let is_root = rustix::process::geteuid().is_root();
    if !is_root {
        skip("it needs root");
    }
    is_root.then(Scratch::new)
}

/// Its owner may read and write, and the account 7 and the mask may read.
fn access_list() -> Vec<u8> {
    let entries = [
        (0x01_u16, 6_u16, u32::MAX),
        (0x02, 4, 7),
        (0x04, 0, u32::MAX),
        (0x10, 4, u32::MAX),
        (0x20, 0, u32::MAX),
    ];
    let entries = entries.map(|(tag, rights, id)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    [2_u32.to_le_bytes().to_vec(), entries.concat()].concat()
}

#[test]
fn a_new_content_keeps_the_owner_the_mode_and_the_attributes() {
    let Some(scratch) = as_root() else { return };
    scratch.write("conf", "old\n");
    chown(scratch.path("conf"), Some(5), Some(6)).unwrap();
    if xattr::set(scratch.path("conf"), "user.origin", b"us").is_err() {
        return skip("the temporary folder has no extended attributes");
    }
    xattr::set(scratch.path("conf"), ACCESS_LIST, &access_list()).unwrap();
    set_mode(&scratch, "conf", 0o4640);

    scratch.converge("File", &json!({ "Path": "conf", "Content": "new\n" }));
    scratch.converge("Line", &json!({ "Path": "conf", "Line": "more" }));

    assert_eq!(access(&scratch, "conf"), "4640 5:6");
    assert_eq!(xattr::get(scratch.path("conf"), "user.origin").unwrap().unwrap(), b"us");
    assert_eq!(xattr::get(scratch.path("conf"), ACCESS_LIST).unwrap().unwrap(), access_list());
}

#[test]
fn a_file_does_not_gain_the_access_list_that_its_folder_hands_down() {
    let scratch = Scratch::new();
    scratch.write("conf", "old");
    if xattr::set(&scratch.root, "system.posix_acl_default", &access_list()).is_err() {
        return skip("the temporary folder has no extended attributes");
    }

    scratch.converge("File", &json!({ "Path": "conf", "Content": "new" }));

    assert_eq!(xattr::get(scratch.path("conf"), ACCESS_LIST).unwrap(), None);
}

#[test]
fn attributes_change_in_place_and_a_program_does_not_come_to_run_as_its_new_owner() {
    let Some(scratch) = as_root() else { return };
    scratch.write("tool", "theirs");
    chown(scratch.path("tool"), Some(5), Some(6)).unwrap();
    set_mode(&scratch, "tool", 0o4755);
    let (inode, file) = (
        scratch.path("tool").metadata().unwrap().ino(),
        json!({ "Path": "tool", "Owner": "root" }),
    );
    scratch.refuses(
        "File",
        &json!({ "Path": "tool", "Content": "", "Owner": "no-such-user" }),
        "There is no user",
    );

    scratch.converge("File", &file);

    assert_eq!(
        (access(&scratch, "tool"), scratch.path("tool").metadata().unwrap().ino()),
        ("0755 0:6".into(), inode)
    );
    assert_eq!(scratch.get("File", &file)["Owner"], "root");
}

#[test]
fn a_folders_attributes_reach_what_it_makes_and_nothing_else() {
    let Some(scratch) = as_root() else { return };
    scratch.write("site/css/site.css", "");
    scratch.write("srv/theirs", "");
    let before = [access(&scratch, "srv"), access(&scratch, "srv/theirs")];

    scratch.converge("Directory", &json!({ "Path": "srv/a/b", "Source": "site", "Mode": "2750", "FileMode": "0640", "Owner": "5", "Group": "6" }));

    let after =
        ["srv/a", "srv/a/b", "srv/a/b/css", "srv/a/b/css/site.css"].map(|it| access(&scratch, it));
    assert_eq!(after, ["2750 5:6", "2750 5:6", "2750 5:6", "0640 5:6"]);
    assert_eq!([access(&scratch, "srv"), access(&scratch, "srv/theirs")], before);
}

#[test]
fn a_new_file_of_a_secret_is_private_and_a_private_file_is_never_shown() {
    let mut scratch = Scratch::new();
    scratch.holds_secret = true;
    scratch.converge("File", &json!({ "Path": "key", "Content": "pw=hunter2\n" }));
    assert!(access(&scratch, "key").starts_with("0600 "));

    scratch.holds_secret = false;
    scratch.write("other", "pw=hunter3\n");
    for (name, properties) in [
        ("File", json!({ "Path": "key", "Content": "none" })),
        ("File", json!({ "Path": "key", "Source": "other", "Mode": "0644" })),
        ("Line", json!({ "Path": "key", "Line": "pw=", "Match": "^pw" })),
    ] {
        let shown =
            format!("{:?} {}", scratch.test(name, &properties), scratch.get(name, &properties));
        assert!(shown.contains("not shown") && !shown.contains("hunter"), "{shown}");
    }
}

#[test]
fn a_secret_goes_into_an_open_file_only_where_a_mode_says_so() {
    for (name, property) in [("File", "Content"), ("Line", "Line")] {
        let mut scratch = Scratch::new();
        scratch.holds_secret = true;
        scratch.write("etc/conf", "open\n");
        set_mode(&scratch, "etc", 0o755);
        set_mode(&scratch, "etc/conf", 0o644);
        let with = |text, mode| json!({ "Path": "etc/conf", property: text, "Mode": mode });

        scratch.refuses(name, &with("pw=1", None), "Every account may read");
        scratch.converge(name, &with("pw=1", Some("0644")));
        let exposure = r#"Mode: desired "Must be given for a secret", actual "0644"."#;
        assert_eq!(scratch.test(name, &with("pw=1", None)), [exposure]);
        scratch.refuses(name, &with("pw=1", None), r#"or "0644" to leave it open"#);
        scratch.converge(name, &with("pw=1", Some("0640")));
        scratch.converge(name, &with("pw=2", None));

        assert!(access(&scratch, "etc/conf").starts_with("0640 "), "{name}");
    }
}

#[test]
fn a_secret_line_can_be_taken_out_of_an_open_file() {
    let mut scratch = Scratch::new();
    scratch.holds_secret = true;
    scratch.write("etc/conf", "open\npw=1\n");
    set_mode(&scratch, "etc", 0o755);
    set_mode(&scratch, "etc/conf", 0o644);
    scratch.converge("Line", &json!({ "Path": "etc/conf", "Line": "pw=1", "Ensure": "Absent" }));
}

#[test]
fn a_file_in_a_closed_folder_is_private_too() {
    let scratch = Scratch::new();
    scratch.write("home/.env", "pw=hunter2");
    set_mode(&scratch, "home", 0o700);
    let differences = scratch.test("File", &json!({ "Path": "home/.env", "Content": "" }));
    assert!(differences[0].contains("not shown"), "{differences:?}");
}

#[test]
fn root_is_not_led_astray_by_another_accounts_links() {
    let Some(scratch) = as_root() else { return };
    scratch.write("etc/shadow", "root\n");
    scratch.write("home/.keep", "");
    chown(scratch.path("home"), Some(5), None).unwrap();
    for (link, target) in [("home/folder", "../etc"), ("home/file", "../etc/shadow")] {
        scratch.link(link, target);
        lchown(scratch.path(link), Some(5), None).unwrap();
    }
    scratch.link("via", "home/folder");
    fs::hard_link(scratch.path("etc/shadow"), scratch.path("home/hard")).unwrap();

    for (name, properties) in [
        ("File", json!({ "Path": "home/folder/shadow", "Content": "" })),
        ("File", json!({ "Path": "via/shadow", "Ensure": "Absent" })),
        ("Directory", json!({ "Path": "home/folder", "Owner": "5" })),
        ("Link", json!({ "Path": "home/folder/new", "Target": "shadow" })),
        ("Command", json!({ "Run": "rm shadow", "Directory": "home/folder" })),
        ("Line", json!({ "Path": "home/file", "Line": "mine" })),
    ] {
        scratch.refuses(name, &properties, "which root does not follow");
    }
    scratch.refuses("File", &json!({ "Path": "home/hard", "Owner": "5" }), "hard link");
    assert!(
        access(&scratch, "etc/shadow").contains(" 0:") && access(&scratch, "etc").contains(" 0:")
    );
}
