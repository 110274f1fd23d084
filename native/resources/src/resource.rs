//! What every built-in resource does.

use std::fmt;
use std::path::Path;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Blob, Context, Source, SourceKind};

/// A resource with its properties. It has no `Debug`, since any of them may be a secret.
pub trait Resource {
    /// Changes nothing. What another resource may yet provide is a difference, not an error.
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>>;

    /// Does only what is still needed, since a notification sets a resource that has not drifted.
    fn set(&self, context: &Context<'_>) -> Result<()>;

    /// What `reference` and `using` give.
    fn get(&self, context: &Context<'_>) -> Result<Value>;

    fn nature(&self) -> Nature {
        Nature::State
    }

    /// The folder that it empties of all else, for which it needs [`Context::neighbours`].
    fn purges(&self) -> Option<&Path> {
        None
    }
}

/// What is known of a resource's type before it runs.
pub(crate) trait Properties: Resource + DeserializeOwned + JsonSchema + 'static {
    const MODULE: &str = crate::MODULE;
    /// The properties that tell one instance from another.
    const KEYS: &[&str];
    /// Those that are run by a shell.
    const CODE: &[&str] = &[];
    /// Those that name something on the disk.
    const PATHS: &[&str] = &[];
    /// Those that name what it keeps on the disk, which a purge spares. The last one's path starts in the one before.
    const PLACE: &[&str] = &[];
    /// The one with which it copies into that place from elsewhere on its machine.
    const FILLED_BY: Option<&str> = None;
    /// Those that can say when it is needed, in words. Without one it is an [`Action`](Nature::Action).
    const GUARDS: &str = "";
    /// What its property `Source` names.
    const SOURCE: Option<SourceKind> = None;
    const NEEDS_LINUX: bool = false;
    /// Whether its Set is complete only once the machine has restarted.
    const RESTARTS: bool = false;

    /// Fails for properties that do not go together.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// How a resource's Set relates to its Test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nature {
    /// After Set, Test passes.
    #[default]
    State,
    /// Set changes nothing, so a Test that finds a difference is the last word.
    Check,
    /// Test never passes, so something else must say when to Set.
    Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// A property, or a part of one, such as a file of a folder.
    pub name: String,
    pub desired: Value,
    pub actual: Value,
    /// The files of the source that a Set copies to mend it.
    pub lacking: Vec<Blob>,
    /// What is there in place of the one file that is lacking, if it is a text that may be shown.
    pub(crate) actual_text: Option<String>,
}

impl Difference {
    pub(crate) fn new(name: &str, desired: impl Into<Value>, actual: impl Into<Value>) -> Self {
        let (desired, actual) = (desired.into(), actual.into());
        Self { name: name.to_owned(), desired, actual, lacking: Vec::new(), actual_text: None }
    }

    pub(crate) fn mended_by<'a>(self, blobs: impl IntoIterator<Item = &'a Blob>) -> Self {
        Self { lacking: blobs.into_iter().cloned().collect(), ..self }
    }

    /// Puts two texts in the place of their hashes, so that a report can show the lines that differ.
    /// It is for the machine that has the `source`, which need not be the one that was tested.
    pub fn in_words(mut self, source: Option<&Source>) -> Result<Self> {
        if let (Some(actual), Some(Source::File(blob))) = (self.actual_text.take(), source)
            && let Some(desired) = blob.text()?
        {
            (self.desired, self.actual) = (desired.into(), actual.into());
        }
        Ok(self)
    }

    /// There is none for a property that is not given.
    pub(crate) fn between<T>(name: &str, desired: Option<T>, actual: T) -> Option<Self>
    where
        T: PartialEq + Into<Value>,
    {
        desired.filter(|it| *it != actual).map(|desired| Self::new(name, desired, actual))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{}: desired {}, actual {}.", self.name, self.desired, self.actual)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub(crate) enum Ensure {
    #[default]
    Present,
    Absent,
}

impl Ensure {
    pub(crate) fn of(is_present: bool) -> Self {
        if is_present { Self::Present } else { Self::Absent }
    }

    pub(crate) fn difference(self, is_present: bool) -> Option<Difference> {
        Difference::between("Ensure", Some(self), Self::of(is_present))
    }
}

impl From<Ensure> for Value {
    fn from(ensure: Ensure) -> Self {
        serde_json::json!(ensure)
    }
}
