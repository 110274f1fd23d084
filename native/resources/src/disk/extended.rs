//! Linux's extended attributes, among them the access list, capabilities and the SELinux label.

use std::fs::File;
use std::io;

use xattr::FileExt;

const ACCESS_LIST: &str = "system.posix_acl_access";

/// They are hashes of the old content.
const OF_CONTENT: [&str; 2] = ["security.ima", "security.evm"];

/// The list is a version of four bytes, and then entries of a tag, permissions and an id.
const HEADER_BYTES: usize = 4;
const ENTRY_BYTES: usize = 8;
const MASK: u8 = 0x10;
const OTHERS: u8 = 0x20;

/// Gives `new` the attributes of `old`. It stays closed to others until its mode is set.
pub(super) fn copy(old: &File, new: &File) -> io::Result<()> {
    let names: Vec<_> = match old.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?.filter(|name| !OF_CONTENT.iter().any(|it| name == it)).collect(),
    };
    // The folder may have handed one down.
    if new.list_xattr()?.any(|name| name == ACCESS_LIST) {
        new.remove_xattr(ACCESS_LIST)?;
    }
    for name in names {
        let Some(mut value) = old.get_xattr(&name)? else { continue };
        if name == ACCESS_LIST {
            close(&mut value);
        }
        if new.get_xattr(&name)?.as_ref() != Some(&value) {
            new.set_xattr(name, &value)?;
        }
    }
    Ok(())
}

/// Clears the two entries that stand for the mode's bits of the group and of others.
fn close(list: &mut [u8]) {
    for entry in list.get_mut(HEADER_BYTES..).unwrap_or_default().chunks_exact_mut(ENTRY_BYTES) {
        if matches!(entry[0], MASK | OTHERS) {
            entry[2] = 0;
        }
    }
}
