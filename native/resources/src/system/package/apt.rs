//! Debian's packages.

use std::time::{Duration, Instant};

use pipeline_model::Result;
use pipeline_process::Command;

use super::{Installed, Manager, refuse_removals, refuse_substitutes};
use crate::Context;
use crate::context::complaint;
use crate::error::failed;

const FORMAT: &str =
    "--showformat=${Package}\\t${Architecture}\\t${db:Status-Status}\\t${Version}\\n";

/// Nothing may prompt, and a configuration file that was edited is kept. A name is never a pattern.
const OPTIONS: [&str; 8] = [
    "--quiet",
    "--assume-yes",
    "-oDpkg::Options::=--force-confdef",
    "-oDpkg::Options::=--force-confold",
    "-oDpkg::Use-Pty=0",
    "-oAPT::Cmd::Pattern-Only=true",
    "-oAPT::Get::AutomaticRemove=false",
    "-oDPkg::Lock::Timeout=60",
];

const VARIABLES: [(&str, &str); 3] = [
    ("DEBIAN_FRONTEND", "noninteractive"),
    ("APT_LISTCHANGES_FRONTEND", "none"),
    ("UCF_FORCE_CONFFOLD", "1"),
];

/// apt's own timeout covers only the first two.
const LOCKS: [&str; 4] = [
    "/var/lib/dpkg/lock-frontend",
    "/var/lib/dpkg/lock",
    "/var/lib/apt/lists/lock",
    "/var/cache/apt/archives/lock",
];

/// It is empty unless dpkg is at work, or was stopped midway.
const JOURNAL: &str = "/var/lib/dpkg/updates";

const PATIENCE: Duration = Duration::from_mins(10);
const LOOK_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Apt;

impl Manager for Apt {
    fn installed(&self, context: &Context<'_>) -> Result<Vec<Installed>> {
        let native = context.run("dpkg", context.tool("dpkg")?.arg("--print-architecture"))?;
        let listing =
            context.run("dpkg-query", context.tool("dpkg-query")?.args(["--show", FORMAT]))?;
        let package = |line: &str| {
            let [name, architecture, status, version] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let mut names = vec![format!("{name}:{architecture}")];
            names.extend([native.trim(), "all"].contains(&architecture).then(|| name.to_owned()));
            names.extend((architecture == "all").then(|| format!("{name}:{}", native.trim())));
            let is_whole = status == "installed" || status.starts_with("triggers-");
            let is_gone = matches!(status, "not-installed" | "config-files");
            (!is_gone).then(|| Installed { names, versions: vec![version.to_owned()], is_whole })
        };
        Ok(listing.lines().filter_map(package).collect())
    }

    fn install(&self, context: &Context<'_>, names: &[&str], version: Option<&str>) -> Result<()> {
        finish_interrupted(context)?;
        // A new machine has no lists, and old ones name files that are gone.
        apt_get(context, &["update"])?;
        let requests: Vec<_> = names
            .iter()
            .map(|name| version.map_or(name.to_string(), |it| format!("{name}={it}")))
            .collect();
        let mut arguments = vec!["install"];
        arguments.extend(version.map(|_| "--allow-downgrades"));
        arguments.extend(requests.iter().map(String::as_str));
        let simulation = simulate(context, &arguments)?;
        check_removals(&simulation, &[])?;
        refuse_substitutes(names, |name| {
            packages_in(&simulation, ["Inst", "Conf"]).any(|listed| is_listed_as(name, listed))
        })?;
        arguments.push("--no-remove");
        apt_get(context, &arguments).map(drop)
    }

    fn remove(&self, context: &Context<'_>, names: &[&str]) -> Result<()> {
        finish_interrupted(context)?;
        let arguments = [&["remove"], names].concat();
        check_removals(&simulate(context, &arguments)?, names)?;
        apt_get(context, &arguments).map(drop)
    }
}

/// Fails when apt would remove any package but those `asked` for.
fn check_removals(simulation: &str, asked: &[&str]) -> Result<()> {
    let removed = packages_in(simulation, ["Remv", "Purg"]);
    refuse_removals(removed.filter(|listed| !asked.iter().any(|name| is_listed_as(name, listed))))
}

fn simulate(context: &Context<'_>, arguments: &[&str]) -> Result<String> {
    apt_get(context, &[arguments, &["--simulate"]].concat())
}

fn packages_in<'a>(simulation: &'a str, steps: [&'a str; 2]) -> impl Iterator<Item = &'a str> {
    simulation.lines().filter_map(move |line| {
        let (step, rest) = line.split_once(' ')?;
        rest.split(' ').next().filter(|_| steps.contains(&step))
    })
}

/// apt leaves out the machine's own architecture.
fn is_listed_as(name: &str, listed: &str) -> bool {
    name == listed || name.split(':').next() == Some(listed)
}

/// After a timeout or a kill, apt refuses to work until dpkg has finished what it began.
fn finish_interrupted(context: &Context<'_>) -> Result<()> {
    wait_for_locks(context, Instant::now())?;
    if std::fs::read_dir(JOURNAL).is_ok_and(|mut entries| entries.next().is_some()) {
        let options = ["--force-confdef", "--force-confold", "--configure", "--pending"];
        context.run("'dpkg --configure'", unattended(context, "dpkg")?.args(options))?;
    }
    Ok(())
}

fn unattended(context: &Context<'_>, program: &str) -> Result<Command> {
    Ok(VARIABLES.into_iter().fold(context.tool(program)?, |it, (name, value)| it.env(name, value)))
}

fn apt_get(context: &Context<'_>, arguments: &[&str]) -> Result<String> {
    let command = unattended(context, "apt-get")?.args(OPTIONS).args(arguments);
    let started = Instant::now();
    loop {
        wait_for_locks(context, started)?;
        let output = context.output_of(command.clone())?;
        if output.succeeded() {
            return Ok(output.stdout);
        }
        // Another program may have taken a lock after the wait.
        if held_lock().is_none() {
            return Err(complaint(&format!("'apt-get {}'", arguments[0]), &output));
        }
    }
}

fn wait_for_locks(context: &Context<'_>, started: Instant) -> Result<()> {
    while let Some(lock) = held_lock() {
        if started.elapsed() > context.timeout.unwrap_or(PATIENCE) {
            let seconds = started.elapsed().as_secs();
            return Err(failed(format!(
                "Another program has held apt's lock '{lock}' for {seconds} seconds."
            )));
        }
        context.cancellation.sleep(LOOK_INTERVAL)?;
    }
    Ok(())
}

fn held_lock() -> Option<&'static str> {
    LOCKS.into_iter().find(|path| is_locked(path))
}

#[cfg(unix)]
fn is_locked(path: &str) -> bool {
    use rustix::process::{FlockType, fcntl_getlk};
    let file = std::fs::File::open(path);
    file.is_ok_and(|file| {
        fcntl_getlk(file, &FlockType::WriteLock.into()).is_ok_and(|it| it.is_some())
    })
}

#[cfg(not(unix))]
fn is_locked(_: &str) -> bool {
    false
}
