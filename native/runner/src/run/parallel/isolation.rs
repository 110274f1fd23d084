//! Which nodes need a process of their own.
//!
//! A process gives a node its own environment, and costs seconds and much memory. A node that runs
//! nothing of the user's on the runner cannot observe the environment, and needs only a runspace.

use pipeline_engines::Engine;
use pipeline_model::actions::Hook;
use pipeline_model::{Host, Text, Value, caseless};
use pipeline_plan::{Configuration, Credential, Resource, Transport};

use crate::runner::Runner;
use crate::usable_actions;
use crate::workers::Isolation;

/// Whether code of the user's takes part in every node of the run.
pub(super) fn runs_users_code(host: &dyn Host, runner: &Runner) -> bool {
    let has_own_engine = matches!(
        runner.select_engine(host, None).engine,
        Ok(Engine::Inline(_) | Engine::Custom(_))
    );
    has_own_engine
        || runner.job.connects()
        || runner.rules.has_scripts()
        || runner.reporting.runs_users_code()
}

pub(super) fn needed_by(
    host: &dyn Host,
    runner: &Runner,
    configuration: &Configuration,
) -> Isolation {
    let analysis = runner.analysis(host, configuration);
    let team_credentials: Vec<_> =
        runner.job.options.catalog.team_actions(Hook::Credential).collect();
    let is_remote_only = configuration
        .resources
        .iter()
        .all(|it| is_remote_only(configuration, it, &team_credentials))
        && configuration
            .sites()
            .all(|site| analysis.inputs(&site).is_ok_and(|it| !it.observes_environment()));
    if is_remote_only { Isolation::Runspace } else { Isolation::Process }
}

fn is_remote_only(
    configuration: &Configuration,
    resource: &Resource,
    team_credentials: &[Text],
) -> bool {
    matches!(resource.target.transport, Transport::Ssh | Transport::WinRm)
        && !resource.has_scripts()
        && usable_actions::credentials(resource).all(|(_, credential)| {
            !team_credentials.iter().any(|own| caseless::eq(own, &credential.action))
                && !names_variable(configuration, credential)
        })
}

/// The Environment action could be reading one of the file's own variables.
fn names_variable(configuration: &Configuration, credential: &Credential) -> bool {
    credential
        .block
        .values()
        .filter_map(Value::as_str)
        .any(|name| configuration.published(name).is_some())
}
