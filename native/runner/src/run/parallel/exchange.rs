//! The folder through which workers are given nodes, and in which they journal their events.
//!
//! A worker's third node is `<worker>.2.node`. The events of the node with the index 7 are the lines
//! of `7.journal`. Once `closed` exists, a worker that has no node ends. Workers in the caller's
//! process also keep their [`Catalogue`](pipeline_remote::Catalogue) there.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pipeline_ledger::Event;
use pipeline_model::{Category, Diagnostic, Result, files};
use pipeline_secrets::RunKey;
use serde::{Deserialize, Serialize};

use super::sealed_document;
use crate::internal_error::internal_error;
use crate::node_file::NodeFile;

pub(super) struct Exchange(PathBuf);

/// A node, as it is handed to a worker.
#[derive(Serialize, Deserialize)]
pub(super) struct Posting {
    pub node: usize,
    pub file: NodeFile,
    /// The nodes before it that may yet fetch a secret, which its reports must not show.
    pub waits_for: Vec<usize>,
    /// The file's document, when that may hold passwords.
    sealed: Option<String>,
}

impl Posting {
    pub(super) fn new(
        node: usize,
        mut file: NodeFile,
        waits_for: Vec<usize>,
        key: &RunKey,
    ) -> Self {
        let document = file.source.compiled.take_if(|_| file.is_imported);
        let sealed = document.map(|it| sealed_document::seal(key, &it));
        Self { node, file, waits_for, sealed }
    }

    pub(super) fn opened(mut self, key: &RunKey) -> Result<Self> {
        if let Some(sealed) = self.sealed.take() {
            let damaged = || internal_error("a node did not arrive whole");
            self.file.source.compiled =
                Some(sealed_document::open(key, &sealed).ok_or_else(damaged)?);
        }
        Ok(self)
    }
}

impl Exchange {
    pub(super) fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    pub(super) fn folder(&self) -> &Path {
        &self.0
    }

    pub(super) fn path(&self, topic: impl Display, kind: &str) -> PathBuf {
        self.0.join(format!("{topic}.{kind}"))
    }

    pub(super) fn post(&self, worker: &str, turn: usize, posting: &Posting) -> Result<()> {
        let path = self.path(format_args!("{worker}.{turn}"), "node");
        files::write_whole(&path, |to| Ok(serde_json::to_writer(to, posting)?))
            .map_err(unusable(&self.0))
    }

    /// It comes too late for a node that has been collected, which then runs.
    pub(super) fn revoke(&self, worker: &str, turn: usize) {
        _ = fs::remove_file(self.path(format_args!("{worker}.{turn}"), "node"));
    }

    /// The node, once it has been posted.
    pub(super) fn collect(&self, worker: &str, turn: usize) -> Result<Option<Posting>> {
        let read = || match fs::read(self.path(format_args!("{worker}.{turn}"), "node")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(serde_json::from_slice(&bytes?)?)),
        };
        read().map_err(unusable(&self.0))
    }

    /// Each event is with the system before the returned function comes back.
    pub(super) fn open_journal(&self, node: usize) -> Result<impl Fn(&Event) -> Result<()>> {
        let journal = File::create(self.path(node, "journal")).map_err(unusable(&self.0))?;
        Ok(move |event: &Event| {
            let append = || {
                let mut line = serde_json::to_vec(event)?;
                line.push(b'\n');
                (&journal).write_all(&line)
            };
            append().map_err(unusable(&self.0))
        })
    }

    /// The events so far. What cannot be read did not happen, which leaves the node aborted.
    pub(super) fn events(&self, node: usize) -> Vec<Event> {
        let lines = fs::read(self.path(node, "journal")).unwrap_or_default();
        serde_json::Deserializer::from_slice(&lines).into_iter().map_while(Result::ok).collect()
    }

    pub(super) fn close(&self) {
        // Where nothing can be written any more, taking the folder away says the same.
        if File::create(self.0.join("closed")).is_err() {
            _ = fs::remove_dir_all(&self.0);
        }
    }

    /// A folder that is gone counts as closed.
    pub(super) fn is_closed(&self) -> bool {
        self.0.join("closed").exists() || !self.0.exists()
    }
}

pub(super) fn unusable(folder: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| {
        let message = format!("Workers cannot use '{}': {error}.", folder.display());
        Diagnostic::error("WorkerQueueUnusable", message)
            .category(Category::WriteError)
            .help("Check the permissions and the free space of the temporary directory.")
    }
}
