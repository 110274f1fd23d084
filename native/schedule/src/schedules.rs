//! The three commands.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use pipeline_model::{Arguments, Category, Diagnostic, Host, Result};

use crate::folder::Folder;
use crate::last_run;
use crate::registration::{Registration, invalid};
use crate::scheduler::{self, Scheduler, TimedCommand};

/// Those of one machine.
pub struct Schedules {
    /// It holds a folder for each.
    root: PathBuf,
    scheduler: Box<dyn Scheduler>,
    /// Whether only root, or administrators, can change what is at a path.
    is_guarded: fn(&dyn Host, &Path) -> bool,
}

impl Schedules {
    pub fn of_this_machine(host: &dyn Host) -> Self {
        // Any account can make a folder in ProgramData, and would own it.
        let parent = match host.environment_setting("SystemRoot").filter(|_| cfg!(windows)) {
            Some(windows) => {
                Path::new(&windows).join(r"System32\config\systemprofile\AppData\Local")
            }
            None => "/var/lib".into(),
        };
        let root = parent.join("dsc-pipelinerunner").join("schedules");
        Self { root, scheduler: scheduler::of_this_machine(), is_guarded }
    }

    pub fn register(
        &self,
        host: &dyn Host,
        module_root: &Path,
        arguments: &Arguments,
    ) -> Result<()> {
        let (name, folder) = self.named_by(arguments)?;
        let Registration { definition, copies, trusted } = Registration::read(host, arguments)?;
        if arguments.is_preview()? {
            let node = definition.parameter("Node").unwrap_or_default();
            host.info(&format!(
                "What if: the schedule '{name}' would be registered for the node [{node}]."
            ));
            return Ok(());
        }
        self.scheduler.check(host)?;
        let mut obeyed = trusted.iter().map(PathBuf::as_path).chain([module_root]);
        if let Some(open) = obeyed.find(|it| !(self.is_guarded)(host, it)) {
            return Err(unguarded(open));
        }
        let was_registered = folder.is_registered()?;
        folder.write(&definition, &copies)?;
        let home = host.text_of(&host.variable("PSHOME").unwrap_or_default())?;
        let switches = ["-NoLogo", "-NoProfile", "-NonInteractive", "-File"].map(str::to_owned);
        let paths = [module_root.join("Private").join("Start-ScheduledRun.ps1"), folder.0.clone()];
        let command = TimedCommand {
            name: &name,
            program: Path::new(&*home).join(format!("pwsh{EXE_SUFFIX}")),
            arguments: switches
                .into_iter()
                .chain(paths.map(|it| it.display().to_string()))
                .collect(),
            dotnet_root: host.environment_setting("DOTNET_ROOT"),
            timing: definition.timing,
        };
        self.scheduler.install(host, &command).inspect_err(|_| {
            if !was_registered {
                _ = self.scheduler.remove(host, &name).and(folder.forget());
            }
        })?;
        self.show(host, &name, &folder)
    }

    pub fn get(&self, host: &dyn Host, arguments: &Arguments) -> Result<()> {
        if arguments.text("Name").is_some() {
            let (name, folder) = self.registered(arguments)?;
            return self.show(host, &name, &folder);
        }
        for name in self.names()? {
            let folder = Folder(self.root.join(&name));
            if folder.is_registered()? {
                self.show(host, &name, &folder)?;
            }
        }
        Ok(())
    }

    pub fn unregister(&self, host: &dyn Host, arguments: &Arguments) -> Result<()> {
        let (name, folder) = self.registered(arguments)?;
        if arguments.is_preview()? {
            host.info(&format!("What if: the schedule '{name}' would be removed, with its keys."));
            return Ok(());
        }
        self.scheduler.remove(host, &name)?;
        folder.forget()
    }

    fn show(&self, host: &dyn Host, name: &str, folder: &Folder) -> Result<()> {
        let is_armed = self.scheduler.is_armed(host, name)?;
        last_run::describe(name, folder, is_armed, SystemTime::now()).map(|it| host.output(it))
    }

    fn names(&self) -> Result<Vec<String>> {
        let entries =
            Folder(self.root.clone()).attempt("read", || match fs::read_dir(&self.root) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
                entries => entries.map(Some),
            })?;
        let entries = entries.into_iter().flatten().flatten().filter(|it| it.path().is_dir());
        let mut names: Vec<_> =
            entries.filter_map(|it| it.file_name().into_string().ok()).collect();
        names.sort_unstable();
        Ok(names)
    }

    /// The name becomes part of a path, and of a unit's name.
    fn named_by(&self, arguments: &Arguments) -> Result<(String, Folder)> {
        let name = arguments.text("Name").unwrap_or("default").to_ascii_lowercase();
        if name.len() > 64 || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(invalid(
                "-Name must be at most 64 letters, digits, '-' and '_'.".to_owned(),
            ));
        }
        let folder = Folder(self.root.join(&name));
        Ok((name, folder))
    }

    fn registered(&self, arguments: &Arguments) -> Result<(String, Folder)> {
        let (name, folder) = self.named_by(arguments)?;
        if folder.is_registered()? {
            return Ok((name, folder));
        }
        Err(Diagnostic::error(
            "ScheduleNotFound",
            format!("This machine has no schedule '{name}'."),
        )
        .category(Category::ObjectNotFound)
        .help("Get-DscRunnerSchedule lists those that it has."))
    }
}

/// Neither it nor a folder on the way, as written or as links lead, may be another account's to change.
#[cfg(unix)]
fn is_guarded(_: &dyn Host, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    const OTHERS_WRITE: u32 = 0o022;
    let is_roots =
        |it: &Path| it.metadata().is_ok_and(|it| it.uid() == 0 && it.mode() & OTHERS_WRITE == 0);
    path.canonicalize().is_ok_and(|real| real.ancestors().chain(path.ancestors()).all(is_roots))
}

/// Those two folders are closed to other accounts as Windows makes them.
#[cfg(windows)]
fn is_guarded(host: &dyn Host, path: &Path) -> bool {
    let parents = ["ProgramFiles", "ProgramFiles(x86)"]
        .into_iter()
        .filter_map(|it| host.environment_setting(it));
    let mut parents = parents.filter_map(|it| fs::canonicalize(it).ok());
    path.canonicalize().is_ok_and(|real| parents.any(|it| real.starts_with(it)))
}

fn unguarded(path: &Path) -> Diagnostic {
    let help = if cfg!(windows) {
        "Put it below Program Files."
    } else {
        "Put it where only root can write to it and to each folder above it, such as below /usr/local or /opt."
    };
    invalid(format!(
        "Another account could change '{}', which each run obeys with all rights.",
        path.display()
    ))
    .help(help)
}

#[cfg(test)]
mod tests;
