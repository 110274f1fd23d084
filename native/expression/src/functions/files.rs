//! `fileText` and `template`.

use std::rc::Rc;

use pipeline_model::host::RunningFile;
use pipeline_model::{Category, Diagnostic, Host, Map, Result, Value};
use pipeline_template::Template;

use crate::read::FACTS_VARIABLE;
use crate::vocabulary::Function;

pub(super) fn text(host: &dyn Host, path: &str) -> Result<Value> {
    Ok(running_file(host)?.file_text(path)?.into())
}

pub(super) fn render(host: &dyn Host, path: &str) -> Result<Value> {
    let file = running_file(host)?;
    let template = Template::load(|path| file.file_text(path), path)?;
    let mut variables = Map::new();
    for name in template.names.keys() {
        if let Some(value) = look_up(host, &*file, name) {
            variables.insert(name.as_str(), host.copy_as_data(&value)?);
        }
    }
    Ok(template.render(variables)?.into())
}

/// As `$Name` would, but nothing of the caller's session shows through.
fn look_up(host: &dyn Host, file: &dyn RunningFile, name: &str) -> Option<Value> {
    file.parameter(name).or_else(|| file.variable(name)).or_else(|| {
        if name.eq_ignore_ascii_case(FACTS_VARIABLE) {
            return host.variable(&format!("script:{FACTS_VARIABLE}"));
        }
        name.eq_ignore_ascii_case(Function::NodeName.name()).then(|| file.node_name().into())
    })
}

fn running_file(host: &dyn Host) -> Result<Rc<dyn RunningFile>> {
    host.running_file().ok_or_else(|| {
        Diagnostic::error("NoRunningFile", "A file can be read only by a resource, as it runs.")
            .category(Category::InvalidOperation)
    })
}
