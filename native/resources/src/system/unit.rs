//! A unit of systemd, as `systemctl` shows and changes it.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use pipeline_model::{Diagnostic, Result};

use crate::Context;
use crate::error::failed;

const SHOWN: &str = "--property=Id,LoadState,ActiveState,NeedDaemonReload,DropInPaths,NRestarts,Type,WantedBy,RequiredBy,TriggeredBy";

/// `systemctl start` succeeds for most services as soon as their program exists.
const SETTLING: Duration = Duration::from_secs(1);

pub(super) struct Unit<'a> {
    context: &'a Context<'a>,
    shown: HashMap<String, String>,
}

impl<'a> Unit<'a> {
    pub(super) fn read(context: &'a Context<'a>, name: &str) -> Result<Self> {
        let output = systemctl(context, &["show", SHOWN, "--", name])?;
        let pairs = output.lines().filter_map(|line| line.split_once('='));
        let unit = Self {
            context,
            shown: pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect(),
        };
        // In a chroot, systemctl does nothing and succeeds.
        if unit.id().is_empty() {
            Err(failed("systemd is not running on this machine."))
        } else {
            Ok(unit)
        }
    }

    pub(super) fn reload_all(context: &Context<'_>) -> Result<()> {
        systemctl(context, &["daemon-reload"]).map(drop)
    }

    /// Its own name, where it was asked for by an alias.
    pub(super) fn id(&self) -> &str {
        self.get("Id")
    }

    pub(super) fn exists(&self) -> bool {
        self.get("LoadState") != "not-found"
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.get("NeedDaemonReload") == "yes" || self.has_unseen_drop_ins()
    }

    /// systemd looks for changes only in the folders that were there when it last loaded its units.
    fn has_unseen_drop_ins(&self) -> bool {
        let entries = fs::read_dir(format!("/etc/systemd/system/{}.d", self.id()));
        let names: Vec<_> = (entries.into_iter().flatten())
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.') && name.strip_suffix(".conf").is_some())
            .collect();
        let is_seen = |name: &String| self.get("DropInPaths").contains(&format!("/{name}"));
        self.get("LoadState") == "loaded" && !names.is_empty() && !names.iter().any(is_seen)
    }

    /// `active`, `inactive`, `failed`, or one of the states between those.
    pub(super) fn activity(&self) -> &str {
        self.get("ActiveState")
    }

    pub(super) fn is_running(&self) -> bool {
        matches!(self.activity(), "active" | "reloading")
    }

    /// One that systemd has had to start again is watched, since it may be between two crashes.
    pub(super) fn runs_steadily(&self) -> Result<bool> {
        Ok(self.is_running()
            && (matches!(self.get("NRestarts"), "" | "0") || self.keeps_running()?))
    }

    pub(super) fn is_stopped(&self) -> bool {
        matches!(self.activity(), "inactive" | "failed")
    }

    /// Whether it starts at boot. One without an `[Install]` section does when another pulls it in.
    pub(super) fn is_enabled(&self) -> Result<bool> {
        let command = self.context.tool("systemctl")?.args(["is-enabled", "--", self.id()]);
        let is_pulled_in =
            || ["WantedBy", "RequiredBy", "TriggeredBy"].iter().any(|it| !self.get(it).is_empty());
        Ok(match self.context.output_of(command)?.stdout.trim() {
            "enabled" => true,
            "static" | "generated" => is_pulled_in(),
            _ => false,
        })
    }

    pub(super) fn enable(&self, is_wanted: bool) -> Result<()> {
        let verb = if is_wanted { "enable" } else { "disable" };
        systemctl(self.context, &[verb, "--", self.id()])?;
        if Self::read(self.context, self.id())?.is_enabled()? == is_wanted {
            return Ok(());
        }
        Err(failed(format!(
            "'systemctl {verb}' does nothing for {}: its unit file has no [Install] section to go by.",
            self.id()
        )))
    }

    pub(super) fn stop(&self) -> Result<()> {
        self.explained(|| systemctl(self.context, &["stop", "--", self.id()]).map(drop))
    }

    /// `verb` starts, restarts or reloads it. It must still run a moment later.
    pub(super) fn bring_up(&self, verb: &str) -> Result<()> {
        if self.activity() == "failed" {
            // After several failures in a row, systemd refuses to try again.
            systemctl(self.context, &["reset-failed", "--", self.id()])?;
        }
        self.explained(|| {
            systemctl(self.context, &[verb, "--", self.id()])?;
            let started = Self::read(self.context, self.id())?;
            let is_done = started.get("Type") == "oneshot" && started.activity() == "inactive";
            if is_done || started.keeps_running()? {
                return Ok(());
            }
            Err(failed(format!("{} did not keep running after 'systemctl {verb}'.", self.id())))
        })
    }

    fn keeps_running(&self) -> Result<bool> {
        self.context.cancellation.sleep(SETTLING)?;
        let later = Self::read(self.context, self.id())?;
        Ok(later.is_running() && later.get("NRestarts") == self.get("NRestarts"))
    }

    fn get(&self, property: &str) -> &str {
        self.shown.get(property).map_or("", String::as_str)
    }

    /// `systemctl` says only that a job failed. What the service itself said is in the journal.
    fn explained(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let start = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        work().map_err(|mut error: Diagnostic| {
            let said = self.journal_since(start).unwrap_or_default();
            if !said.trim().is_empty() {
                let first = error.message.lines().next().unwrap_or_default();
                error.message = format!("{first}\n{}", said.trim());
            }
            error
        })
    }

    fn journal_since(&self, start: Duration) -> Result<String> {
        let journalctl = self.context.tool("journalctl")?;
        self.context.output_of(journalctl.clone().arg("--sync"))?;
        let since = format!("--since=@{}.{:06}", start.as_secs(), start.subsec_micros());
        let options =
            ["--unit", self.id(), &since, "--lines=10", "--output=cat", "--no-pager", "--quiet"];
        self.context.run("journalctl", journalctl.args(options))
    }
}

fn systemctl(context: &Context<'_>, arguments: &[&str]) -> Result<String> {
    let command =
        context.tool("systemctl")?.args(["--no-ask-password", "--no-pager"]).args(arguments);
    context.run(&format!("'systemctl {}'", arguments[0]), command)
}
