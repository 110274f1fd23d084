//! Giving this process, and the programs that it starts from now on, other standard streams.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

/// Keeps the files open, which on Windows is what keeps the streams open.
#[must_use]
pub struct Diversion {
    _files: [File; 2],
}

/// Standard input becomes empty, and standard output and error go to `output`. .NET's console
/// streams that are open already stay where they were.
pub fn divert_standard_streams(output: File) -> io::Result<Diversion> {
    let nothing = File::open(if cfg!(windows) { "NUL" } else { "/dev/null" })?;
    for (stream, file) in [(0, &nothing), (1, &output), (2, &output)] {
        if !replace(stream, file) {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(Diversion { _files: [nothing, output] })
}

#[cfg(unix)]
fn replace(stream: i32, file: &File) -> bool {
    // SAFETY: the file is open, and no Rust value owns a standard descriptor.
    unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(file), stream) >= 0 }
}

#[cfg(windows)]
fn replace(stream: i32, file: &File) -> bool {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    const STD_INPUT_HANDLE: i32 = -10;
    const HANDLE_FLAG_INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
        fn SetStdHandle(which: i32, handle: RawHandle) -> i32;
    }
    let handle = file.as_raw_handle();
    // SAFETY: both only note the handle, which the `Diversion` keeps open.
    unsafe {
        SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != 0
            && SetStdHandle(STD_INPUT_HANDLE - stream, handle) != 0
    }
}
