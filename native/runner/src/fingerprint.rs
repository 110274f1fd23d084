//! A hash of all that says what a node is to be, by which a retry knows what has changed.
//!
//! A password in clear stays out of it, since guesses could be tried against a hash.

use pipeline_model::{Text, Value, caseless, is_unquoted_word};
use pipeline_plan::{Analysis, FileRead, PlainSecrets, Settings};
use sha2::{Digest, Sha256};

/// The settings that change nothing on a node.
const IDLE_SETTINGS: [&str; 4] =
    ["ConfigurationVersion", "PipelineRunnerVersion", "Report", "SecretRecipients"];

pub(crate) struct Fingerprint {
    pub text: Text,
    /// False when a password was left out, and so may have changed unseen.
    pub is_complete: bool,
}

struct Hasher<'a> {
    secrets: PlainSecrets<'a>,
    hash: Sha256,
    is_complete: bool,
}

impl Fingerprint {
    pub(crate) fn of(analysis: Analysis<'_>, settings: &Settings) -> Self {
        let configuration = analysis.configuration;
        let secrets = PlainSecrets::of(&configuration.document, &[]);
        let mut hasher = Hasher { secrets, hash: Sha256::new(), is_complete: true };
        hasher.add("", &configuration.document.clone().into());

        let mut settings: Vec<_> = settings.block.values().entries().collect();
        settings.retain(|it| !IDLE_SETTINGS.iter().any(|idle| caseless::eq(idle, &it.key)));
        settings.sort_by(|left, right| caseless::cmp(&left.key, &right.key));
        for setting in settings {
            hasher.add_text('k', &setting.key);
            hasher.add(&setting.key, &setting.value);
        }
        // A ready-made file reads these from its folder.
        for file in configuration.sites().flat_map(|site| analysis.files_read(&site)) {
            for text in FileRead::opened(&file).iter().flat_map(|it| it.sources.values()) {
                hasher.add("", &text.clone().into());
            }
        }
        for source in analysis.sources().flatten() {
            hasher.add_text('s', &source.sha256);
        }
        let text = format!("{:.32x}", hasher.hash.finalize()).into();
        Self { text, is_complete: hasher.is_complete }
    }
}

impl Hasher<'_> {
    /// Spelling and order count, as they do in [`Value::is_identical`].
    fn add(&mut self, name: &str, value: &Value) {
        match value {
            Value::List(items) => {
                self.hash.update("[");
                items.iter().for_each(|item| self.add(name, item));
                self.hash.update("]");
            }
            Value::Map(map) => {
                self.hash.update("{");
                for entry in map.entries() {
                    self.add_text('k', &entry.key);
                    self.add(PlainSecrets::name_within(name, &entry.key), &entry.value);
                }
                self.hash.update("}");
            }
            Value::Secret(_) | Value::Object(_) => self.leave_out(),
            _ if self.secrets.is_in(name, value) => self.leave_out(),
            Value::String(text) if !is_unquoted_word(text) => self.add_text('"', text),
            other => self.add_text('=', &other.written_text().unwrap_or_default()),
        }
    }

    fn add_text(&mut self, kind: char, text: &str) {
        self.hash.update(u32::from(kind).to_le_bytes());
        self.hash.update((text.len() as u64).to_le_bytes());
        self.hash.update(text);
    }

    fn leave_out(&mut self) {
        self.hash.update("?");
        self.is_complete = false;
    }
}
