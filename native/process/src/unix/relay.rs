//! Learning an exit code when PowerShell is a container's first process.
//!
//! As process 1, .NET reaps every child as soon as it ends, and may get there before we do. So the
//! program runs as the child of a shell, which appends the exit code to standard error.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

const SCRIPT: &str = r#""$@"; printf '\0exit%03d' "$?" >&2"#;
const MARK: &[u8] = b"\0exit";
const TRAILER_BYTES: usize = MARK.len() + 3;

pub(super) fn is_needed() -> bool {
    std::process::id() == 1
}

pub(super) fn command(program: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "sh"]).arg(program);
    shell
}

/// Removes what the shell appended. A grandchild may have written more behind it.
pub(super) fn take_status(stderr: &mut Vec<u8>) -> Option<ExitStatus> {
    let start = stderr.windows(TRAILER_BYTES).rposition(|bytes| bytes.starts_with(MARK))?;
    let digits: Vec<u8> = stderr.drain(start..start + TRAILER_BYTES).skip(MARK.len()).collect();
    let code: i32 = str::from_utf8(&digits).ok()?.parse().ok()?;
    Some(ExitStatus::from_raw(code << 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exit_code_is_relayed_and_the_streams_are_left_as_written() {
        let arguments = ["-c", r#"printf "$1"; printf err >&2; exit 42"#, "sh", "two words"];
        let mut output = command(Path::new("/bin/sh")).args(arguments).output().unwrap();
        assert_eq!(take_status(&mut output.stderr).unwrap().code(), Some(42));
        assert_eq!([output.stdout, output.stderr], [&b"two words"[..], b"err"]);
    }
}
