//! Whatever comes through its input, the server ends with it, and writes no file but the whole one.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use fastrand::Rng;
use pipeline_protocol::Frame;
use serde_json::json;

const CONTENT: &str = "Welcome";

/// A Set that copies a file, which claims to be `size` bytes long.
fn conversation(path: &Path, size: usize) -> Vec<u8> {
    let call = json!({
        "module": "Builtin", "name": "File", "properties": { "Path": path, "Source": "page" },
        "methods": { "set": true, "test": false, "get": false },
        "is_notified": false, "follows_failure": false, "holds_secret": false, "neighbours": [],
        "source": { "File": { "sha256": "1", "size": size } },
    });
    let request = Frame::message(&json!({ "Call": { "call": call, "coming": ["1"] } })).unwrap();
    let mut bytes = Vec::new();
    for frame in [request, Frame::Content(CONTENT.into()), Frame::End] {
        frame.write_to(&mut bytes).unwrap();
    }
    bytes
}

/// Returns its reply. Unless it `waits` for one, the input ends at once.
fn serve(input: &[u8], waits: bool) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dsc-resource-server"));
    command.arg("relayed").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut server = command.spawn().unwrap();
    _ = server.stdin.as_ref().unwrap().write_all(&[b"\xef\xbb\xbf\r\n", input].concat());
    let reply = waits.then(|| Frame::read_from(server.stdout.as_mut().unwrap()).unwrap());
    let ending = server.wait_with_output().unwrap();
    let errors = String::from_utf8_lossy(&ending.stderr);
    assert!(matches!(ending.status.code(), Some(0 | 1)), "{}: {errors}", ending.status);
    assert!(!errors.contains("panicked"), "{errors}");
    if let Some(Frame::Message(json)) = reply {
        String::from_utf8(json).unwrap()
    } else {
        String::new()
    }
}

#[test]
fn a_file_of_another_length_than_was_announced_is_not_put_in_place() {
    for (size, is_written) in
        [(CONTENT.len(), true), (CONTENT.len() - 1, false), (usize::MAX, false)]
    {
        let folder = tempfile::tempdir().unwrap();

        let reply = serve(&conversation(&folder.path().join("a"), size), true);

        assert_eq!(reply.contains("did not arrive as it was announced"), !is_written, "{reply}");
        assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(is_written));
    }
}

#[test]
fn frames_that_are_cut_or_damaged_leave_no_part_of_a_file() {
    for seed in 0..200 {
        let (folder, random) = (tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let mut input = conversation(&folder.path().join("a"), CONTENT.len());
        // Only the headers are damaged: another path or content would be a sound request.
        let content = input.len() - CONTENT.len() - 10;
        let header = random.choice([0, content, input.len() - 5]).unwrap();
        match random.u8(..3) {
            0 => input.truncate(random.usize(..input.len())),
            1 => input[header + random.usize(..5)] = random.u8(..),
            _ => drop(input.splice(header..header, (0..random.u8(1..20)).map(|it| it * 13))),
        }

        serve(&input, false);

        for entry in folder.path().read_dir().unwrap().flatten() {
            let content = std::fs::read_to_string(entry.path()).unwrap();
            assert_eq!(
                (entry.file_name().to_str(), &*content),
                (Some("a"), CONTENT),
                "seed {seed}"
            );
        }
    }
}
