//! An expression that comes to nothing, in a built-in resource. Elsewhere that is an empty text, but
//! these would empty a file, remove the folder above the one that was meant, or take away a key.

use pipeline_model::{Diagnostic, Map, Result, Value};
use pipeline_resources::Property;

use super::{Analysis, Site};
use crate::resource::Resource;

impl Analysis<'_> {
    /// `values` are what the properties of `resource` have expanded to, as far as that is known.
    pub fn check_blanks(&self, resource: &Resource, values: &Map) -> Result<()> {
        for (property, site) in self.configuration.built_in_sites_of(resource) {
            let blank =
                values.get(&property.name).and_then(|value| self.blank_in(property, &site, value));
            if let Some(what) = blank {
                let help =
                    "Give it a default with coalesce, or skip the resource with a preCondition.";
                let error = Diagnostic::error("BlankProperty", format!("{} {what}", property.name));
                return Err(error.help(help).at(site.origin));
            }
        }
        Ok(())
    }

    fn blank_in(&self, property: &Property, site: &Site<'_>, value: &Value) -> Option<String> {
        let Self { host, evaluator, .. } = *self;
        let is_empty = |it: &Value| it.as_str() == Some("");
        let may_lack_a_name = |path: &str| path.split(['/', '\\']).any(str::is_empty);
        if let Some(absent) = evaluator.absent_in(host, site.text).first() {
            Some(format!("reads a key that is missing: {}", absent.describe()))
        } else if value.items().iter().any(is_empty) && evaluator.copies_null(host, site.text) {
            Some("comes to null. Check the variable or key that it reads.".to_owned())
        } else if property.is_path
            && value.as_str().is_some_and(may_lack_a_name)
            && evaluator.drops_a_name(host, site.text)
        {
            Some(
                "has a name in it that comes to nothing. Check the variable that it reads."
                    .to_owned(),
            )
        } else {
            None
        }
    }
}
