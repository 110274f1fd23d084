//! When a variable or a key that a handler takes its value from, and that is not there, is a mistake.

use pipeline_expression::Absent;
use pipeline_model::{Diagnostic, Map, Result, caseless, suggest};

use super::Interpreter;
use crate::nodes;
use crate::problems::Problems;
use crate::tree::Item;

impl Interpreter<'_> {
    pub(super) fn refuse_absent(&self, code: &str, locals: &Map) -> Result<()> {
        if let Some(name) = self.evaluator.undefined_variable(self.host, code, locals) {
            let help = format!(
                "A handler sees $Node, $Datum and $File. To leave a variable of the node for the run, write `{name}."
            );
            return Err(
                Diagnostic::error("HandlerFailed", format!("{name} is not defined.")).help(help)
            );
        }
        if self.evaluator.asks_for_node_name(self.host, code) {
            return Err(Diagnostic::error("HandlerFailed", "nodeName gives nothing in a handler.")
                .help("Write $Node.Project. To leave the call for the run, write `$(nodeName)."));
        }
        self.evaluator.absent_keys(self.host, code, locals).iter().try_for_each(|it| self.judge(it))
    }

    /// Any key of `$Datum` is a mistake. A node may lack one, so only a slip counts there.
    fn judge(&self, absent: &Absent) -> Result<()> {
        let Absent { variable, found, key, within, may_be_meant } = absent;
        let is_datum = caseless::eq(variable, "Datum");
        let is_slip = || {
            let is_own_key = caseless::eq(variable, "Node") && found.is_empty();
            is_own_key
                && suggest::slip_for(key, within.keys()).is_some()
                && !self.keys_of_any_node().contains_key(key)
        };
        if *may_be_meant || (!is_datum && !is_slip()) {
            return Ok(());
        }
        // `$Datum` holds only the files that the code names.
        let folder = found.iter().try_fold(self.tree, |item, name| item.child(name).ok()?);
        let files = folder.filter(|it| is_datum && it.is_folder()).into_iter();
        let meant = suggest::did_you_mean(key, within.keys().chain(files.flat_map(Item::names)));
        let optional = "If it is optional, give a default with ??.";
        Err(Diagnostic::error("HandlerFailed", absent.describe())
            .help(meant.map_or_else(|| optional.to_owned(), |meant| format!("{meant} {optional}"))))
    }

    fn keys_of_any_node(&self) -> &Map {
        self.node_keys.get_or_init(|| {
            let nodes = nodes::discover(self.tree, |_| false, &Problems::default());
            let files: Vec<_> =
                nodes.values().filter_map(|node| node.data(self.tree).ok()).collect();
            files.iter().flat_map(Map::entries).cloned().collect()
        })
    }
}
