//! Windows' own `File`.

use serde_json::json;

use crate::scratch::{Scratch, parse};

const FILE: &str = "PSDesiredStateConfiguration/File";
const MARK: &str = if cfg!(windows) { "\u{feff}" } else { "" };

#[test]
fn the_folders_on_the_way_are_made() {
    let scratch = Scratch::new();
    scratch.converge(FILE, &json!({ "DestinationPath": "a/b/c.txt", "Contents": "Größe" }));
    scratch.converge(FILE, &json!({ "DestinationPath": "d/e", "Type": "Directory" }));
    scratch.converge(FILE, &json!({ "DestinationPath": "f" }));

    let text = format!("a/b/c.txt: {MARK}Größe");
    assert_eq!(scratch.listing(""), ["a/", "a/b/", &text, "d/", "d/e/", "f: "]);
    assert_eq!(scratch.get(FILE, &json!({ "DestinationPath": "d" }))["Type"], "directory");
}

#[test]
fn a_file_without_a_byte_order_mark_stays_so() {
    let scratch = Scratch::new();
    scratch.write("a", "old");
    let file = json!({ "DestinationPath": "a", "Contents": "new" });

    assert_eq!(scratch.test(FILE, &file), [r#"Contents: desired "new", actual "old"."#]);
    scratch.converge(FILE, &file);

    assert_eq!(scratch.read("a"), "new");
}

#[test]
fn a_copy_is_compared_only_with_a_checksum_and_nothing_else_is_removed() {
    let scratch = Scratch::new();
    for (path, text) in [("from/a", "1"), ("from/in/b", "2"), ("to/a", "x"), ("to/own", "3")] {
        scratch.write(path, text);
    }
    let mut copy = json!({ "DestinationPath": "to", "SourcePath": "from", "Type": "Directory" });
    assert_eq!(scratch.test(FILE, &copy), [""; 0]);

    copy["Recurse"] = true.into();
    scratch.converge(FILE, &copy);
    assert_eq!(scratch.listing("to"), ["a: x", "in/", "in/b: 2", "own: 3"]);

    copy["Checksum"] = "ModifiedDate".into();
    assert_eq!(scratch.test(FILE, &copy), [r#"a: desired "A copy", actual "Other content"."#]);
    scratch.converge(FILE, &copy);
    assert_eq!(scratch.read("to/a"), "1");
}

#[test]
fn a_file_is_copied_into_a_folder_that_is_there_and_removed_from_it() {
    let scratch = Scratch::new();
    scratch.write("a", "1");
    scratch.write("to/own", "2");
    let mut copy = json!({ "DestinationPath": "to", "SourcePath": "a", "Force": true });

    scratch.converge(FILE, &copy);
    assert_eq!(scratch.listing("to"), ["a: 1", "own: 2"]);
    copy["Ensure"] = "Absent".into();
    scratch.converge(FILE, &copy);
    assert_eq!(scratch.listing("to"), ["own: 2"]);
}

#[test]
#[cfg(unix)]
fn a_copy_is_as_private_as_its_source() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let scratch = Scratch::new();
    for path in ["from/closed/a", "from/key", "to/key"] {
        scratch.write(path, path);
    }
    let modes = [("closed", 0o700), ("key", 0o600)];
    for (name, mode) in modes {
        set_permissions(scratch.path("from").join(name), Permissions::from_mode(mode)).unwrap();
    }

    scratch.converge(FILE, &json!({ "DestinationPath": "to", "SourcePath": "from", "Recurse": true, "Checksum": "SHA-1" }));

    let mode_of =
        |name| scratch.path("to").join(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(modes.map(|(name, _)| (name, mode_of(name))), modes);
}

#[test]
fn a_destination_that_ends_in_a_slash_is_a_folder() {
    let scratch = Scratch::new();
    scratch.write("a", "1");
    scratch.converge(FILE, &json!({ "DestinationPath": "to/", "SourcePath": "a" }));
    assert_eq!(scratch.listing("to"), ["a: 1"]);
}

#[test]
fn a_source_that_is_missing_is_drift_which_no_set_mends() {
    let scratch = Scratch::new();
    scratch.write("to", "1");
    let copy = json!({ "DestinationPath": "to", "SourcePath": "from" });

    assert_eq!(scratch.test(FILE, &copy), [r#"SourcePath: desired "from", actual "Absent"."#]);
    scratch.refuses(FILE, &copy, "does not exist on this machine");
}

#[test]
fn what_is_full_or_read_only_goes_only_with_force() {
    let scratch = Scratch::new();
    scratch.write("full/a", "1");
    scratch.converge(
        FILE,
        &json!({ "DestinationPath": "b", "Contents": "1", "Attributes": ["readonly"] }),
    );
    assert!(scratch.path("b").metadata().unwrap().permissions().readonly());

    for (mut change, reason) in [
        (json!({ "DestinationPath": "full", "Ensure": "Absent" }), "is not empty"),
        (json!({ "DestinationPath": "b", "Contents": "2" }), "is read-only"),
    ] {
        scratch.refuses(FILE, &change, reason);
        change["Force"] = true.into();
        scratch.converge(FILE, &change);
    }

    assert_eq!(scratch.listing(""), [format!("b: {MARK}2")]);
    assert!(scratch.path("b").metadata().unwrap().permissions().readonly());
    scratch.converge(FILE, &json!({ "DestinationPath": "b", "Attributes": [] }));
}

#[test]
fn what_is_ambiguous_or_of_another_kind_is_refused() {
    let scratch = Scratch::new();
    scratch.write("from/a", "1");
    scratch.write("to/a", "1");
    for (properties, reason) in [
        (
            json!({ "DestinationPath": "to", "SourcePath": "from", "Ensure": "Absent" }),
            "what is to go",
        ),
        (
            json!({ "DestinationPath": "from/in", "SourcePath": "from", "Recurse": true }),
            "lies within",
        ),
        (
            json!({ "DestinationPath": "to", "Type": "File", "Ensure": "Absent" }),
            "a folder, not a file",
        ),
        (json!({ "DestinationPath": "to", "Contents": "a" }), "a folder, not a file"),
        (json!({ "DestinationPath": "to/a", "Type": "Directory" }), "a file, not a folder"),
    ] {
        let mut forced = properties;
        forced["Force"] = true.into();
        scratch.refuses(FILE, &forced, reason);
    }
    assert!(
        parse(FILE, &json!({ "DestinationPath": "a", "SourcePath": "b", "Contents": "" })).is_err()
    );
}

#[test]
fn hidden_is_for_windows_alone_and_so_are_variables_in_a_path() {
    let scratch = Scratch::new();
    let file = json!({ "DestinationPath": "%OS%-%", "Attributes": ["Hidden"] });
    if cfg!(windows) {
        scratch.converge(FILE, &file);
        assert_eq!(scratch.get(FILE, &file)["Attributes"][0], "Hidden");
        assert_eq!(scratch.listing(""), ["Windows_NT-%: "]);
    } else {
        scratch.refuses(FILE, &file, "the only attribute is ReadOnly");
    }
}

#[test]
#[cfg(windows)]
fn a_purge_spares_a_path_that_is_written_with_a_variable() {
    let mut scratch = Scratch::new();
    scratch.write("site/Windows_NT", "1");
    scratch.write("site/stray", "2");
    scratch.neighbours.push("site/%OS%".into());
    scratch.converge("Directory", &json!({ "Path": "site", "Purge": true }));
    assert_eq!(scratch.listing("site"), ["Windows_NT: 1"]);
}
