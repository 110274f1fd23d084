//! `dsc resource list`, asked once in a run.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pipeline_model::{Host, Result};
use pipeline_process::{Command, Output};
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listed {
    #[serde(rename = "type")]
    pub type_name: String,
    pub kind: Option<String>,
    pub path: Option<PathBuf>,
    pub require_adapter: Option<String>,
    #[serde(default)]
    pub manifest: Json,
}

/// A list that `dsc` fails to give is empty: the call that needs the type will say what is wrong.
#[derive(Default)]
pub(crate) struct Listing {
    own: OnceCell<Vec<Listed>>,
    adapted: OnceCell<Vec<Listed>>,
}

impl Listing {
    /// The resources that have a manifest.
    pub(crate) fn own(
        &self,
        host: &dyn Host,
        dsc: &Path,
        timeout: Option<Duration>,
    ) -> Result<&[Listed]> {
        once(&self.own, host, || {
            Command::new(host, dsc).args(["resource", "list"]).timeout(timeout)
        })
    }

    /// The resources that adapters offer. Asking takes seconds.
    pub(crate) fn adapted(
        &self,
        host: &dyn Host,
        dsc: &Path,
        timeout: Option<Duration>,
    ) -> Result<&[Listed]> {
        once(&self.adapted, host, || {
            Command::new(host, dsc).args(["resource", "list", "--adapter", "*"]).timeout(timeout)
        })
    }
}

fn once<'a>(
    list: &'a OnceCell<Vec<Listed>>,
    host: &dyn Host,
    command: impl FnOnce() -> Command,
) -> Result<&'a [Listed]> {
    if let Some(known) = list.get() {
        return Ok(known);
    }
    let output = command().run(host.cancellation()).ok().filter(Output::succeeded);
    host.cancellation().check()?;
    let lines = output.iter().flat_map(|output| output.stdout.lines());
    Ok(list.get_or_init(|| lines.filter_map(|line| serde_json::from_str(line).ok()).collect()))
}
