//! `Line`.

use serde_json::{Value, json};

use crate::scratch::Scratch;

fn edited(before: impl AsRef<[u8]>, mut properties: Value) -> Vec<u8> {
    let scratch = Scratch::new();
    scratch.write("conf", before);
    properties["Path"] = "conf".into();
    scratch.converge("Line", &properties);
    std::fs::read(scratch.path("conf")).unwrap()
}

#[test]
fn only_an_equal_line_counts() {
    for other in ["#PermitRootLogin no\n", "PermitRootLogin nope\n", "permitrootlogin no\n"] {
        let expected = format!("{other}PermitRootLogin no\n");
        assert_eq!(edited(other, json!({ "Line": "PermitRootLogin no\n" })), expected.as_bytes());
    }
}

#[test]
fn a_match_is_replaced_though_the_line_stands_elsewhere() {
    let root = json!({ "Line": "root no", "Match": "^root yes$" });
    assert_eq!(edited("root yes\nroot no\n", root), b"root no\nroot no\n");
}

#[test]
fn several_matches_are_an_error_unless_all_are_meant() {
    let scratch = Scratch::new();
    scratch.write("conf", "port 1\nx\n#port 2\n");
    let line = json!({ "Path": "conf", "Line": "port 3", "Match": "^#?port" });
    scratch.refuses("Line", &line, "Match finds 2 lines of 'conf': 1, 3.");

    let all = json!({ "Line": "port 3", "Match": "^#?port", "ReplaceAll": true });
    assert_eq!(edited(scratch.read("conf"), all), b"port 3\nx\nport 3\n");
}

#[test]
fn every_other_byte_stays() {
    let port = || json!({ "Line": "port=2", "Match": r"^port=\d$" });
    assert_eq!(edited(b"\xEF\xBB\xBFport=1\r\nx\r\n", port()), b"\xEF\xBB\xBFport=2\r\nx\r\n");
    assert_eq!(edited(b"# Gr\xFC\xDFe\r\nx", port()), b"# Gr\xFC\xDFe\r\nx\r\nport=2\r\n");
    assert_eq!(edited("a\nb\r\nport=1", port()), b"a\nb\r\nport=2");
}

#[test]
fn a_line_is_added_before_a_block_and_removed_wherever_it_is() {
    let before = json!({ "Line": "root no", "Before": "^Match " });
    assert_eq!(edited("a\nMatch x\nMatch y\n", before), b"a\nroot no\nMatch x\nMatch y\n");
    assert_eq!(edited("a\nb\n#a\na", json!({ "Line": "a", "Ensure": "Absent" })), b"b\n#a\n");
    assert_eq!(edited("a=1\nb\na=2\n", json!({ "Match": "^a=", "Ensure": "Absent" })), b"b\n");
}

#[test]
fn nothing_in_the_blocks_after_its_part_is_taken_for_the_line() {
    let root = || json!({ "Line": "root no", "Match": r"^\s*root\b", "Before": "^Match " });
    assert_eq!(edited("Match x\n  root yes\n", root()), b"root no\nMatch x\n  root yes\n");
    assert_eq!(edited("Match x\nroot no\n", root()), b"root no\nMatch x\nroot no\n");
    assert_eq!(
        edited("Match x\n", json!({ "Line": "Match y", "Before": "^Match " })),
        b"Match y\nMatch x\n"
    );
}

#[test]
fn a_pattern_finds_its_line_from_a_block_scalar_and_in_any_encoding() {
    assert_eq!(edited(b"a=caf\xE9\n", json!({ "Line": "a=2", "Match": "^a=.*$\n" })), b"a=2\n");
}

#[test]
fn a_file_that_is_missing_or_no_text_is_not_edited() {
    let scratch = Scratch::new();
    scratch.write("wide", b"\xFF\xFEa\0\n\0");
    scratch.refuses("Line", &json!({ "Path": "wide", "Line": "a" }), "is UTF-16");
    scratch.refuses("Line", &json!({ "Path": "typo", "Line": "a" }), "does not exist");
    assert_eq!(
        scratch.test("Line", &json!({ "Path": "typo", "Line": "a", "Ensure": "Absent" })),
        [""; 0]
    );
}

#[cfg(unix)]
#[test]
fn a_link_stays_and_an_edit_made_meanwhile_is_not_lost() {
    let scratch = Scratch::new();
    scratch.write("real", "a\n");
    scratch.link("conf", "real");
    scratch.converge("Line", &json!({ "Path": "conf", "Line": "b" }));

    let raced = scratch.set(
        "Line",
        &json!({ "Path": "conf", "Line": "c", "Validate": "echo theirs >> real # %s" }),
    );

    assert!(raced.unwrap_err().message.contains("Another program changed"));
    assert_eq!(scratch.listing(""), ["conf -> real", "real: a\nb\ntheirs\n"]);
}
