//! Holding a resource's input and states to its schema.

use jsonschema::Validator;
use pipeline_model::Result;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::launch::Launcher;
use super::manifest::{Operation, SchemaSource};

impl Launcher<'_> {
    /// `what` names `state` in the error.
    pub(super) fn validate(&self, what: &str, state: &Json) -> Result<()> {
        let problem = match &self.resource.manifest.validate {
            Some(operation) => self.ask_resource(operation, state)?,
            None => self.validator()?.validate(state).err().map(|error| {
                match error.instance_path().as_str() {
                    "" => error.to_string(),
                    place => format!("at '{place}', {error}"),
                }
            }),
        };
        problem.map_or(Ok(()), |problem| {
            let why = format!("{what} does not match its schema: {}", self.request.quote(&problem));
            Err(self.failure("SchemaViolation", why))
        })
    }

    pub(super) fn parse<T: DeserializeOwned>(
        &self,
        operation: &Operation,
        text: &str,
    ) -> Result<T> {
        serde_json::from_str(text).map_err(|reason| {
            let why = format!(
                "'{}' did not print the JSON that its manifest promises: {}. The output began: {}",
                operation.executable,
                self.request.excerpt(&reason.to_string()),
                self.request.excerpt(text)
            );
            self.failure("InvalidResourceOutput", why)
        })
    }

    fn ask_resource(&self, operation: &Operation, state: &Json) -> Result<Option<String>> {
        let answer: Json = self.parse(operation, &self.run(operation, Some(state))?)?;
        let reason = answer["reason"].as_str().unwrap_or("the resource gave no reason");
        Ok((answer["valid"] != true).then(|| reason.to_owned()))
    }

    /// Fetches the schema on first use.
    pub(super) fn schema(&self) -> Result<&Json> {
        if let Some(schema) = self.resource.schema.get() {
            return Ok(schema);
        }
        let schema = match &self.resource.manifest.schema {
            Some(SchemaSource::Embedded(schema)) => schema.clone(),
            Some(SchemaSource::Command(operation)) => {
                self.parse(operation, &self.run(operation, None)?)?
            }
            None => return Err(self.failure("InvalidManifest", "its manifest has no schema.")),
        };
        Ok(self.resource.schema.get_or_init(|| schema))
    }

    /// Compiles the schema on first use.
    fn validator(&self) -> Result<&Validator> {
        if let Some(validator) = self.resource.validator.get() {
            return Ok(validator);
        }
        let validator = Validator::new(self.schema()?).map_err(|error| {
            self.failure("InvalidManifest", format!("its schema cannot be used: {error}"))
        })?;
        Ok(self.resource.validator.get_or_init(|| validator))
    }
}
