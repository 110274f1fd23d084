//! `File` and `Link`.

use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn what_is_not_given_is_left_as_it_is() {
    let scratch = Scratch::new();
    scratch.write("nginx.conf", "events {}");
    let bare = json!({ "Path": "nginx.conf" });

    assert_eq!(scratch.test("File", &bare), [""; 0]);
    scratch.set("File", &bare).unwrap();
    scratch.converge("File", &json!({ "Path": "new" }));

    assert_eq!(scratch.listing(""), ["new: ", "nginx.conf: events {}"]);
}

#[test]
fn content_is_compared_and_written_exactly() {
    let scratch = Scratch::new();
    let file = json!({ "Path": "motd", "Content": "Grüße\n" });
    for other in ["grüße\n", "Grüße", "Grüße\r\n", "\u{FEFF}Grüße\n", "Grüße\n\n", ""] {
        scratch.write("motd", other);
        assert_eq!(
            scratch.test("File", &file),
            [format!("Content: desired \"Grüße\\n\", actual {}.", json!(other))]
        );
        scratch.converge("File", &file);
        assert_eq!(scratch.listing(""), ["motd: Grüße\n"]);
    }
    assert_eq!(scratch.get("File", &file)["Content"], "Grüße\n");
}

#[test]
fn a_source_is_copied_byte_for_byte_and_only_while_it_is_the_one_compiled() {
    let scratch = Scratch::new();
    scratch.write("logo", b"\xFF\0\r\n");
    scratch.write("copy", b"\xFF\0\r\0");
    let file = json!({ "Path": "copy", "Source": "logo" });
    assert!(scratch.test("File", &file)[0].starts_with("Source: desired \"4 bytes, SHA-256 "));

    let stale = scratch.call("File", &file, |it, context| {
        scratch.write("logo", b"\xFF\0\r\t");
        it.set(context)
    });
    assert!(stale.unwrap_err().message.contains("has changed since it was compiled"));
    assert_eq!(std::fs::read(scratch.path("copy")).unwrap(), b"\xFF\0\r\0");

    scratch.converge("File", &file);
    assert_eq!(std::fs::read(scratch.path("copy")).unwrap(), b"\xFF\0\r\t");
}

#[cfg(unix)]
#[test]
fn a_file_that_validate_refuses_never_takes_the_place_of_the_old() {
    let scratch = Scratch::new();
    let script = "grep -q good '%s' || { echo line 1 is bad >&2; exit 3; }";
    scratch.write("a;touch b/site.conf", "old");
    let nested = json!({ "Path": "a;touch b/site.conf", "Content": "new", "Validate": r#"sh -c "test -f %s""# });
    scratch.refuses("File", &nested, "a path that holds ;");
    for path in ["site.conf", "my (own) sites/site.conf"] {
        scratch.write(path, "old");
        let file = |content| json!({ "Path": path, "Content": content, "Validate": script });
        scratch.refuses("File", &file("bad"), "Validate failed with exit code 3: line 1 is bad");
        scratch.converge("File", &file("good"));
    }
}

#[test]
fn a_folder_is_neither_made_nor_removed_for_a_file() {
    let scratch = Scratch::new();
    scratch.write("etc/kept", "");
    scratch.refuses("File", &json!({ "Path": "ect/site.conf" }), "ect' does not exist");
    scratch.refuses(
        "File",
        &json!({ "Path": "etc", "Ensure": "Absent", "Force": true }),
        "is a folder, not a file",
    );
    scratch.refuses(
        "Link",
        &json!({ "Path": "etc", "Ensure": "Absent" }),
        "is a folder, not a link",
    );
    scratch.refuses("File", &json!({ "Path": "etc/kept/below" }), "is a file, not a folder");
    assert_eq!(
        scratch.test("File", &json!({ "Path": "ect/site.conf", "Ensure": "Absent" })),
        [""; 0]
    );

    scratch.converge("File", &json!({ "Path": "etc/kept", "Ensure": "Absent" }));
    assert_eq!(scratch.listing(""), ["etc/"]);
}

#[test]
fn what_this_system_would_misread_is_refused() {
    let scratch = Scratch::new();
    let paths = if cfg!(windows) {
        ["Temp:/x", "file:stream", "con/x"]
    } else {
        [r"C:\x", "Temp:/x", r"out\x"]
    };
    for path in paths {
        scratch.refuses("File", &json!({ "Path": path }), "this system");
    }
    if cfg!(windows) {
        scratch.refuses("File", &json!({ "Path": "key", "Mode": "0600" }), "Windows has no Mode");
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_a_files_place_is_never_written_through() {
    let scratch = Scratch::new();
    scratch.write("zone", "UTC");
    scratch.link("localtime", "zone");
    scratch.refuses(
        "File",
        &json!({ "Path": "localtime", "Content": "CET" }),
        "is a link, not a file",
    );

    scratch.converge("File", &json!({ "Path": "localtime", "Content": "CET", "Force": true }));
    scratch.link("other", "zone");
    scratch.converge("File", &json!({ "Path": "other", "Ensure": "Absent" }));

    assert_eq!(scratch.listing(""), ["localtime: CET", "zone: UTC"]);
}

#[cfg(unix)]
#[test]
fn a_link_replaces_only_a_link_unless_it_is_forced() {
    let scratch = Scratch::new();
    scratch.write("releases/1/app", "one");
    scratch.write("releases/2/app", "two");
    scratch.write("plain", "mine");
    let link = |path, target, force| json!({ "Path": path, "Target": target, "Force": force });

    scratch.converge("Link", &link("current", "releases/1", false));
    scratch.converge("Link", &link("current", "releases/2", false));
    assert_eq!(scratch.read("current/app"), "two");
    assert_eq!(scratch.get("Link", &link("current", "any", false))["Target"], "releases/2");

    scratch.refuses("Link", &link("current", "releases/3", false), "does not exist");
    scratch.refuses("Link", &link("plain", "releases/1", false), "is a file, not a link");
    scratch.refuses("Link", &link("releases/1", "2", true), "not empty");
    scratch.refuses("Link", &link("releases/2/app", "../../current/app", true), "swapped");
    scratch.converge("Link", &link("plain", "nowhere", true));
    assert_eq!(scratch.test("Link", &link("plain", "nowhere", false)).len(), 1);
}

#[cfg(unix)]
#[test]
fn links_on_the_way_are_followed_as_the_system_does() {
    let scratch = Scratch::new();
    scratch.write("run/app/pid", "");
    scratch.link("app", "run/app");
    scratch.link("loop", "loop");

    scratch.converge("File", &json!({ "Path": "app/../beside", "Content": "x" }));

    assert_eq!(scratch.read("run/beside"), "x");
    scratch.refuses("File", &json!({ "Path": "loop/file" }), "in a circle");
}
