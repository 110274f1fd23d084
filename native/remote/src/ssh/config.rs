//! Setting aside those parts of the account's ssh configuration that would break a session.
//!
//! `ssh -G` says what applies to a host. So an older ssh is never given an option that it does not
//! know, and a configuration that does no harm is left as it is.

use std::time::Instant;

use pipeline_model::{Host, Result};
use pipeline_plan::split_port;
use pipeline_process::Command;

/// Jump hosts can name each other in a circle.
const MOST_JUMPS: usize = 8;

/// ssh refuses it beside `-s`, which has the same effect.
pub(super) const RUN_THE_COMMAND: &str = "-oSessionType=default";

pub(super) const NEVER_ASK: &str = "-oBatchMode=yes";

/// Asks `ssh` about the settings of a host, and of the jump hosts on the way to it.
pub(super) struct Inquiry<'a> {
    pub host: &'a dyn Host,
    pub ssh: Command,
    pub deadline: Instant,
}

impl Inquiry<'_> {
    /// The options that must come before `arguments`, since ssh keeps the first value that it gets.
    pub(super) fn corrections(&self, arguments: &[String], name: &str) -> Result<Vec<String>> {
        let settings = self.settings(arguments, name)?;
        let jump = self.jump(&settings, settings.is("batchmode", "yes"), MOST_JUMPS)?;
        Ok(settings.for_session().map(str::to_owned).chain(jump).collect())
    }

    /// ssh passes no option on to a jump host. Where one needs any, this is the `ProxyCommand` that
    /// ssh would have made of `ProxyJump`, with those options.
    fn jump(&self, from: &Settings, never_asks: bool, jumps_left: usize) -> Result<Option<String>> {
        let route = from.get("proxyjump").filter(|route| jumps_left > 0 && is_plain(route));
        let Some(route) = route else { return Ok(None) };
        let (earlier, last) = route.rsplit_once(',').unwrap_or(("", route));
        let (name, port) = split_port(last);
        let way = [
            (!earlier.is_empty()).then(|| format!("-J{earlier}")),
            port.map(|it| format!("-p{it}")),
        ];
        let way: Vec<_> = way.into_iter().flatten().collect();

        let settings = self.settings(&way, &name)?;
        let silence = (never_asks && settings.is("batchmode", "no")).then_some(NEVER_ASK);
        let own = settings.against_sharing().into_iter().chain(silence).map(str::to_owned);
        let onward = self.jump(&settings, never_asks, jumps_left - 1)?;
        // ssh refuses -J beside a ProxyCommand, which covers the earlier jumps.
        let way = way.into_iter().filter(|it| onward.is_none() || !it.starts_with("-J"));
        let options: Vec<_> = own.chain(onward.as_deref().map(quoted)).collect();
        Ok((!options.is_empty()).then(|| {
            let options = options.into_iter().chain(way).collect::<Vec<_>>().join(" ");
            format!("-oProxyCommand=ssh {options} -W \"[%h]:%p\" -- {name}")
        }))
    }

    /// None are known when ssh fails. The attempt to connect then says why.
    fn settings(&self, arguments: &[String], name: &str) -> Result<Settings> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let ssh = self.ssh.clone().arg("-G").args(arguments).args(["--", name]);
        match ssh.timeout(Some(time_left)).run(self.host.cancellation()) {
            Err(error) if error.is_cancellation() => Err(error),
            answer => Ok(Settings(answer.map(|output| output.stdout).unwrap_or_default())),
        }
    }
}

/// What `ssh -G` printed: a keyword in lower case and its value on each line.
struct Settings(String);

impl Settings {
    fn get(&self, keyword: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(keyword)?.strip_prefix(' '))
    }

    fn is(&self, keyword: &str, value: &str) -> bool {
        self.get(keyword) == Some(value)
    }

    fn is_other_than(&self, keyword: &str, value: &str) -> bool {
        self.get(keyword).is_some_and(|found| found != value)
    }

    fn for_session(&self) -> impl Iterator<Item = &'static str> {
        // Two sessions cannot both listen on a port, and only a remote one can serve a resource there.
        let has_needless_tunnel =
            self.is("exitonforwardfailure", "yes") && self.get("remoteforward").is_none();
        let corrections = [
            (self.is_other_than("remotecommand", "none"), "-oRemoteCommand=none"),
            (self.is_other_than("sessiontype", "default"), RUN_THE_COMMAND),
            (self.is("stdinnull", "yes"), "-oStdinNull=no"),
            (self.is("forkafterauthentication", "yes"), "-oForkAfterAuthentication=no"),
            // A local command shares ssh's input, and so can eat the session's requests.
            (self.is("permitlocalcommand", "yes"), "-oPermitLocalCommand=no"),
            (has_needless_tunnel, "-oExitOnForwardFailure=no"),
            // A failure would have no reason.
            (self.is("loglevel", "SILENT") || self.is("loglevel", "QUIET"), "-oLogLevel=ERROR"),
        ];
        let needed = corrections.into_iter().filter_map(|(is_needed, it)| is_needed.then_some(it));
        needed.chain(self.against_sharing())
    }

    /// Unless it persists, a shared connection ends with the first session, while others still use it.
    fn against_sharing(&self) -> Option<&'static str> {
        (self.is_other_than("controlmaster", "false") && self.is("controlpersist", "no"))
            .then_some("-oControlMaster=no")
    }
}

/// Whether a shell takes every part of `route` as it is written.
fn is_plain(route: &str) -> bool {
    !route.starts_with('-')
        && route.chars().all(|c| c.is_ascii_alphanumeric() || "._-@:,".contains(c))
}

/// `option` as one word of a `ProxyCommand`, which first ssh and then a shell reads.
fn quoted(option: &str) -> String {
    format!("\"{}\"", option.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corrections(printed: &str) -> String {
        Settings(printed.into()).for_session().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn what_does_no_harm_and_what_ssh_does_not_know_is_left_alone() {
        for printed in [
            "",
            "controlmaster false\ncontrolpersist no\nsessiontype default\nstdinnull no",
            "controlmaster auto\ncontrolpersist 600",
            "exitonforwardfailure yes\nremoteforward 3128 [proxy]:3128",
        ] {
            assert_eq!(corrections(printed), "", "{printed}");
        }
    }

    #[test]
    fn what_would_break_a_session_is_set_aside() {
        assert_eq!(
            corrections("controlmaster auto\r\ncontrolpersist no\r\nremotecommand tmux attach\r\n"),
            "-oRemoteCommand=none -oControlMaster=no"
        );
    }
}
