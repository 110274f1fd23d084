//! What `ssh` and the shell behind it can safely be given.

use pipeline_model::{Entry, Result, sh_word};

use super::Address;

/// What the older ssh clients would pass to the shell of a `ProxyCommand`.
const SHELL_CHARACTERS: &str = "'`\";&<>|(){}";

/// A program's path as one word of a command, for any shell.
pub struct ShellWord {
    pub word: String,
    pub is_on_windows: bool,
}

impl Address {
    /// What ssh is to connect to, and the port that is written in either of its two places.
    pub fn ssh_destination(&self) -> (String, Option<u16>) {
        let (destination, port) = split_port(&self.computer_name);
        (destination, self.port.or(port))
    }

    /// The PowerShell that the far side's shell is to start.
    pub fn ssh_program(&self) -> Result<ShellWord> {
        let path = self.powershell_path.as_deref().unwrap_or("pwsh");
        ShellWord::of(path).ok_or_else(|| {
            self.refusal(&format!(
                "powershellPath '{path}' holds characters that the target's shell could interpret."
            ))
            .help("Give the program's full path, with no arguments or variables.")
        })
    }

    pub(super) fn check_for_ssh(&self) -> Result<()> {
        self.check_names()?;
        self.ssh_program()?;
        if self.subsystem.is_some() && (self.powershell_path.is_some() || self.sudo) {
            return Err(self.refusal(
                "'subsystem' cannot be combined with 'powershellPath' or 'sudo': the server decides what a subsystem starts.",
            ));
        }
        let is_malformed = |option: &&Entry| {
            !option.key.chars().all(|c| c.is_ascii_alphanumeric())
                || option.value.as_str().is_some_and(|value| value.contains(char::is_control))
        };
        self.options.entries().find(is_malformed).map_or(Ok(()), |option| {
            let name = &option.key;
            Err(self.refusal(&format!(
                "options.{name} is not the name of an ssh option with a value on one line."
            )))
        })
    }

    /// Fails for a host or user name that is more than a name.
    fn check_names(&self) -> Result<()> {
        let destination = split_port(&self.computer_name).0;
        let (user, name) = destination.rsplit_once('@').unwrap_or(("", &destination));
        let is_unsafe = |text: &str| {
            text.starts_with('-')
                || text.contains(|c: char| c.is_control() || SHELL_CHARACTERS.contains(c))
        };
        let refuse = |name: &str, kind: &str| {
            Err(self.refusal(&format!(
                "'{name}' is not a valid {kind} name: ssh could take it for an option or a command."
            )))
        };
        if name.is_empty() || is_unsafe(name) || is_unsafe(user) || name.contains([' ', '$', '\\'])
        {
            return refuse(&self.computer_name, "host");
        }
        self.user_name
            .as_deref()
            .filter(|user| is_unsafe(user))
            .map_or(Ok(()), |it| refuse(it, "user"))
    }
}

impl ShellWord {
    /// `None` for a path that some shell would take for more than a path.
    fn of(path: &str) -> Option<Self> {
        let consists_of =
            |others: &str| path.chars().all(|c| c.is_alphanumeric() || others.contains(c));
        let is_on_windows = matches!(path.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic());
        let word = if is_on_windows && consists_of(r":\/._-~") {
            path.to_owned()
        } else if is_on_windows && consists_of(r":\/._-~+ ()") && !path.ends_with('\\') {
            format!("\"{path}\"")
        } else if consists_of("/._-~+") && !path.starts_with('-') {
            path.to_owned()
        // Between single quotes, fish still reads a backslash and csh an exclamation mark.
        } else if path.starts_with('/')
            && !path.contains(|c: char| c.is_control() || r"\!".contains(c))
        {
            sh_word(path)
        } else {
            return None;
        };
        Some(Self { word, is_on_windows })
    }
}

/// Takes the port off `host:22` or `[::1]:22`, as `New-PSSession` does. The rest stays as written.
pub fn split_port(computer_name: &str) -> (String, Option<u16>) {
    let (user, address) = computer_name.split_at(computer_name.rfind('@').map_or(0, |at| at + 1));
    let (name, port) = match address.rsplit_once(':').map(|(name, port)| (name, port.parse().ok()))
    {
        Some((name, Some(port))) if name.ends_with(']') || !name.contains(':') => {
            (name, Some(port))
        }
        _ => (address, None),
    };
    let name = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name);
    (format!("{user}{name}"), port)
}

#[cfg(test)]
mod tests {
    use pipeline_model::{Map, map};

    use super::*;
    use crate::Transport;

    fn address(block: &Map) -> Result<Address> {
        Address::read("SSH".into(), Transport::Ssh, block)
    }

    #[test]
    fn a_name_stays_as_written_but_for_its_port() {
        for (written, name, port) in [
            ("Web01", "Web01", None),
            ("::1", "::1", None),
            ("fe80::1%eth0", "fe80::1%eth0", None),
            ("ops@Web01:2222", "ops@Web01", Some(2222)),
            ("a@corp@[::1]:22", "a@corp@::1", Some(22)),
            ("[::1]", "::1", None),
        ] {
            let address = address(&map! { "computerName" => written }).unwrap();
            assert_eq!(address.ssh_destination(), (name.to_owned(), port));
        }
    }

    #[test]
    fn a_name_that_is_more_than_a_name_is_refused() {
        for name in ["", "-v", "ops@-v", "[-v]", "web01 -v", "a;id", "$(id)", "`id`@web01", "ops@"]
        {
            assert!(address(&map! { "computerName" => name }).is_err(), "{name}");
        }
        let as_user = |user: &str| address(&map! { "computerName" => "web01", "userName" => user });
        assert!(
            as_user(r"CORP\svc$").is_ok() && as_user("-oX").is_err() && as_user("a|b").is_err()
        );
    }

    #[test]
    fn a_path_is_one_word() {
        for (path, word) in [
            ("pwsh", "pwsh"),
            ("~/pwsh-7.6/pwsh", "~/pwsh-7.6/pwsh"),
            ("/opt/it's $(id); x/pwsh", r"'/opt/it'\''s $(id); x/pwsh'"),
            (r"C:\PROGRA~1\pwsh.exe", r"C:\PROGRA~1\pwsh.exe"),
            (r"C:\Program Files (x86)\pwsh.exe", r#""C:\Program Files (x86)\pwsh.exe""#),
        ] {
            assert_eq!(ShellWord::of(path).unwrap().word, word);
        }
    }

    #[test]
    fn what_a_shell_would_interpret_is_refused() {
        for path in [
            "pwsh -c id",
            "-x",
            "$HOME/pwsh",
            "/a\nb",
            r"/a\'b",
            r"C:\%x%\pwsh",
            r"C:\a&b",
            r"C:\a b\",
        ] {
            assert!(ShellWord::of(path).is_none(), "{path}");
        }
    }
}
