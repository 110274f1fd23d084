//! Writing to the caller's streams, always redacted and on one line.

use std::borrow::Cow;

use super::Host;
use crate::limits::MESSAGE_CHARACTERS;
use crate::redaction::{as_log_line, as_plain_lines, without_colour};
use crate::shortening::abridged;
use crate::{Diagnostic, Handle, Text, Value};

#[derive(Clone, Copy, Debug)]
pub enum Record<'a> {
    Output(&'a Value),
    /// A line of the log, tagged `Dsc.PipelineRunner`.
    Information(&'a str),
    Verbose(&'a str),
    Warning(&'a str),
    /// An error that does not end the command, even under `-ErrorAction Stop`.
    Error(&'a Diagnostic),
    Progress(Progress<'a>),
    /// A record that a worker wrote, which goes on as it is.
    Relayed {
        record: &'a Handle,
        /// What it is to say instead, when it holds a secret that its writer did not know.
        text: Option<&'a str>,
    },
    /// What is left of a script's information record after redaction.
    ScriptInformation {
        text: &'a str,
        tags: &'a [Text],
    },
    /// What is left of a script's error record. It is written once the script has returned.
    ScriptError {
        text: &'a str,
        code: &'a str,
        category: &'a str,
    },
}

/// The state of one progress bar. It is complete when `done` reaches `total`.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// 0 for the outer bar, 1 for the bar within it.
    pub level: u8,
    pub activity: &'a str,
    pub status: &'a str,
    pub done: usize,
    pub total: usize,
}

impl dyn Host + '_ {
    /// `text` without the run's secrets.
    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.secrets().redact(text)
    }

    /// `text` as a result or a report may hold it: redacted, of a bounded length, and in plain lines.
    pub fn for_record(&self, text: &str) -> Text {
        as_plain_lines(&self.bounded(text)).into()
    }

    /// `text` as an error may show it: redacted, of a bounded length, and on one line.
    pub fn sanitise(&self, text: &str) -> String {
        as_log_line(&self.bounded(text)).into_owned()
    }

    fn bounded(&self, text: &str) -> String {
        // Redacting takes many times a text's size, so it gets only the surroundings of what will stay.
        let mut safe = self.redact(&abridged(text, 64 * MESSAGE_CHARACTERS)).into_owned();
        // A colour may have stood within a secret.
        if let Cow::Owned(uncoloured) = without_colour(&safe) {
            safe = self.redact(&uncoloured).into_owned();
        }
        abridged(&safe, MESSAGE_CHARACTERS).into_owned()
    }

    fn log_line<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.redact(text) {
            Cow::Borrowed(text) => as_log_line(text),
            Cow::Owned(text) => as_log_line(&text).into_owned().into(),
        }
    }

    pub fn output(&self, value: impl Into<Value>) {
        self.write(Record::Output(&value.into()));
    }

    pub fn info(&self, line: &str) {
        self.write(Record::Information(&self.log_line(line)));
    }

    /// Builds the line only when someone will read it.
    pub fn verbose(&self, line: impl FnOnce() -> String) {
        if self.wants_verbose() {
            self.write(Record::Verbose(&self.log_line(&line())));
        }
    }

    pub fn warn(&self, line: &str) {
        self.write(Record::Warning(&self.log_line(line)));
    }

    pub fn progress(&self, progress: Progress<'_>) {
        let (activity, status) = (self.sanitise(progress.activity), self.sanitise(progress.status));
        self.write(Record::Progress(Progress { activity: &activity, status: &status, ..progress }));
    }

    /// Writes a warning, or an error that does not end the command.
    pub fn report(&self, diagnostic: &Diagnostic) {
        if !diagnostic.is_error() {
            return self.warn(&diagnostic.to_line());
        }
        self.write(Record::Error(&self.sanitised(diagnostic)));
    }

    /// `diagnostic` as it may be shown.
    pub fn sanitised(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut safe = diagnostic.clone();
        safe.message = self.sanitise(&diagnostic.message);
        safe.help = diagnostic.help.as_deref().map(|help| self.sanitise(help));
        safe.parts = diagnostic.parts.iter().map(|part| self.sanitised(part)).collect();
        // The exception still holds the text as it was thrown.
        safe.exception = None;
        safe
    }
}
