//! `Compare-DscRunnerConfiguration`: which nodes and resources a change touches.
//!
//! Each `side` is compiled. A node that differs becomes two lists of `subjects`, whose `fields` are
//! compared into `changes`, and equal changes of many nodes become one.

mod changes;
mod fields;
mod markdown;
mod modules;
mod node_list;
mod place;
mod side;
mod subjects;

use std::collections::BTreeSet;

use changes::Changes;
use modules::Modules;
use pipeline_model::{Arguments, Host, Result, Value, caseless};
use pipeline_runner::Job;
use side::Side;

pub fn compare(host: &dyn Host, job: &Job, arguments: &Arguments) -> Result<()> {
    let before = Side::before(host, job, arguments)?;
    let after = Side::after(host, job, arguments)?;
    let modules = Modules::changes(&before.modules(host, &after)?, &after.modules(host, &before)?);
    let is_rest_same = modules.is_empty()
        && Value::from(before.settings.clone()).is_identical(&after.settings.clone().into());
    let mut changes = Changes::new(modules);
    for name in before.nodes.keys().chain(after.nodes.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (before.nodes.get(name), after.nodes.get(name));
        let [old_document, new_document] =
            [old, new].map(|file| file.and_then(|it| it.compiled.as_ref()));
        if is_rest_same
            && old.map(|it| &it.name) == new.map(|it| &it.name)
            && old_document.zip(new_document).is_some_and(|(old, new)| old.is_identical(new))
        {
            continue;
        }
        let old = old.map(|file| before.describe(host, file)).transpose()?.flatten();
        let new = new.map(|file| after.describe(host, file)).transpose()?.flatten();
        changes.add_node(old.as_ref(), new.as_ref());
    }
    let groups = changes.into_groups();
    if arguments.text("As").is_some_and(|form| caseless::eq(form, "Markdown")) {
        host.output(markdown::of(&groups, before.is_incomplete()));
    } else {
        for group in &groups {
            host.output(group.to_object());
        }
    }
    Ok(())
}
