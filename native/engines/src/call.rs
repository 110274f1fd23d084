//! What the runner asks of an engine.

use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::{Map, Value};
use pipeline_remote::Channel;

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
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub method: Method,
    /// The part of the type before the slash.
    pub module_name: &'a str,
    /// The part of the type after the slash.
    pub name: &'a str,
    /// Expanded, and possibly holding secrets.
    pub properties: &'a Map,
    /// What the Target action returned; `None` for this machine.
    pub session: Option<&'a Value>,
    /// The way into that result's `PSSession`.
    pub channel: Option<&'a Rc<dyn Channel>>,
    /// Bounds a method that runs as a process.
    pub timeout: Option<Duration>,
    /// Whether the runner would use a `CurrentState` in place of a Get.
    pub wants_current_state: bool,
    /// Whether a Get is the next thing to happen to the resource, if this Test gives a verdict.
    pub get_follows: bool,
}

impl<'a> Call<'a> {
    pub(crate) fn resource_type(&self) -> ResourceType<'a> {
        ResourceType { module_name: self.module_name, name: self.name }
    }
}

/// A resource as its file declares it, before anything is expanded.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a> {
    pub identity: &'a str,
    pub module_name: &'a str,
    pub name: &'a str,
    pub resource: &'a Map,
    pub is_local: bool,
}

impl<'a> Declared<'a> {
    pub(crate) fn resource_type(&self) -> ResourceType<'a> {
        ResourceType { module_name: self.module_name, name: self.name }
    }
}

/// The two halves of a resource's `type`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceType<'a> {
    pub module_name: &'a str,
    pub name: &'a str,
}

impl fmt::Display for ResourceType<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.module_name, self.name)
    }
}
