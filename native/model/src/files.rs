//! Writing files so that a reader, or a kill, never meets half of one.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::{Builder, TempDir};

/// Writes `path` whole or not at all, by renaming a finished neighbour over it.
pub fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut builder = Builder::new();
    builder.prefix(".partial-");
    // As for any new file, the umask decides who may read it.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut writer = BufWriter::new(builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?);
    fill(&mut writer)?;
    writer.into_inner()?.persist(path)?;
    Ok(())
}

/// A new directory below `parent` that only its owner can enter, deleted when dropped.
pub fn private_directory(parent: &Path, purpose: &str) -> io::Result<TempDir> {
    let prefix = format!("dsc-pipelinerunner-{purpose}-");
    let mut builder = Builder::new();
    builder.prefix(&prefix);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir_in(parent)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("report.json");
        write_whole(&path, |file| file.write_all(b"old")).unwrap();

        let failed = write_whole(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });

        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
