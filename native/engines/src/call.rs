//! What the runner asks of an engine.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::{Category, Diagnostic, Failure, Map, Result, Value};
use pipeline_plan::Resource;
use pipeline_remote::{Account, Detour, Machine, ResourceRuntime};

use crate::Surroundings;

pub(crate) const MORE_TIME: &str =
    "Raise the resource's timeoutSeconds, or the TimeoutSeconds setting.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Test,
    Set,
    Get,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Test => "Test",
            Self::Set => "Set",
            Self::Get => "Get",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// One method of one resource.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub method: Method,
    /// The part of the type before the slash.
    pub module_name: &'a str,
    /// The part of the type after the slash.
    pub name: &'a str,
    /// Expanded, and possibly holding secrets.
    pub properties: &'a Map,
    pub machine: &'a dyn Machine,
    /// What the Target action returned; null for the runner itself.
    pub session: &'a Value,
    /// Bounds a method that runs as a process.
    pub timeout: Option<Duration>,
    /// Whether the runner would use a `CurrentState` in place of a Get.
    pub wants_current_state: bool,
    /// Whether a Test is to verify this Set.
    pub test_follows: bool,
    /// Whether a Get may be made along with this method, to be used unless the resource is changed later.
    pub get_follows: bool,
    pub surroundings: Surroundings<'a>,
    pub elsewhere: Elsewhere<'a>,
}

/// The other ways into a call's machine.
#[derive(Clone, Copy)]
pub struct Elsewhere<'a> {
    /// The account to run as. It is never among the properties then.
    pub run_as: Option<&'a Account>,
    pub detour: &'a dyn Fn(&Detour) -> Result<Rc<dyn Machine>>,
}

impl Default for Elsewhere<'_> {
    fn default() -> Self {
        Self {
            run_as: None,
            detour: &|_| {
                Err(Diagnostic::error("NoSession", "There is no other way into this machine."))
            },
        }
    }
}

impl<'a> Call<'a> {
    pub(crate) fn resource_type(&self) -> ResourceType<'a> {
        ResourceType { module_name: self.module_name, name: self.name }
    }

    /// Gives `work` this call, on its machine as the account that it is to run as.
    pub(crate) fn as_its_account<T>(&self, work: impl FnOnce(&Call<'_>) -> Result<T>) -> Result<T> {
        let Some(account) = self.elsewhere.run_as else { return work(self) };
        let machine = (self.elsewhere.detour)(&Detour::Account(account.clone()))?;
        work(&Call { machine: &*machine, ..*self })
    }

    /// Where the resource is to run.
    pub(crate) fn runtime(&self) -> Result<&'a dyn ResourceRuntime> {
        self.machine.runtime().ok_or_else(|| {
            let message = format!(
                "A remote target was resolved for [{}] with no PSSession.",
                self.resource_type()
            );
            Diagnostic::error("SessionRequired", message)
                .category(Category::InvalidOperation)
                .help("Use a Target action that returns a PSSession, such as WinRM or SSH.")
        })
    }

    /// Names the method and the resource in `error`, if that says that their time was up.
    pub(crate) fn explain_timeout(&self, mut error: Diagnostic) -> Diagnostic {
        if !error.is(Failure::TimedOut) {
            return error;
        }
        let (method, type_name) = (self.method, self.resource_type());
        error.message = format!("{method} failed for [{type_name}]: {error}");
        error.help(MORE_TIME)
    }
}

/// The two halves of a resource's `type`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceType<'a> {
    pub module_name: &'a str,
    pub name: &'a str,
}

impl<'a> ResourceType<'a> {
    /// `None` for a resource without a usable type, which fails on its own.
    pub(crate) fn of(resource: &'a Resource) -> Option<Self> {
        resource.split_type().map(|(module_name, name)| Self { module_name, name })
    }
}

impl fmt::Display for ResourceType<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.module_name, self.name)
    }
}
