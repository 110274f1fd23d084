//! What each resource's Get returned, or why there is nothing to read.

use std::collections::HashMap;

use pipeline_model::caseless::Caseless;
use pipeline_model::{Diagnostic, Result, Text, Value, suggest};
use pipeline_plan::{Resource, meant_by_reference};

#[derive(Clone, Debug)]
pub(super) enum Output {
    NotRunYet,
    Skipped,
    /// By `-Tag` or `-SkipTag`, so a full run would have had its output.
    LeftOut,
    /// The resource failed before its Get.
    Failed,
    GetThrew,
    Returned(Value),
}

#[derive(Default)]
pub(super) struct Outputs {
    /// Of the latest resource with each name.
    by_name: HashMap<Caseless<Text>, Output>,
    by_identity: HashMap<Text, Value>,
}

impl Outputs {
    pub(super) fn expecting(resources: &[Resource]) -> Self {
        let names = resources.iter().map(|it| (Caseless(it.name.clone()), Output::NotRunYet));
        Self { by_name: names.collect(), by_identity: HashMap::new() }
    }

    pub(super) fn store(&mut self, resource: &Resource, output: Output) {
        let known =
            self.by_name.entry(Caseless(resource.name.clone())).or_insert(Output::NotRunYet);
        match (&output, &*known) {
            (Output::Returned(value), _) => {
                self.by_identity.insert(resource.identity.clone(), value.clone());
            }
            // Two resources of one name are often alternatives, of which a condition picks one.
            (
                Output::Skipped | Output::LeftOut,
                Output::Returned(_) | Output::Failed | Output::GetThrew,
            )
            | (Output::Skipped, Output::LeftOut) => return,
            _ => {}
        }
        *known = output;
    }

    pub(super) fn of_identity(&self, identity: &Text) -> Option<Value> {
        self.by_identity.get(identity).cloned()
    }

    /// A condition or a script may ask about a resource that was skipped, or that only other nodes
    /// have, and gets null. A property may not: the null would be applied.
    pub(super) fn reference(&self, name: &str, is_for_property: bool) -> Result<Value> {
        let (cause, help) = match self.by_name.get(&Caseless(Text::from(name))) {
            Some(Output::Returned(value)) => return Ok(value.clone()),
            Some(Output::GetThrew) => ("its Get threw", None),
            Some(Output::Failed) => ("it failed before its Get", None),
            Some(Output::LeftOut) => (
                "-Tag or -SkipTag leaves it out",
                Some("Give both resources the same tags.".to_owned()),
            ),
            Some(Output::NotRunYet) => {
                ("it has not run yet", Some("Add it to this resource's 'dependsOn'.".to_owned()))
            }
            Some(Output::Skipped) if is_for_property => {
                ("it was skipped", Some("Give both resources the same preCondition.".to_owned()))
            }
            Some(Output::Skipped) => return Ok(Value::Null),
            None => {
                let mut names: Vec<_> = self.by_name.keys().map(|known| &*known.0).collect();
                names.sort_unstable();
                let meant = meant_by_reference(name, &names);
                if meant.is_none() && !is_for_property {
                    return Ok(Value::Null);
                }
                let help = suggest::did_you_mean(meant.unwrap_or(name), names.iter().copied());
                ("the file has no resource of that name", help)
            }
        };
        let message = format!("There is no output of '{name}' for reference: {cause}.");
        let mut error = Diagnostic::error("NoOutputYet", message);
        error.help = help;
        Err(error)
    }
}
