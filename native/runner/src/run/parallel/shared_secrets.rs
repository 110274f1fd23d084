//! Secrets that one executor knows and the others must keep out of their logs and reports too.
//!
//! Each is a line of the exchange's `secrets`, encrypted to a key that only the run's processes hold.
//! A node is redacted with those of the nodes before it, as it would be in a sequential run.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;

use pipeline_model::{Host, Result, Text};
use pipeline_secrets::RunKey;

use super::exchange::{Exchange, unusable};

/// Whose secrets a line holds: a node's, or those that the run knew before its first node.
type Source = Option<usize>;

pub(super) struct SharedSecrets {
    path: PathBuf,
    pub key: RunKey,
    bytes_read: u64,
    /// The sources of the lines that have been read.
    heard_from: HashSet<Source>,
    /// What has been read of nodes that come later than the one in hand.
    held_back: Vec<(Source, Vec<Text>)>,
    /// Those that are in the file already.
    shared: HashSet<Text>,
}

impl SharedSecrets {
    pub(super) fn new(exchange: &Exchange, key: RunKey) -> Self {
        let (heard_from, held_back, shared) = Default::default();
        Self {
            path: exchange.folder().join("secrets"),
            key,
            bytes_read: 0,
            heard_from,
            held_back,
            shared,
        }
    }

    /// Adds a line with what `host` has newly learnt. An empty one only says that `source` has no more to tell.
    pub(super) fn share(&mut self, host: &dyn Host, source: Source) -> Result<()> {
        let mut new = host.secrets().known();
        new.retain(|secret| self.shared.insert(secret.clone()));
        self.append(source, &new)
    }

    /// Says for a node that has ended, however that came about, that nobody need wait for it.
    pub(super) fn release(&self, node: usize) -> Result<()> {
        self.append(Some(node), &[])
    }

    /// Returns the secrets that have been shared by the run, and by the nodes before `node`, since the last call.
    pub(super) fn take_before(&mut self, node: usize) -> Vec<Text> {
        // A line that cannot be read yet is tried again with the next call.
        _ = self.read_new_lines();
        let earlier = self.held_back.extract_if(.., |(source, _)| *source < Some(node));
        let secrets: Vec<_> = earlier.flat_map(|(_, secrets)| secrets).collect();
        self.shared.extend(secrets.iter().cloned());
        secrets
    }

    pub(super) fn has_heard_from(&self, node: usize) -> bool {
        self.heard_from.contains(&Some(node))
    }

    fn append(&self, source: Source, secrets: &[Text]) -> Result<()> {
        let append = || {
            let sealed = (!secrets.is_empty()).then(|| serde_json::to_vec(secrets)).transpose()?;
            let mut line = serde_json::to_vec(&(source, sealed.map(|it| self.key.seal(&it))))?;
            line.push(b'\n');
            File::options().create(true).append(true).open(&self.path)?.write_all(&line)
        };
        append().map_err(unusable(&self.path))
    }

    fn read_new_lines(&mut self) -> io::Result<()> {
        let mut file = BufReader::new(File::open(&self.path)?);
        file.seek(SeekFrom::Start(self.bytes_read))?;
        let mut line = String::new();
        while file.read_line(&mut line)? > 0 && line.ends_with('\n') {
            self.bytes_read += line.len() as u64;
            let (source, sealed): (Source, Option<String>) =
                serde_json::from_str(&std::mem::take(&mut line))?;
            self.heard_from.insert(source);
            if let Some(opened) = sealed.and_then(|it| self.key.open(&it)) {
                self.held_back.push((source, serde_json::from_slice(&opened)?));
            }
        }
        Ok(())
    }
}
