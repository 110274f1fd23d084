//! The one shape of every error and warning.

use std::ops::{Deref, DerefMut};

use crate::{Handle, Origin, Shape, Text, Value, map};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// The kinds of failure that change what happens next. Code asks for one with [`Diagnostic::is`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Cancelled,
    /// No session could be opened, so nothing ran on the target.
    Unreachable,
    /// The target was reached, and has no shell of Linux in which to start the resource server.
    NoLinuxShell,
    /// The session ended during a call, whose effect is unknown.
    ConnectionLost,
    TimedOut,
    /// Another run has the node's lock, or has started later and been applied to it.
    NodeTaken,
    /// A module or a program is absent from this machine, and another may have it.
    NotInstalled,
    /// A secret is not set, or is too short to be redacted.
    UnusableSecret,
    /// What is installed has no resource type of that name.
    UnknownType,
    /// An expression does not parse. The message is the parser's reason.
    Syntax,
    /// Git has not fetched a file's content, or a submodule.
    NotFetched,
    /// The configuration has no file of that path.
    NoSuchFile,
    UnknownRevision,
    PolicyViolation,
    /// One of the runner's settings, as opposed to a resource, violates the policy.
    SettingViolation,
    /// A worker threw it, and has already redacted it.
    ThrownByWorker,
}

/// The members of PowerShell's `ErrorCategory` that we use, under the same names. It is only shown.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Category {
    ConnectionError,
    InvalidArgument,
    InvalidData,
    InvalidOperation,
    InvalidResult,
    LimitsExceeded,
    NotInstalled,
    ObjectNotFound,
    OperationStopped,
    OperationTimeout,
    ParserError,
    ReadError,
    ResourceUnavailable,
    SecurityError,
    WriteError,
}

/// A problem, with where it is and what to do about it. It displays as its message alone, because
/// scripts match messages exactly; the place and the advice travel beside it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub severity: Severity,
    /// Stable, in `PascalCase`. It becomes the error record's id.
    pub code: &'static str,
    pub(crate) category: Category,
    failure: Option<Failure>,
    pub message: String,
    pub help: Option<String>,
    pub origin: Option<Origin>,
    pub node: Option<Text>,
    /// A resource identity, `type/name`.
    pub resource: Option<Text>,
    /// The exception that PowerShell code threw, so that a caller can catch it by type.
    pub exception: Option<Handle>,
    /// The single problems that this one gathers.
    pub parts: Vec<Diagnostic>,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            category: Category::InvalidData,
            failure: None,
            message: message.into(),
            help: None,
            origin: None,
            node: None,
            resource: None,
            exception: None,
            parts: Vec::new(),
        }))
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        let mut warning = Self::error(code, message);
        warning.severity = Severity::Warning;
        warning
    }

    pub fn cancelled() -> Self {
        Self::error("Cancelled", "The run was cancelled.")
            .category(Category::OperationStopped)
            .failure(Failure::Cancelled)
    }

    pub fn is_cancellation(&self) -> bool {
        self.is(Failure::Cancelled)
    }

    /// Whether its cause lies outside the resource that met it, and so may fail many alike.
    pub fn has_outside_cause(&self) -> bool {
        use Failure::{NodeTaken, NotInstalled, Unreachable, UnusableSecret};
        matches!(self.0.failure, Some(Unreachable | NotInstalled | NodeTaken | UnusableSecret))
    }

    pub fn is(&self, failure: Failure) -> bool {
        self.0.failure == Some(failure)
    }

    #[must_use]
    pub fn failure(mut self, failure: Failure) -> Self {
        self.0.failure = Some(failure);
        self
    }

    /// The error for something that was ended because its time was up.
    pub fn timed_out(code: &'static str, message: impl Into<String>) -> Self {
        Self::error(code, message).category(Category::OperationTimeout).failure(Failure::TimedOut)
    }

    /// The name of its `ErrorCategory`, for the error record.
    pub fn category_name(&self) -> String {
        format!("{:?}", self.0.category)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    #[must_use]
    pub fn category(mut self, category: Category) -> Self {
        self.0.category = category;
        self
    }

    /// Says what to do next, in a sentence.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Says where the mistake was written, unless a closer place is already known.
    #[must_use]
    pub fn at(mut self, origin: Option<&Origin>) -> Self {
        if self.0.origin.is_none() {
            self.0.origin = origin.cloned();
        }
        self
    }

    #[must_use]
    pub fn on_node(mut self, node: impl Into<Text>) -> Self {
        self.0.node = Some(node.into());
        self
    }

    #[must_use]
    pub fn on_resource(mut self, identity: impl Into<Text>) -> Self {
        self.0.resource = Some(identity.into());
        self
    }

    #[must_use]
    pub fn gathering(mut self, parts: Vec<Diagnostic>) -> Self {
        self.0.parts = parts;
        self
    }

    /// The single problems: the parts if there are any, else this one.
    pub fn into_parts(self) -> Vec<Diagnostic> {
        if self.parts.is_empty() {
            vec![self]
        } else {
            self.0.parts.into_iter().flat_map(Self::into_parts).collect()
        }
    }

    /// The message, and a line for each problem that it gathers without naming it.
    pub fn with_parts(&self) -> String {
        let unnamed = self.parts.iter().filter(|part| !self.message.contains(&part.message));
        [self.message.clone()]
            .into_iter()
            .chain(unnamed.map(Self::to_line))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The place and the advice, leaving out a place that the message names.
    pub fn advice(&self) -> Option<String> {
        let place = self.origin.as_ref().map(Origin::to_string);
        let place = place.filter(|place| !self.message.contains(place));
        match (&self.help, place) {
            (Some(help), Some(place)) => Some(format!("{help} ({place})")),
            (Some(help), None) => Some(help.clone()),
            (None, place) => place.map(|place| format!("See {place}.")),
        }
    }

    /// The message and the advice, for where there is room for one line only.
    pub fn to_line(&self) -> String {
        match self.advice() {
            Some(advice) => format!("{} {advice}", self.message),
            None => self.message.clone(),
        }
    }

    /// The object that PowerShell sees.
    pub fn to_value(&self) -> Value {
        let origin = self.origin.as_ref();
        let fields = map! {
            "Severity" => format!("{:?}", self.severity),
            "Code" => self.code,
            "Message" => self.message.as_str(),
            "File" => origin.map(|origin| origin.file.display().to_string()),
            "Line" => origin.and_then(Origin::known_line),
            "NodeName" => self.node.clone(),
            "Resource" => self.resource.clone(),
            "Help" => self.help.as_deref(),
        };
        fields.with_shape(Shape::Class("Diagnostic")).into()
    }
}

impl Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}
