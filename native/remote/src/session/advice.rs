//! What to do when a machine was reached, and PowerShell did not start there.

/// The words of sudo, sshd, shells and PowerShell, since nearly all of them exit with 1. The first row
/// that fits counts. A login banner comes with them, so none is an everyday phrase.
const KNOWN_CAUSES: [(&[&str], &str); 7] = [
    (
        &["'System.Management.Automation.Platform' threw"],
        "PowerShell cannot start with this account's home folder. Give it one that it can write to.",
    ),
    (
        &["must have a tty to run sudo"],
        "A session has no terminal, so exempt the account in sudoers, as in 'Defaults:deploy !requiretty'.",
    ),
    (
        &["This account is currently not available"],
        "The account's shell is nologin. Give it one that runs commands, such as /bin/sh.",
    ),
    (
        &["Your password has expired", "Account or password is expired", "sudo: Account expired"],
        "The account or its password has expired. Renew it, or turn its ageing off with chage.",
    ),
    (
        &[
            "a password is required",
            "is not allowed to execute",
            "is not allowed to run sudo",
            "is not in the sudoers",
        ],
        "sudo may not prompt, so the account needs a rule such as 'deploy ALL=(root) NOPASSWD: /usr/bin/pwsh'.",
    ),
    (
        &["sudo: not found", "sudo: command not found", "command not found: sudo"],
        "Install sudo there, or connect as root and leave 'sudo' out.",
    ),
    (
        &[
            ": not found",
            "command not found",
            ": No such file or directory (",
            "is not recognized as",
        ],
        "Install PowerShell 7 there, or give its path as powershellPath.",
    ),
];

/// Whether .NET ended itself. ssh then exits as it does when it cannot connect.
pub(super) fn is_crash(cause: &str) -> bool {
    ["Unhandled exception.", "Process terminated."].iter().any(|words| cause.contains(words))
}

/// Advice for a cause that is known. A guess would send the user the wrong way.
pub(super) fn on_starting(cause: &str) -> Option<&'static str> {
    let fits = |phrases: &[&str]| phrases.iter().any(|words| cause.contains(words));
    KNOWN_CAUSES.into_iter().find_map(|(phrases, advice)| fits(phrases).then_some(advice))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_follows_the_cause() {
        for (cause, part) in [
            ("sudo: sorry, you must have a tty to run sudo", "!requiretty"),
            ("sudo: a password is required", "NOPASSWD"),
            ("You are not allowed to be here. sudo: pwsh: command not found", "powershellPath"),
            (
                "bash: /opt/pwsh: No such file or directory (ssh ended with exit code 127)",
                "powershellPath",
            ),
            ("bash: line 1: sudo: command not found", "Install sudo"),
            ("This account is currently not available.", "nologin"),
            ("WARNING: Your password has expired.", "chage"),
        ] {
            assert!(on_starting(cause).unwrap().contains(part), "{cause}");
        }
        assert_eq!(on_starting("Couldn't find a valid ICU package installed on the system."), None);
    }
}
