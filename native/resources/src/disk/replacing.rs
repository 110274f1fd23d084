//! Replacing a file or a link whole or not at all: the new one is finished under another name in the
//! same folder, and then renamed over the old.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process;
use std::sync::atomic::{AtomicU64, Ordering};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Access, Folder, Kind, Mode, Place, Status, platform};
use crate::error::{OnPath, failed};
use crate::{Context, shell};

/// The id of the process follows. Programs that read a whole folder pass over a name with a leading dot.
const PARTIAL: &str = ".dsc-partial-";

const PRIVATE: Mode = Mode(0o600);

/// Only tells one name from another.
static PARTIALS_MADE: AtomicU64 = AtomicU64::new(0);

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Validator(String);

pub(crate) struct Replacement<'a> {
    /// The file that was there when the new content was worked out.
    pub old: Option<Status>,
    pub access: Access,
    pub validator: Option<&'a Validator>,
}

/// Removes what it names, unless that has been renamed.
struct Partial(Place);

impl TryFrom<String> for Validator {
    type Error = &'static str;

    fn try_from(script: String) -> Result<Self, Self::Error> {
        script
            .contains("%s")
            .then_some(Self(script))
            .ok_or("Validate must hold %s, which stands for the new file.")
    }
}

impl Place {
    pub(crate) fn replace_file(
        &self,
        context: &Context<'_>,
        Replacement { old, mut access, validator }: Replacement<'_>,
        write: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<()> {
        let old = old.filter(|it| it.kind == Kind::File);
        match old {
            Some(old) => access = access.over(old),
            None if context.holds_secret && cfg!(unix) => {
                access.mode = access.mode.or(Some(PRIVATE));
            }
            None => {}
        }
        // Some validators go by the extension. Without one, no pattern such as `*.conf` finds it.
        let partial = self.partial(validator.and(self.path.extension().map(ToOwned::to_owned)))?;
        let predecessor = old.map(|_| &*self.name);
        let made = self.folder.create(&partial.0.name, access.mode.is_some(), predecessor);
        let mut file = made.trying_to("write a new", &self.path)?;
        write(&mut file)?;
        self.finish(file, old.is_some(), access)?;
        if let Some(Validator(script)) = validator {
            let what = format!("{self} is left as it was, because Validate");
            context.run(&what, shell::script_on(context, script, &partial.0.path)?)?;
        }
        if old.is_some() && self.status()? != old {
            return Err(failed(format!(
                "Another program changed {self} meanwhile, so it is left as it is."
            )));
        }
        self.folder.rename(&partial.0.name, &self.name).trying_to("replace", &self.path)
    }

    pub(crate) fn replace_link(&self, target: &Path) -> Result<()> {
        let partial = self.partial(None)?;
        self.folder.make_link(&partial.0.name, target).trying_to("make the link", &self.path)?;
        self.folder.rename(&partial.0.name, &self.name).trying_to("replace", &self.path)
    }

    /// Removes what a process that was killed has left beside this place.
    pub(crate) fn tidy_beside(&self) {
        tidy(&self.folder);
    }

    /// Likewise, in the folder here.
    pub(crate) fn tidy_within(&self) -> Result<()> {
        self.open_folder().map(|folder| tidy(&folder))
    }

    /// The mode comes last, since it is what opens the file to others.
    fn finish(&self, file: File, has_predecessor: bool, access: Access) -> Result<()> {
        let status = platform::status_of(&file).trying_to("look at the new", &self.path)?;
        let owned = Access { mode: None, ..access }.over(status);
        self.change_access(&file, status.access, owned)?;
        #[cfg(target_os = "linux")]
        if has_predecessor {
            let kept = super::extended::copy(&self.open()?.0, &file);
            kept.trying_to("keep the access list and attributes of", &self.path)?;
        }
        #[cfg(not(target_os = "linux"))]
        let _ = has_predecessor;
        // An access list has changed the mode.
        self.change_access(&file, Access { mode: None, ..owned }, access.over(status))?;
        let synced = file.sync_all();
        drop(file);
        synced.trying_to("write a new", &self.path)
    }

    fn partial(&self, extension: Option<OsString>) -> Result<Partial> {
        let number = PARTIALS_MADE.fetch_add(1, Ordering::Relaxed);
        let name = format!("{PARTIAL}{}-{number}", process::id());
        let name = extension.into_iter().fold(OsString::from(name), |mut name, extension| {
            name.extend([".".into(), extension]);
            name
        });
        let partial = Partial(Self::new(&self.folder, name)?);
        // A killed process may have had the same id, as in a container.
        partial.0.remove(Kind::File)?;
        Ok(partial)
    }
}

/// It is no failure of the resource that a leftover stays.
fn tidy(folder: &Folder) {
    for name in folder.names().unwrap_or_default() {
        let maker =
            name.to_str().and_then(|it| it.strip_prefix(PARTIAL)?.split('-').next()?.parse().ok());
        if maker.is_some_and(|id: u32| id != process::id() && !platform::is_running(id)) {
            _ = folder.remove(&name, Kind::File);
        }
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        _ = self.0.remove(Kind::File);
    }
}
