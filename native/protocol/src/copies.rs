//! The name under which a target keeps the program.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

pub const COPY_PREFIX: &str = "server-";

/// It tells one build from another, and a whole copy from a damaged one. Only its own account can
/// write where a copy lies, so a checksum will do, which costs a connection next to nothing.
pub fn copy_name(program: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(program)?);
    let (mut checksum, mut size) = (crc32fast::Hasher::new(), 0);
    loop {
        let chunk = file.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            let (version, checksum) = (env!("CARGO_PKG_VERSION"), checksum.finalize());
            return Ok(format!("{COPY_PREFIX}{version}-{size:x}-{checksum:08x}"));
        }
        checksum.update(chunk);
        file.consume(length);
        size += length;
    }
}
