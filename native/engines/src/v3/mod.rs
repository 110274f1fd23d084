//! DSC v3's input and results, which are the same whether `dsc` or we run the resource.

mod answer;
mod payload;
mod trace;
pub(crate) mod type_name;

use std::fmt::Display;

pub(crate) use payload::{Payload, SECURE_WRAPPERS};
use pipeline_model::redaction::without_colour;
use pipeline_model::{Category, Diagnostic, Failure, Host, Result, TRUNCATED, abridged, shorten};
use pipeline_process::Output;
use serde_json::Value as Json;
use trace::Line;

use crate::DSC_V3;
use crate::call::MORE_TIME;
use crate::{Call, MethodResult};

/// How much of a program's output a message quotes, in characters.
const LONGEST_QUOTE: usize = 2000;
const LONGEST_EXCERPT: usize = 120;

/// One method of a v3 resource, on its way to a program and back.
pub(crate) struct Request<'a> {
    pub host: &'a dyn Host,
    pub call: &'a Call<'a>,
    pub type_name: String,
    pub payload: Payload,
    engine: &'static str,
}

impl<'a> Request<'a> {
    pub(crate) fn new(
        host: &'a dyn Host,
        engine: &'static str,
        call: &'a Call<'a>,
    ) -> Result<Self> {
        let payload = Payload::of(host, call.properties)?;
        Ok(Self { host, call, type_name: call.resource_type().to_string(), payload, engine })
    }

    pub(crate) fn verb(&self) -> String {
        self.call.method.name().to_ascii_lowercase()
    }

    /// The script module has the engine `DscV3`, and signs its lines.
    pub(crate) fn say(&self, text: impl Display) -> String {
        if self.engine == DSC_V3 {
            format!("[Actions/Engine/{DSC_V3}] {text}")
        } else {
            text.to_string()
        }
    }

    pub(crate) fn error(&self, code: &'static str, text: impl Display) -> Diagnostic {
        Diagnostic::error(code, self.say(text)).category(Category::InvalidResult)
    }

    /// Names the resource in the error of a program that did not run to its end.
    pub(crate) fn interrupted(&self, mut error: Diagnostic) -> Diagnostic {
        if !error.is_cancellation() {
            let method = self.call.method;
            error.message = self.say(format!("{method} failed for [{}]: {error}", self.type_name));
        }
        if error.is(Failure::TimedOut) {
            error = error.help(MORE_TIME);
        }
        error
    }

    /// Why a program says that it failed: its standard output, then its standard error.
    pub(crate) fn cause(&self, output: &Output) -> String {
        let lines = trace::lines(&output.stdout).chain(trace::lines(&output.stderr));
        let mut lines: Vec<_> = lines.collect();
        // A resource's progress must not crowd out its error.
        if lines.iter().any(Line::is_warning_or_worse) {
            lines.retain(|line| !line.is_chatter());
        }
        let mut texts: Vec<_> = lines.into_iter().map(|line| line.text).collect();
        // Nor must a long complaint about something else crowd out the last word.
        let last = texts.pop().unwrap_or_default();
        format!("{} {}", self.quote(&texts.join(" ")), self.quote(&last)).trim_start().to_owned()
    }

    /// A program's words, fit for a message.
    pub(crate) fn quote(&self, text: &str) -> String {
        abridged(&self.redacted(text), LONGEST_QUOTE).into_owned()
    }

    pub(crate) fn excerpt(&self, text: &str) -> String {
        shorten(&self.redacted(&without_colour(text)), LONGEST_EXCERPT, TRUNCATED)
    }

    /// Shows the standard error of a program that succeeded.
    pub(crate) fn relay(&self, stderr: &str) {
        for line in trace::lines(stderr) {
            let shown = || self.say(format!("{}: {}", self.type_name, self.quote(&line.text)));
            self.host
                .verbose(|| self.host.secrets().of_resource().verbose_text(&shown()).to_owned());
            if line.is_warning_or_worse() {
                self.host.warn(&shown());
            }
        }
    }

    /// Reads what `dsc resource <verb>` prints.
    pub(crate) fn result(&self, document: &Json) -> Result<MethodResult> {
        answer::read(self.call, document).ok_or_else(|| {
            let found = match document {
                Json::Null => "The output was blank.".to_owned(),
                other => format!("The output began: {}", self.excerpt(&other.to_string())),
            };
            let text = format!("The test of [{}] gave no verdict. {found}", self.type_name);
            self.error("NoVerdict", text)
        })
    }

    /// Comes before any cut, so that no part of a secret is left there.
    fn redacted(&self, text: &str) -> String {
        self.host.redact(&self.payload.secrets.redact(text.trim())).into_owned()
    }
}
