//! Writing files so that a reader, or a kill, never meets half of one.

#[cfg(windows)]
mod windows;

use std::fs::File;
#[cfg(not(windows))]
pub use std::fs::rename;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::{Builder, TempDir};
#[cfg(windows)]
pub use windows::{create_like, rename, rename_over_read_only, set_attributes};

/// Writes `path` whole or not at all, by renaming a finished neighbour over it.
pub fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if path.file_name().and_then(|name| name.to_str()).is_some_and(is_device_name) {
        let reason = "Windows reserves that name for a device";
        return Err(io::Error::new(io::ErrorKind::InvalidFilename, reason));
    }
    // Unlike tempfile's own calls, std's heed the umask, and take Windows paths of any length.
    let folder = path.parent().unwrap_or(Path::new("."));
    let partial =
        Builder::new().prefix(".partial-").make_in(folder, |new| File::create_new(new))?;
    let (opened, mut partial) = partial.into_parts();
    let mut writer = BufWriter::new(opened);
    fill(&mut writer)?;
    drop(writer.into_inner()?);
    #[cfg(windows)]
    windows::rename_or_overwrite(&partial, path)?;
    #[cfg(not(windows))]
    rename(&partial, path)?;
    partial.disable_cleanup(true);
    Ok(())
}

/// Whether a file of this name would be a device on this system, as `con.yml` is on Windows.
pub fn is_device_name(name: &str) -> bool {
    if !cfg!(windows) {
        return false;
    }
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "CONIN$" | "CONOUT$" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|digit| digit.chars().count() == 1 && "123456789¹²³".contains(digit))
}

/// A new directory below `parent` that only its owner can enter, deleted when dropped.
pub fn private_directory(parent: &Path, purpose: &str) -> io::Result<TempDir> {
    let prefix = format!("dsc-pipelinerunner-{purpose}-");
    let mut builder = Builder::new();
    builder.prefix(&prefix);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let directory = builder.tempdir_in(parent)?;
    #[cfg(windows)]
    windows::recreate_for_owner(directory.path())?;
    Ok(directory)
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
