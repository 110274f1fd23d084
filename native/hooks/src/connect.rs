//! The Connect hook, which authenticates once per run.

use pipeline_model::actions::{Action, Catalog, Hook};
use pipeline_model::{Handle, Host, Map, Result, Value};

/// Runs the Connect action; an inline one wins over the name.
pub fn connect(
    host: &dyn Host,
    catalog: &Catalog,
    name: &str,
    inline: Option<&Handle>,
    context: &Value,
) -> Result<()> {
    let context = if context.is_null() { Map::new().into() } else { context.clone() };
    if let Some(block) = inline {
        return host.call_inline(block, context).map(drop);
    }
    match catalog.find(Hook::Connect, name, &[("None", ())])? {
        Action::Script(script) => script.call(host, context).map(drop),
        Action::BuiltIn(()) => Ok(()),
    }
}
