//! What to do when a machine was reached, and PowerShell or the shell did not start there.

use crate::FarEnd;

/// The words that tell a cause, the far end for which it counts if not for both, and the advice.
type KnownCause = (&'static [&'static str], Option<FarEnd>, &'static str);

const NO_SUDO_RULE: &[&str] = &[
    "a password is required",
    "is not allowed to execute",
    "is not allowed to run sudo",
    "is not in the sudoers",
];

/// The words of sudo, sshd, shells and PowerShell, since nearly all of them exit with 1. The first row
/// that fits counts. A login banner comes with them, so none is an everyday phrase.
const KNOWN_CAUSES: [KnownCause; 8] = [
    (
        &["'System.Management.Automation.Platform' threw"],
        Some(FarEnd::PowerShell),
        "PowerShell cannot start with this account's home folder. Give it one that it can write to.",
    ),
    (
        &["must have a tty to run sudo"],
        None,
        "A session has no terminal, so exempt the account in sudoers, as in 'Defaults:deploy !requiretty'.",
    ),
    (
        &["This account is currently not available"],
        None,
        "The account's shell is nologin. Give it one that runs commands, such as /bin/sh.",
    ),
    (
        &["Your password has expired", "Account or password is expired", "sudo: Account expired"],
        None,
        "The account or its password has expired. Renew it, or turn its ageing off with chage.",
    ),
    (
        NO_SUDO_RULE,
        Some(FarEnd::ResourceServer),
        "sudo may not prompt, so for built-in resources the account needs a rule such as 'deploy ALL=(root) NOPASSWD: /bin/sh'.",
    ),
    (
        NO_SUDO_RULE,
        Some(FarEnd::PowerShell),
        "sudo may not prompt, so the account needs a rule such as 'deploy ALL=(root) NOPASSWD: /usr/bin/pwsh'.",
    ),
    (
        &["sudo: not found", "sudo: command not found", "command not found: sudo"],
        None,
        "Install sudo there, or connect as root and leave 'sudo' out.",
    ),
    (
        &[
            ": not found",
            "command not found",
            ": No such file or directory (",
            "is not recognized as",
        ],
        Some(FarEnd::PowerShell),
        "Install PowerShell 7 there, or give its path as powershellPath.",
    ),
];

pub(crate) fn lacks_sudo_rule(cause: &str) -> bool {
    NO_SUDO_RULE.iter().any(|words| cause.contains(words))
}

/// Whether .NET ended itself. ssh then exits as it does when it cannot connect.
pub(crate) fn is_crash(cause: &str) -> bool {
    ["Unhandled exception.", "Process terminated."].iter().any(|words| cause.contains(words))
}

/// Advice for a cause that is known. A guess would send the user the wrong way.
pub(crate) fn on_starting(far_end: FarEnd, cause: &str) -> Option<&'static str> {
    let fits = |phrases: &[&str]| phrases.iter().any(|words| cause.contains(words));
    let known = KNOWN_CAUSES.into_iter().filter(|(_, only, _)| only.is_none_or(|it| it == far_end));
    known.filter(|(phrases, ..)| fits(phrases)).map(|(.., advice)| advice).next()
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
            assert!(on_starting(FarEnd::PowerShell, cause).unwrap().contains(part), "{cause}");
        }
        let unknown = "Couldn't find a valid ICU package installed on the system.";
        assert_eq!(on_starting(FarEnd::PowerShell, unknown), None);
    }

    #[test]
    fn the_resource_server_needs_another_rule_and_no_powershell() {
        let advice = |cause| on_starting(FarEnd::ResourceServer, cause);
        assert!(advice("sudo: a password is required").unwrap().contains("NOPASSWD: /bin/sh"));
        assert_eq!(advice("'/bin/sh' is not recognized as an internal or external command"), None);
    }
}
