//! Having PowerShell describe the runner's modules, which costs as much as a small node does.

use std::fs::File;
use std::path::PathBuf;

use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Value, document, files};
use sha2::{Digest, Sha256};

/// By default it keeps nothing, since a local resource may install or upgrade a module.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    folder: Option<PathBuf>,
}

impl Catalogue {
    /// For workers that apply nothing to the runner: the first to ask leaves its answer in `folder` for the others.
    pub fn shared_in(folder: PathBuf) -> Self {
        Self { folder: Some(folder) }
    }

    /// The output of `Private/<script>.ps1`, as a list of plain data.
    pub(crate) fn describe(
        &self,
        host: &dyn Host,
        script: &str,
        parameters: &Map,
    ) -> Result<Value> {
        let ask = || host.copy_as_data(&host.call(Script::Private(script), parameters)?.into());
        let Some(folder) = &self.folder else { return ask() };
        let question =
            serde_json::to_vec(&(script, parameters)).expect("parameters are plain data");
        let path = folder.join(format!("{:x}.json", Sha256::digest(question)));

        // Where the folder cannot be written, each worker asks for itself.
        let _turn = File::create(path.with_extension("lock")).inspect(|lock| _ = lock.lock());
        if let Ok(answer) = document::read(&path) {
            return Ok(answer);
        }
        let answer = ask()?;
        if !answer.items().is_empty() {
            _ = files::write_whole(&path, |to| Ok(serde_json::to_writer(to, &answer)?));
        }
        Ok(answer)
    }
}

#[cfg(test)]
mod tests {
    use pipeline_model::host::FakeHost;
    use pipeline_model::map;

    use super::*;

    /// The versions of a module, according to a worker whose PowerShell would give `installed`.
    fn versions(catalogue: &Catalogue, name: &str, installed: &'static [&str]) -> Vec<String> {
        let host = FakeHost::answering(|_, _| Ok(installed.iter().map(|&it| it.into()).collect()));
        let answer = catalogue.describe(&host, "Get-ModuleCopy", &map! { "Name" => name }).unwrap();
        answer.items().iter().map(|version| version.as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn workers_share_what_was_found_and_look_again_for_what_was_not() {
        let folder = tempfile::tempdir().unwrap();
        let worker = || Catalogue::shared_in(folder.path().into());

        assert!(versions(&worker(), "Web", &[]).is_empty());
        assert_eq!(versions(&worker(), "Web", &["1.10"]), ["1.10"]);
        assert_eq!(versions(&worker(), "Web", &["2.0"]), ["1.10"]);
        assert_eq!(versions(&worker(), "Mail", &["2.0"]), ["2.0"]);
    }

    #[test]
    fn without_a_usable_folder_every_question_is_asked() {
        let gone = tempfile::tempdir().unwrap().path().join("gone");
        for catalogue in [Catalogue::default(), Catalogue::shared_in(gone)] {
            assert_eq!(versions(&catalogue, "Web", &["1.0"]), ["1.0"]);
            assert_eq!(versions(&catalogue, "Web", &["2.0"]), ["2.0"]);
        }
    }
}
