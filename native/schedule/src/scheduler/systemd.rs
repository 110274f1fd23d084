//! A timer and its service.

use std::fs;
use std::path::{Path, PathBuf};

use pipeline_model::{Host, Result, files};

use super::{Scheduler, TimedCommand, ask, failed, tell};
use crate::definition::Timing;

pub(super) struct Systemd;

impl Scheduler for Systemd {
    fn check(&self, _: &dyn Host) -> Result<()> {
        let is_booted = Path::new("/run/systemd/system").is_dir();
        is_booted.then_some(()).ok_or_else(|| {
            failed("A schedule needs systemd, which does not run on this machine.".to_owned())
        })
    }

    fn install(&self, host: &dyn Host, scheduled: &TimedCommand<'_>) -> Result<()> {
        for (kind, text) in [("service", service(scheduled)), ("timer", timer(scheduled.timing))] {
            let path = path_of(scheduled.name, kind);
            files::write_whole(&path, |file| file.write_all(text.as_bytes())).map_err(|cause| {
                failed(format!("'{}' cannot be written: {cause}.", path.display()))
            })?;
        }
        let timer = unit(scheduled.name, "timer");
        tell(host, "systemctl", &["daemon-reload"])?;
        tell(host, "systemctl", &["enable", &timer])?;
        tell(host, "systemctl", &["restart", &timer])
    }

    fn remove(&self, host: &dyn Host, name: &str) -> Result<()> {
        if path_of(name, "timer").exists() {
            tell(host, "systemctl", &["disable", "--now", &unit(name, "timer")])?;
        }
        for path in
            ["timer", "service"].map(|kind| path_of(name, kind)).iter().filter(|it| it.exists())
        {
            fs::remove_file(path).map_err(|cause| {
                failed(format!("'{}' cannot be removed: {cause}.", path.display()))
            })?;
        }
        tell(host, "systemctl", &["daemon-reload"])?;
        // It refuses when the last run has not failed.
        ask(host, "systemctl", &["reset-failed", &unit(name, "service")]).map(drop)
    }

    fn is_armed(&self, host: &dyn Host, name: &str) -> Result<bool> {
        let is =
            |state| ask(host, "systemctl", &[state, &unit(name, "timer")]).map(|it| it.succeeded());
        Ok(is("is-enabled")? && is("is-active")?)
    }
}

fn unit(name: &str, kind: &str) -> String {
    format!("dsc-pipelinerunner-{name}.{kind}")
}

fn path_of(name: &str, kind: &str) -> PathBuf {
    Path::new("/etc/systemd/system").join(unit(name, kind))
}

fn service(scheduled: &TimedCommand<'_>) -> String {
    let arguments = scheduled.arguments.iter().map(|it| quoted(&it.replace('$', "$$")));
    let command: Vec<_> =
        [quoted(&scheduled.program.to_string_lossy())].into_iter().chain(arguments).collect();
    let dotnet = scheduled.dotnet_root.as_ref().map(|it| quoted(&format!("DOTNET_ROOT={it}")));
    format!(
        "# Written by Register-DscRunnerSchedule.
[Unit]
Description=Dsc.PipelineRunner schedule {name}
Wants=network-online.target
After=network-online.target
StartLimitIntervalSec=0

[Service]
Type=oneshot
# Naming the account gives the run a HOME.
User=root
WorkingDirectory=~
Environment={dotnet}
ExecStart={command}
TimeoutStartSec={limit}min
# What a resource has started, such as a daemon, outlasts the run.
KillMode=process
",
        name = scheduled.name,
        dotnet = dotnet.unwrap_or_default(),
        command = command.join(" "),
        limit = scheduled.timing.time_limit_minutes,
    )
}

/// It becomes active at each boot, and when it is registered.
fn timer(Timing { interval_minutes, random_delay_minutes, .. }: Timing) -> String {
    format!(
        "# Written by Register-DscRunnerSchedule.
[Timer]
OnActiveSec=1s
OnUnitInactiveSec={interval_minutes}min
RandomizedDelaySec={random_delay_minutes}min
AccuracySec=1s

[Install]
WantedBy=timers.target
"
    )
}

/// One word of a unit's file, in which `%` begins a specifier.
fn quoted(word: &str) -> String {
    let escaped = word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%");
    format!("\"{}\"", escaped.replace('\n', r"\n").replace('\r', r"\r"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_of_one_line() {
        let timing =
            Timing { interval_minutes: 30, random_delay_minutes: 5, time_limit_minutes: 9 };
        let arguments = vec!["/a b/$HOME %h \"\\\nUser=x".to_owned()];
        let scheduled = TimedCommand {
            name: "a",
            program: "/ps 7/pwsh".into(),
            arguments,
            dotnet_root: None,
            timing,
        };
        let expected = r#"ExecStart="/ps 7/pwsh" "/a b/$$HOME %%h \"\\\nUser=x""#;
        assert!(service(&scheduled).contains(&format!("\n{expected}\nTimeoutStartSec=9min\n")));
    }
}
