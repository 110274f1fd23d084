//! Running the module's scripts in another PowerShell.
//!
//! A command for each call would cost several times the call itself. So one pipeline stays open, and
//! takes requests as its input.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

use pipeline_model::host::Script;
use pipeline_model::{Diagnostic, Host, Map, Result, Shape, Text, Value, caseless, map};

use crate::failure::{TIME_TO_END, connection_ended, connection_lost, timed_out};

/// The longest time that a .NET timer takes, which is as good as none.
const LONGEST_TIMEOUT: Duration = Duration::from_millis(i32::MAX as u64);

/// A WinRM endpoint takes 50 MB for one command by default, and remoting's encoding adds to what is sent.
const BYTES_FOR_ONE_PIPELINE: usize = 16 << 20;

/// About what a request costs besides its texts.
const REQUEST_OVERHEAD: usize = 2048;

/// A channel through a `PSSession`. Unless that is shared, it occupies it from its first use until it is released.
#[derive(Debug)]
pub(crate) struct Channel {
    name: Text,
    id: Text,
    session: Value,
    /// Other code may use the session between calls, and would wait for ever behind the pipeline.
    is_shared: bool,
    /// Whether it leads on to a PowerShell that the session has started, and keeps under this `id`.
    is_inner: bool,
    pipeline: Rc<RefCell<Option<Value>>>,
    /// How much has been sent through that.
    load: Rc<Cell<usize>>,
    /// The scripts that the far side has.
    sent: RefCell<HashSet<String>>,
    is_lost: Cell<bool>,
}

/// How a request ended.
enum Ending {
    Output(Value),
    Failure(Text),
    /// The script left the pipeline, as `break` does. The session is sound.
    Abandoned,
    Lost(Text),
}

impl Channel {
    /// `None` when `session` is only a mock of a `PSSession`.
    pub(crate) fn new(
        host: &dyn Host,
        name: Text,
        session: &Value,
        is_shared: bool,
    ) -> Result<Option<Self>> {
        let [Some(Value::Object(_)), Some(id)] =
            host.members_of(session, ["Runspace", "InstanceId"])?
        else {
            return Ok(None);
        };
        Ok(Some(Self {
            name,
            id: host.text_of(&id)?,
            session: session.clone(),
            is_shared,
            is_inner: false,
            pipeline: Rc::default(),
            load: Rc::default(),
            sent: RefCell::default(),
            is_lost: Cell::default(),
        }))
    }

    /// The channel to a PowerShell that the far side is yet to start, and to which it passes requests on.
    pub(crate) fn inner(&self) -> Self {
        Self {
            name: self.name.clone(),
            id: format!("{:032x}", fastrand::u128(..)).into(),
            session: self.session.clone(),
            is_shared: self.is_shared,
            is_inner: true,
            pipeline: self.pipeline.clone(),
            load: self.load.clone(),
            sent: RefCell::default(),
            is_lost: Cell::default(),
        }
    }

    /// A request without a script has the far side end that PowerShell. One that is lost has ended already.
    pub(crate) fn end_inner(&self, host: &dyn Host) {
        _ = self.answer(host, vec![map! { "Within" => self.id.clone() }.into()], None);
        self.release_if_due(host);
    }

    pub(crate) fn is_inner(&self) -> bool {
        self.is_inner
    }

    pub(crate) fn is_open(&self, host: &dyn Host) -> bool {
        let state = || {
            let [state] = host.members_of(&self.session, ["State"]).ok()?;
            host.text_of(&state?).ok()
        };
        !self.is_lost.get() && state().is_some_and(|state| caseless::eq(&state, "Opened"))
    }

    /// Frees the session for other commands, and stops a script that still runs. It works after Ctrl+C.
    pub(crate) fn release(&self, host: &dyn Host) {
        self.load.take();
        if let Some(Value::Object(pipeline)) = self.pipeline.take() {
            host.dispose(&pipeline);
        }
    }

    fn pipeline(&self, host: &dyn Host) -> Result<Value> {
        if self.is_lost.get() {
            return Err(connection_ended(&self.name));
        }
        if let Some(pipeline) = &*self.pipeline.borrow() {
            return Ok(pipeline.clone());
        }
        let parameters = map! { "Session" => self.session.clone() };
        let started = host.call(Script::Private("Start-SessionPipeline"), &parameters);
        let pipeline = Value::from_output(started?);
        self.pipeline.replace(Some(pipeline.clone()));
        Ok(pipeline)
    }

    /// It is for the time between requests.
    fn release_if_due(&self, host: &dyn Host) {
        if self.is_shared || self.load.get() > BYTES_FOR_ONE_PIPELINE {
            self.release(host);
        }
    }

    /// Remoting's cost is by the entry, so a request has only those that it needs.
    fn request(&self, script: &str, parameters: Map, timeout: Option<Duration>) -> Value {
        let is_altered = parameters.values().any(must_be_restored);
        let weight: usize = parameters.values().map(weight_of).sum();
        self.load.update(|load| load + weight + REQUEST_OVERHEAD);
        let mut request = map! { "Script" => format!("{script}.ps1"), "Parameter" => parameters };
        if self.is_inner {
            request.insert("Within", self.id.clone());
        }
        if is_altered {
            request.insert("Restore", true);
        }
        if self.sent.borrow_mut().insert(script.to_owned()) {
            request.insert("IsNew", true);
        }
        if let Some(timeout) = timeout.filter(is_a_limit) {
            request.insert("TimeoutSeconds", timeout.as_secs_f64());
        }
        request.into()
    }

