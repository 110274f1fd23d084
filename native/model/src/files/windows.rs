//! Files that another program holds open, and files and folders that do not inherit their access.
#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, OwnedHandle};
use std::path::Path;
use std::time::Duration;
use std::{io, ptr, thread};

use windows_sys::Win32::Foundation::{ERROR_SHARING_VIOLATION, GENERIC_WRITE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetFileSecurityW, SECURITY_ATTRIBUTES, SetKernelObjectSecurity,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateDirectoryW, CreateFileW, FILE_ATTRIBUTE_ARCHIVE, FILE_ATTRIBUTE_ENCRYPTED,
    FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_READONLY, FILE_ATTRIBUTE_SYSTEM, FILE_GENERIC_READ,
    SetFileAttributesW, WRITE_DAC,
};
use windows_sys::core::PCWSTR;

/// A virus scanner or an indexer lets go of a new file within moments.
const PAUSES_IN_MILLISECONDS: [u64; 6] = [10, 20, 50, 100, 300, 500];

/// Inherits nothing, and gives all below it to its owner, the system and administrators.
const OWNER_ONLY: PCWSTR = windows_sys::w!("D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)");

/// Renames `from` over `to`, which Windows refuses while most programs have either open.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    for pause in PAUSES_IN_MILLISECONDS {
        match fs::rename(&from, &to) {
            Err(error) if may_be_in_use(&error) => thread::sleep(Duration::from_millis(pause)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// A viewer that forbids renaming often allows writing, and a stale report would look current.
/// Where it allows neither, this error says that the file is in use; that of renaming does not.
pub(super) fn rename_or_overwrite(from: &Path, to: &Path) -> io::Result<()> {
    match rename(from, to) {
        Err(error) if may_be_in_use(&error) => {
            io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
            _ = fs::remove_file(from);
            Ok(())
        }
        result => result,
    }
}

fn may_be_in_use(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
        || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed())
}

/// Services share `C:\Windows\Temp` with every user. The empty folder is made anew, because a
/// handle that was opened before a change of its access would keep working.
pub(super) fn recreate_for_owner(folder: &Path) -> io::Result<()> {
    let path = wide(&fs::canonicalize(folder)?);
    fs::remove_dir(folder)?;
    let mut attributes = no_security_attributes();
    // SAFETY: both texts end in NUL. The first call allocates the descriptor, which the second
    // only reads and the third frees.
    unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            OWNER_ONLY,
            SDDL_REVISION_1,
            &raw mut attributes.lpSecurityDescriptor,
            ptr::null_mut(),
        ))?;
        let created = check(CreateDirectoryW(path.as_ptr(), &raw const attributes));
        LocalFree(attributes.lpSecurityDescriptor);
        created
    }
}

/// Makes the file `name` beside `old`. From its first moment it has the access list of that, and is
/// as hidden and as encrypted.
pub fn create_like(old: &Path, name: &OsStr) -> io::Result<File> {
    let kept = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM | FILE_ATTRIBUTE_ENCRYPTED;
    let flags = old.metadata()?.file_attributes() & kept | FILE_ATTRIBUTE_ARCHIVE;
    let old = fs::canonicalize(old)?;
    let (new, old) = (wide(&old.with_file_name(name)), wide(&old));
    // An access list has at most 64 KiB, and its descriptor wants to be aligned.
    let mut descriptor = vec![0_u32; 17 * 1024];
    let mut bytes = u32::try_from(size_of_val(&*descriptor)).expect("it is small");
    let mut attributes = no_security_attributes();
    attributes.lpSecurityDescriptor = descriptor.as_mut_ptr().cast();
    // SAFETY: both paths end in NUL. The first call writes at most `bytes` into the descriptor, which
    // outlives the second. That one returns a handle of our own, or the invalid one.
    let handle = unsafe {
        let (part, into) = (DACL_SECURITY_INFORMATION, attributes.lpSecurityDescriptor);
        check(GetFileSecurityW(old.as_ptr(), part, into, bytes, &raw mut bytes))?;
        HandleOrInvalid::from_raw_handle(CreateFileW(
            new.as_ptr(),
            GENERIC_WRITE | FILE_GENERIC_READ | WRITE_DAC,
            0,
            &raw const attributes,
            CREATE_NEW,
            flags,
            ptr::null_mut(),
        ))
    };
    let file = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;
    // A list that is not protected has gained what the folder hands down. Nobody could open the file meanwhile.
    // SAFETY: the handle is open, and the descriptor is the one that was read above.
    check(unsafe {
        SetKernelObjectSecurity(
            file.as_raw_handle(),
            DACL_SECURITY_INFORMATION,
            attributes.lpSecurityDescriptor,
        )
    })?;
    Ok(file.into())
}

pub fn set_attributes(path: &Path, attributes: u32) -> io::Result<()> {
    let path = wide(&fs::canonicalize(path)?);
    // SAFETY: the path ends in NUL.
    check(unsafe { SetFileAttributesW(path.as_ptr(), attributes) })
}

/// As [`rename`]. Windows renames nothing over a file that is read-only, so that passes to the new one.
pub fn rename_over_read_only(from: &Path, to: &Path) -> io::Result<()> {
    let old = to.symlink_metadata().ok().filter(|it| it.is_file() && it.permissions().readonly());
    let Some(old) = old else { return rename(from, to) };
    set_attributes(to, old.file_attributes() & !FILE_ATTRIBUTE_READONLY)?;
    let renamed = rename(from, to);
    renamed.and(fs::set_permissions(to, old.permissions()))
}

/// A `canonical` path may have any length.
fn wide(canonical: &Path) -> Vec<u16> {
    canonical.as_os_str().encode_wide().chain([0]).collect()
}

fn no_security_attributes() -> SECURITY_ATTRIBUTES {
    let length = size_of::<SECURITY_ATTRIBUTES>().try_into().expect("it has three fields");
    SECURITY_ATTRIBUTES { nLength: length, ..Default::default() }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
