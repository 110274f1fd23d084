//! The secrets that a node will use, found before any node runs.
//!
//! One node's secret can turn up in what another finds on its host. So the run learns them all at the
//! start, and every node is redacted alike, in whichever order and whichever worker it runs.

use pipeline_expression::{Reads, may_read, sensitive_in_environment};
use pipeline_hooks::foreseen_password;
use pipeline_ledger::Mode;
use pipeline_model::{Host, Map};
use pipeline_plan::{Configuration, Credential};

use crate::runner::Runner;
use crate::usable_actions;

/// One that cannot be had fails its own node, in that node's turn.
pub(crate) fn learn(host: &dyn Host, runner: &Runner, configuration: &Configuration) {
    for site in configuration.sites() {
        for name in sensitive_in_environment(site.text) {
            host.keep_variable_secret(&name);
        }
    }
    if runner.job.options.mode == Mode::DryRun {
        return;
    }
    _ = configuration.secrets.open(host, &runner.vault);
    let analysis = runner.analysis(host, configuration);
    for site in configuration.sites().filter(|site| may_read(site.text, &[Reads::Secret])) {
        let calls = analysis.inputs(&site).unwrap_or_default().usage.calls.into_iter();
        for name in calls
            .filter(|it| it.function.reads() == Reads::Secret)
            .filter_map(|it| it.literal_argument)
        {
            _ = pipeline_secrets::from_environment(host, &name);
        }
    }
    for block in credential_blocks(configuration) {
        let revealed = runner.vault.reveal_block(host, block).unwrap_or_default();
        if let Some(password) = foreseen_password(host, &runner.job.options.catalog, &revealed) {
            host.keep_secret(&password);
        }
    }
}

/// The credential blocks whose secrets are known only once the node has fetched them.
pub(crate) fn fetched_by_scripts(
    host: &dyn Host,
    runner: &Runner,
    configuration: &Configuration,
) -> Vec<Map> {
    let is_foreseen =
        |block: &&Map| foreseen_password(host, &runner.job.options.catalog, block).is_some();
    credential_blocks(configuration)
        .into_iter()
        .filter(|block| !is_foreseen(block))
        .cloned()
        .collect()
}

/// Each once.
fn credential_blocks(configuration: &Configuration) -> Vec<&Map> {
    let mut blocks = Vec::new();
    for (_, Credential { block, .. }) in
        configuration.resources.iter().flat_map(usable_actions::credentials)
    {
        if !blocks.contains(&block) {
            blocks.push(block);
        }
    }
    blocks
}