    /// Sends `requests`, and returns the output of the oldest that has no answer yet.
    fn answer(
        &self,
        host: &dyn Host,
        requests: Vec<Value>,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        let timeout = timeout.filter(is_a_limit);
        let started = Instant::now();
        // A reply that came later would be taken for that of the next request.
        let ending = self
            .exchange(host, requests, timeout.map(|timeout| timeout + TIME_TO_END))
            .inspect_err(|_| self.release(host))
            .map_err(|error| self.classify(host, error))?;
        if matches!(ending, Ending::Abandoned | Ending::Lost(_)) {
            self.release(host);
        }
        let failed = |message: &str| Diagnostic::error("ScriptFailed", message);
        let cause = match ending {
            Ending::Output(output) => return Ok(output),
            Ending::Failure(message) => return Err(failed(&message)),
            Ending::Abandoned => None,
            Ending::Lost(cause) => Some(cause),
        };
        // Ctrl+C on a terminal ends ssh too.
        host.cancellation().check()?;
        let overrun = timeout.filter(|timeout| started.elapsed() >= *timeout);
        self.is_lost.set(overrun.is_some() || cause.is_some());
        Err(match (overrun, cause) {
            (Some(timeout), _) => timed_out(&self.name, timeout),
            (None, Some(cause)) => connection_lost(&self.name, &cause),
            (None, None) => failed("The resource called break or continue, and gave no answer."),
        })
    }

    /// Sends `requests`, and passes messages on until a script ends.
    fn exchange(
        &self,
        host: &dyn Host,
        mut requests: Vec<Value>,
        patience: Option<Duration>,
    ) -> Result<Ending> {
        let (pipeline, started) = (self.pipeline(host)?, Instant::now());
        let mut first_error = None;
        while patience.is_none_or(|patience| started.elapsed() < patience) {
            let parameters = map! { "Pipeline" => pipeline.clone(), "Requests" => std::mem::take(&mut requests) };
            let news =
                Value::from_output(host.call(Script::Private("Send-SessionRequest"), &parameters)?);
            let [kind, value] =
                host.members_of(&news, ["Kind", "Value"])?.map(Option::unwrap_or_default);
            let text = || value.scalar_text().unwrap_or_default();
            match kind.as_str() {
                None => {}
                Some("Verbose") => {
                    host.verbose(|| host.secrets().of_resource().verbose_text(&text()).to_owned());
                }
                Some("Information") => host.info(&text()),
                Some("Warning") => host.warn(&text()),
                Some("Error") => first_error = first_error.or_else(|| Some(text())),
                Some("Output") => {
                    return Ok(first_error.map_or(Ending::Output(value), Ending::Failure));
                }
                Some("Failure") => return Ok(Ending::Failure(text())),
                Some("Lost") => return Ok(Ending::Lost(text())),
                Some(_) => return Ok(Ending::Abandoned),
            }
        }
        Ok(Ending::Lost("It did not answer.".into()))
    }

    /// What messages call the target.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Tells one far side from another, even on the same computer. Each has a `$Store` of its own.
    pub(crate) fn id(&self) -> &Text {
        &self.id
    }

    /// The `error` of a script that used the session itself, as a lost connection if it is one.
    pub(crate) fn classify(&self, host: &dyn Host, error: Diagnostic) -> Diagnostic {
        if error.is_cancellation() || self.is_lost.get() || self.is_open(host) {
            return error;
        }
        self.is_lost.set(true);
        connection_lost(&self.name, &error.message)
    }

    /// Runs a script that stands alone and suits Windows PowerShell 5.1, and returns its output.
    /// `script` is a path without its extension, taken from the module's `Private` folder.
    ///
    /// When `timeout` passes, the far side ends with the programs that the script started.
    pub(crate) fn run(
        &self,
        host: &dyn Host,
        script: &str,
        parameters: Map,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        let output = self.answer(host, vec![self.request(script, parameters, timeout)], timeout);
        self.release_if_due(host);
        output
    }

    /// As two [`run`](Self::run)s, in one round trip. The second is sent even if the first will fail.
    pub(crate) fn run_both(
        &self,
        host: &dyn Host,
        script: &str,
        parameters: [Map; 2],
        timeout: Option<Duration>,
    ) -> Result<(Value, Result<Value>)> {
        let requests = parameters.map(|parameters| self.request(script, parameters, timeout));
        let first = self.answer(host, requests.into(), timeout);
        if self.pipeline.borrow().is_none() {
            return Err(first.expect_err("only a failure ends the pipeline"));
        }
        let second = self.answer(host, Vec::new(), timeout);
        self.release_if_due(host);
        Ok((first?, second))
    }
}

/// Whether it may arrive as another type than a script on the runner would get.
fn must_be_restored(value: &Value) -> bool {
    match value {
        Value::Map(entries) => {
            entries.shape() == Shape::OrderedDictionary || entries.values().any(must_be_restored)
        }
        other => matches!(other, Value::List(_) | Value::Object(_)),
    }
}

fn weight_of(value: &Value) -> usize {
    match value {
        Value::Map(entries) => entries.values().map(weight_of).sum(),
        Value::List(items) => items.iter().map(weight_of).sum(),
        other => other.as_str().map_or(0, str::len),
    }
}

fn is_a_limit(timeout: &Duration) -> bool {
    *timeout < LONGEST_TIMEOUT
}
