//! The composites of modules in a document that is not compiled.

use std::cell::{OnceCell, RefCell};

use pipeline_import::Importer;
use pipeline_model::{Map, Result, Text, Value};
use pipeline_plan::{fail_on_any, list_copied_secrets};

use crate::composites::{Composites, Installed};
use crate::problems::Problems;

/// `document` with their members in place of their instances. `None` when it has none.
pub fn expand_installed(
    importer: &Importer<'_>,
    node_name: &Text,
    document: &Value,
) -> Result<Option<Map>> {
    let Some(written) = document.as_map() else { return Ok(None) };
    let (notes, problems, composites) =
        (RefCell::default(), Problems::default(), Composites::default());
    let installed = Installed {
        importer,
        document: written,
        node_name,
        node: &|| Ok(Map::new()),
        permit: &|_, _, _| Ok(()),
        notes: &notes,
        values: OnceCell::new(),
    };
    let mut resources =
        written.get("resources").into_iter().flat_map(Value::items).filter_map(Value::as_map);
    if !resources.any(|it| installed.may_be_instance(it)) {
        return Ok(None);
    }
    let mut expanded = written.clone();
    let instances = composites.expand(&mut expanded, node_name, Some(&installed), &problems);
    fail_on_any(problems.into_vec())?;
    list_copied_secrets(&mut expanded, &composites.arguments_of(&instances).collect::<Vec<_>>());
    notes.take().write(&mut expanded);
    Ok(Some(expanded))
}
