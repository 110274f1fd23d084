//! DSC v3 command resources, run straight from their manifests.
//!
//! Each method takes the steps that `dsc resource <verb>` takes, and builds the document that it
//! would print.

mod comparison;
pub(crate) mod discovery;
mod launch;
mod manifest;
pub(crate) mod search_path;
mod validation;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use comparison::{differing, differing_under, masked};
use jsonschema::Validator;
use launch::Launcher;
use manifest::{Manifest, Operation, ReturnKind};
use pipeline_model::Result;
use serde_json::{Value as Json, json};

use crate::v3::Request;
use crate::{Method, MethodResult};

pub(crate) struct CommandResource {
    /// As the manifest spells it.
    type_name: String,
    directory: PathBuf,
    manifest: Manifest,
    schema: OnceCell<Json>,
    validator: OnceCell<Validator>,
}

impl CommandResource {
    fn new(type_name: &str, directory: &Path, manifest: Manifest) -> Self {
        let (type_name, directory) = (type_name.to_owned(), directory.to_owned());
        Self { type_name, directory, manifest, schema: OnceCell::new(), validator: OnceCell::new() }
    }

    pub(crate) fn deprecation(&self) -> Option<&str> {
        self.manifest.deprecation_message.as_deref()
    }

    pub(crate) fn invoke(&self, request: &Request<'_>) -> Result<MethodResult> {
        request.host.verbose(|| {
            let input = request.payload.redacted_json();
            request.say(format!("{} [{}] with {input}", request.call.method, self.type_name))
        });
        let launcher = Launcher::new(request, self);
        let desired = serde_json::from_str(&request.payload.json)
            .map_err(|error| launcher.failure("InvalidProperties", error))?;
        launcher.validate("the input", &desired)?;
        let instance = Instance { launcher, manifest: &self.manifest, desired };
        request.result(&match request.call.method {
            Method::Test => instance.test()?,
            Method::Set => instance.set()?,
            Method::Get => json!({ "actualState": instance.get()? }),
        })
    }
}

struct Instance<'a> {
    launcher: Launcher<'a>,
    manifest: &'a Manifest,
    desired: Json,
}

/// What a test or set reports by itself.
struct Returned {
    state: Json,
    names: Option<Vec<String>>,
}

impl Instance<'_> {
    fn get(&self) -> Result<Json> {
        let get = self.required("get", self.manifest.get.as_ref())?;
        self.state(get, &self.launcher.run(get, Some(&self.desired))?)
    }

    fn test(&self) -> Result<Json> {
        let returned = self.manifest.test.as_ref().map(|test| self.run(test)).transpose()?;
        let (stated, Returned { state, names }) = match returned.flatten() {
            Some(returned) => (self.stated_verdict(&returned.state)?, returned),
            None => (None, Returned { state: self.get()?, names: None }),
        };
        let schema = self.schema_for_comparing()?.unwrap_or(&Json::Null);
        let names = names.unwrap_or_else(|| differing_under(schema, &self.desired, &state));
        Ok(json!({
            "desiredState": masked(&self.desired),
            "actualState": state,
            "inDesiredState": stated.unwrap_or(names.is_empty()),
            "differingProperties": names,
        }))
    }

    /// A resource that validates its own input may have no schema that can be read.
    fn schema_for_comparing(&self) -> Result<Option<&Json>> {
        match self.manifest.test.is_none().then(|| self.launcher.schema()) {
            Some(Err(error)) if error.is_cancellation() => Err(error),
            schema => Ok(schema.and_then(Result::ok)),
        }
    }

    fn set(&self) -> Result<Json> {
        let Manifest { set, delete, .. } = self.manifest;
        let handles_exist = set.as_ref().is_some_and(|set| set.handles_exist == Some(true));
        if let Some(delete) =
            delete.as_ref().filter(|_| self.desired["_exist"] == false && !handles_exist)
        {
            return self.delete(delete);
        }
        let set = self.required("set", set.as_ref())?;
        let before = self.get()?;
        let Returned { state: after, names } = match self.run(set)? {
            Some(returned) => returned,
            None => Returned { state: self.get()?, names: None },
        };
        let changed = names.unwrap_or_else(|| differing(&after, &before));
        Ok(
            json!({ "beforeState": masked(&before), "afterState": after, "changedProperties": changed }),
        )
    }

    fn delete(&self, delete: &Operation) -> Result<Json> {
        let before = self.get()?;
        self.launcher.run(delete, Some(&self.desired))?;
        let after = self.get()?;
        let changed = differing(&before, &after);
        Ok(json!({ "beforeState": before, "afterState": after, "changedProperties": changed }))
    }

    /// `None` when the manifest says that the output means nothing.
    fn run(&self, operation: &Operation) -> Result<Option<Returned>> {
        let output = self.launcher.run(operation, Some(&self.desired))?;
        let (state, names) = match operation.returns {
            None => return Ok(None),
            Some(ReturnKind::State) => (&*output, None),
            Some(ReturnKind::StateAndDiff) => {
                let mut lines = output.lines();
                (lines.next().unwrap_or_default(), Some(lines.next().unwrap_or_default()))
            }
        };
        let state = self.state(operation, state)?;
        let names = names.map(|line| self.launcher.parse(operation, line)).transpose()?;
        Ok(Some(Returned { state, names }))
    }

    fn state(&self, operation: &Operation, text: &str) -> Result<Json> {
        let state = self.launcher.parse(operation, text)?;
        self.launcher.validate("the state that it returned", &state)?;
        Ok(state)
    }

    fn stated_verdict(&self, state: &Json) -> Result<Option<bool>> {
        let not_boolean = || {
            self.launcher.failure("InvalidResourceOutput", "its _inDesiredState is not a boolean.")
        };
        state
            .get("_inDesiredState")
            .map(|stated| stated.as_bool().ok_or_else(not_boolean))
            .transpose()
    }

    fn required<'m>(&self, name: &str, operation: Option<&'m Operation>) -> Result<&'m Operation> {
        operation.ok_or_else(|| {
            self.launcher.failure(
                "OperationNotImplemented",
                format!("the resource does not implement '{name}'."),
            )
        })
    }
}
