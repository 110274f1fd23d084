//! Calling a resource, in a form that can travel to the machine on which it runs.

use std::borrow::Cow;
use std::time::Duration;

use pipeline_model::host::Cancellation;
use pipeline_model::{Fault, Result};
use pipeline_process::Environment;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::failed;
use crate::{Context, Difference, Neighbour, Resource, Source, Supply};

/// The fields from `timeout` on are those of a [`Context`]. It has no `Debug`, since it holds secrets.
#[derive(Serialize, Deserialize)]
pub struct Call<'a> {
    /// The two parts of the type.
    pub module: String,
    pub name: String,
    pub properties: Map<String, Value>,
    pub methods: Methods,
    /// For each method.
    pub timeout: Option<Duration>,
    pub is_notified: bool,
    pub follows_failure: bool,
    pub holds_secret: bool,
    pub source: Option<Cow<'a, Source>>,
    pub neighbours: Vec<Neighbour>,
}

/// They are called in this order, up to the first that fails. Together they cost one round trip.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Methods {
    pub set: bool,
    pub test: bool,
    pub get: bool,
}

/// `None` for a method that was not called.
#[derive(Serialize, Deserialize)]
pub struct Answers {
    pub set: Option<Result<(), Fault>>,
    pub test: Option<Result<Vec<Difference>, Fault>>,
    pub get: Option<Result<Value, Fault>>,
}

impl Methods {
    pub fn count(self) -> u32 {
        [self.set, self.test, self.get].into_iter().map(u32::from).sum()
    }
}

impl Call<'_> {
    /// Calls the methods on this machine. It fails when the resource cannot run here at all.
    pub fn perform(
        &self,
        environment: &Environment,
        supply: &dyn Supply,
        cancellation: &Cancellation,
    ) -> Result<Answers> {
        let resource = self.resource()?;
        let context = || Context {
            timeout: self.timeout,
            is_notified: self.is_notified,
            follows_failure: self.follows_failure,
            holds_secret: self.holds_secret,
            source: self.source.as_deref(),
            supply,
            neighbours: &self.neighbours,
            ..Context::new(environment.clone(), cancellation)
        };
        let set = self.methods.set.then(|| resource.set(&context()).map_err(Fault::from));
        let goes_on = !matches!(set, Some(Err(_)));
        let test =
            (goes_on && self.methods.test).then(|| resource.test(&context()).map_err(Fault::from));
        let goes_on = goes_on && !matches!(test, Some(Err(_)));
        let get =
            (goes_on && self.methods.get).then(|| resource.get(&context()).map_err(Fault::from));
        if !goes_on || matches!(get, Some(Err(_))) {
            cancellation.check()?;
        }
        Ok(Answers { set, test, get })
    }

    fn resource(&self) -> Result<Box<dyn Resource>> {
        let Self { module, name, .. } = self;
        match crate::find(module, name) {
            None => Err(failed(format!("There is no resource [{module}/{name}]."))),
            Some(definition) if definition.needs_linux && !cfg!(target_os = "linux") => {
                Err(failed(format!("[{module}/{name}] runs only on Linux.")))
            }
            Some(definition) => definition.parse(self.properties.clone()),
        }
    }
}
