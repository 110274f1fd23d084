use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::accounts::{Account, Record};
use crate::disk::{LocalPath, Way};
use crate::error::{OnPath, failed, require};
use crate::resource::{Difference, Nature, Properties, Resource};
use crate::unfinished::UnfinishedMark;
use crate::{Context, shell};

/// A script that runs when its guard says that it is needed.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Command {
    /// The script: `sh`, or on Windows PowerShell. It ends at the first command that fails.
    run: String,
    /// A guard: the script does not run while this path exists.
    #[schemars(example = &"/opt/app")]
    creates: Option<LocalPath>,
    /// A guard: the script does not run while this one succeeds. Test runs it, so it must change nothing.
    unless: Option<String>,
    /// The account that runs both scripts, on Linux. Of the run's environment it gets only `PATH` and `LANG`.
    user: Option<String>,
    /// The folder in which both scripts start, and a relative `Creates` too. With `User`, such a `Creates` needs it.
    directory: Option<PathBuf>,
    /// Further environment variables for both scripts.
    environment: Option<BTreeMap<String, String>>,
}

impl Properties for Command {
    const KEYS: &[&str] = &[];
    const PATHS: &[&str] = &["Creates", "Directory"];
    const PLACE: &[&str] = &["Directory", "Creates"];
    const CODE: &[&str] = &["Run", "Unless"];
    const GUARDS: &str = "Creates or Unless";

    fn check(&self) -> Result<()> {
        require(!self.run.trim().is_empty(), "Run is empty.")?;
        let mut scripts = self.unless.iter().chain([&self.run]).filter_map(|it| it.lines().next());
        let names_another =
            scripts.any(|first| first.starts_with("#!") && first.trim() != "#!/bin/sh");
        require(
            !names_another,
            "A first line with '#!' is not heeded. Start that program yourself, as with bash <<'END'.",
        )?;
        let is_blank = self.unless.as_ref().is_some_and(|it| it.trim().is_empty());
        require(!is_blank, "Unless is empty, so the script would never run.")?;
        require(self.directory.as_deref() != Some("".as_ref()), "Directory is empty.")?;
        let has_both = self.creates.is_some() && self.unless.is_some();
        require(!has_both, "Give Creates or Unless, not both.")?;
        let is_relative = self.creates.as_ref().is_some_and(|it| !it.as_ref().has_root());
        require(
            !(is_relative && self.user.is_some() && self.directory.is_none()),
            "Creates is relative, and with User the script starts in another folder. Give Directory, or the whole path.",
        )?;
        let mut names = self.environment.iter().flat_map(BTreeMap::keys);
        let is_name = |name: &String| !name.is_empty() && !name.contains('=');
        require(names.all(is_name), "A name in Environment is empty, or holds '='.")
    }
}

impl Resource for Command {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let difference = match (&self.creates, &self.unless) {
            (Some(creates), _) => {
                let exists = self.is_made(context, &self.locate(context, creates)?)?;
                (!exists).then(|| Difference::new("Creates", creates.to_string(), "Absent"))
            }
            (_, Some(unless)) => {
                self.ask(context, unless)?.map(|why| Difference::new("Unless", "Exit code 0", why))
            }
            (None, None) => Some(Difference::new("Run", self.run.as_str(), "Not run")),
        };
        Ok(difference.into_iter().collect())
    }

    /// A notification does not get past the guard, which may be all that keeps data from being made anew.
    fn set(&self, context: &Context<'_>) -> Result<()> {
        if !context.follows_failure && self.test(context)?.is_empty() {
            return Ok(());
        }
        if let Some(obstacle) = self.obstacle(context)? {
            return Err(failed(format!("{obstacle}.")));
        }
        let command = self.prepare(context, &self.run)?;
        let run = || context.run("The command", command).map(drop);
        match &self.creates {
            Some(creates) => making(&self.locate(context, creates)?, run),
            None => run(),
        }
    }

    fn get(&self, _: &Context<'_>) -> Result<Value> {
        Ok(json!({}))
    }

    fn nature(&self) -> Nature {
        if self.creates.is_some() || self.unless.is_some() { Nature::State } else { Nature::Action }
    }
}

impl Command {
    fn locate(&self, context: &Context<'_>, creates: &LocalPath) -> Result<PathBuf> {
        context.absolute(&self.directory.clone().unwrap_or_default().join(creates))
    }

    /// Only a retry runs the script over its own leftovers. By a later run they may hold someone's work.
    fn is_made(&self, context: &Context<'_>, path: &Path) -> Result<bool> {
        self.check_way(context, path)?;
        let (exists, mark) =
            (path.try_exists().trying_to("look for", path)?, UnfinishedMark::of(path));
        if exists && mark.is_set() && !context.follows_failure {
            return Err(failed(format!(
                "In an earlier run the script failed after it had made '{}'. Remove that to have it run again. \
                 Or finish its work by hand, and delete '{}'.",
                path.display(),
                mark.path.display()
            )));
        }
        Ok(exists)
    }

    /// Why the guard `unless` does not hold, if it does not.
    fn ask(&self, context: &Context<'_>, unless: &str) -> Result<Option<String>> {
        if let Some(obstacle) = self.obstacle(context)? {
            return Ok(Some(obstacle));
        }
        match context.output_of(self.prepare(context, &shell::as_question(unless))?)?.exit_code {
            Some(0) => Ok(None),
            Some(code) => Ok(Some(format!("Exit code {code}"))),
            None => Err(failed("Unless was ended by a signal.")),
        }
    }

    /// What the scripts need, and an earlier resource may yet provide.
    fn obstacle(&self, context: &Context<'_>) -> Result<Option<String>> {
        if let Some(user) = &self.user {
            if !cfg!(target_os = "linux") {
                return Err(failed("User works only on Linux."));
            }
            if Account::find(context, user)?.is_none() {
                return Ok(Some(format!("There is no user '{user}'")));
            }
        }
        let directory = self.directory.as_ref().map(|it| context.absolute(it)).transpose()?;
        let missing = directory.filter(|it| !it.is_dir());
        Ok(missing.map(|it| format!("There is no folder '{}'", it.display())))
    }

    /// An account may follow its own links, but must not steer a script of root's with them.
    fn check_way(&self, context: &Context<'_>, path: &Path) -> Result<()> {
        let is_another = self.user.as_deref().is_some_and(|user| !matches!(user, "root" | "0"));
        if is_another { Ok(()) } else { Way::through(context, path).map(drop) }
    }

    fn prepare(&self, context: &Context<'_>, script: &str) -> Result<pipeline_process::Command> {
        let mut command = match &self.user {
            Some(user) => shell::script_as(context, script, &Account::require(context, user)?)?,
            None => shell::script(context, script)?,
        };
        if let Some(directory) = &self.directory {
            self.check_way(context, directory)?;
            command = command.current_dir(context.absolute(directory)?);
        }
        let variables = self.environment.iter().flatten();
        Ok(variables.fold(command, |command, (name, value)| command.env(name, value)))
    }
}

/// Runs the script that makes `path`. What a failure leaves there must not pass for its work.
fn making(path: &Path, run: impl FnOnce() -> Result<()>) -> Result<()> {
    let mark = UnfinishedMark::of(path);
    // It cannot stand there meanwhile: many programs want an empty folder.
    mark.clear()?;
    let Err(mut error) = run() else { return Ok(()) };
    if path.exists()
        && let Err(cause) = mark.set()
    {
        error.message = format!(
            "{error} Remove '{}', or the next run takes it for done. {cause}",
            path.display()
        );
    }
    Err(error)
}
