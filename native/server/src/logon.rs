//! Starting a program as another account of Windows, with this process's standard streams.
#![allow(unsafe_code)]

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Security::{
    DuplicateTokenEx, LOGON32_LOGON_NETWORK_CLEARTEXT, LOGON32_PROVIDER_DEFAULT, LogonUserW,
    SecurityImpersonation, TOKEN_ALL_ACCESS, TokenPrimary,
};
use windows_sys::Win32::System::Threading::{
    CREATE_UNICODE_ENVIRONMENT, CreateProcessWithTokenW, GetExitCodeProcess, INFINITE,
    LOGON_WITH_PROFILE, PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOW,
    WaitForSingleObject,
};

/// Only this process's own account and administrators can read its variables. The program gets none of them.
const ACCOUNT: &str = "PIPELINERUNNER_ACCOUNT";
const PASSWORD: &str = "PIPELINERUNNER_PASSWORD";

/// Runs `program` in the account's own environment and profile, and returns its exit code.
/// The `switches` need no quotes.
pub(crate) fn run_as_account(program: &OsStr, switches: &[OsString]) -> io::Result<u32> {
    let account = env::var(ACCOUNT).map_err(io::Error::other)?;
    let token = log_on(&account, &env::var_os(PASSWORD).unwrap_or_default())?;
    let mut line = OsString::from_iter(["\"".as_ref(), program, "\"".as_ref()]);
    line.extend(switches.iter().flat_map(|switch| [" ".as_ref(), &**switch]));
    // The account may have no right to the caller's folder.
    let folder = Path::new(&env::var_os("SystemRoot").unwrap_or_default()).join("System32");
    let (program, mut line, folder) = (wide(program), wide(line), wide(folder));
    let start = STARTUPINFOW {
        cb: size_of::<STARTUPINFOW>().try_into().expect("it is small"),
        dwFlags: STARTF_USESTDHANDLES,
        hStdInput: io::stdin().as_raw_handle(),
        hStdOutput: io::stdout().as_raw_handle(),
        hStdError: io::stderr().as_raw_handle(),
        ..Default::default()
    };
    let (mut started, mut exit_code) = (PROCESS_INFORMATION::default(), 1);
    // SAFETY: the texts end in NUL, and the first call may write to `line`. It gives two handles of our own.
    unsafe {
        check(
            "Its program could not be started",
            CreateProcessWithTokenW(
                token.as_raw_handle(),
                LOGON_WITH_PROFILE,
                program.as_ptr(),
                line.as_mut_ptr(),
                CREATE_UNICODE_ENVIRONMENT,
                null(),
                folder.as_ptr(),
                &raw const start,
                &raw mut started,
            ),
        )?;
        let _held = [started.hProcess, started.hThread].map(|it| OwnedHandle::from_raw_handle(it));
        WaitForSingleObject(started.hProcess, INFINITE);
        GetExitCodeProcess(started.hProcess, &raw mut exit_code);
    }
    Ok(exit_code)
}

/// This kind of logon needs no right to log on locally, is not filtered by User Account Control for a
/// domain's account, and can reach other servers.
fn log_on(account: &str, password: &OsStr) -> io::Result<OwnedHandle> {
    let (domain, name) = match account.split_once('\\') {
        Some((domain, name)) => (Some(domain), name),
        None => ((!account.contains('@')).then_some("."), account),
    };
    let (domain, name, password) = (domain.map(wide), wide(name), wide(password));
    let (mut logon, mut primary) = (null_mut(), null_mut());
    // SAFETY: the texts end in NUL. Each call that succeeds gives a handle of our own.
    unsafe {
        let (kind, provider) = (LOGON32_LOGON_NETWORK_CLEARTEXT, LOGON32_PROVIDER_DEFAULT);
        let domain = domain.as_ref().map_or(null(), Vec::as_ptr);
        check(
            "The logon failed",
            LogonUserW(name.as_ptr(), domain, password.as_ptr(), kind, provider, &raw mut logon),
        )?;
        let _held = OwnedHandle::from_raw_handle(logon);
        check(
            "The logon gave no token to start a program with",
            DuplicateTokenEx(
                logon,
                TOKEN_ALL_ACCESS,
                null(),
                SecurityImpersonation,
                TokenPrimary,
                &raw mut primary,
            ),
        )?;
        Ok(OwnedHandle::from_raw_handle(primary))
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn check(what: &str, succeeded: i32) -> io::Result<()> {
    let cause = io::Error::last_os_error();
    if succeeded == 0 { Err(io::Error::other(format!("{what}: {cause}"))) } else { Ok(()) }
}
