//! Answering requests until the line ends.

use std::env::{current_dir, vars_os};
use std::error::Error;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{io, process, thread};

use pipeline_model::host::Cancellation;
use pipeline_model::{Diagnostic, Result};
use pipeline_process::Environment;
use pipeline_protocol::{Frame, Line, Liveness, Reply, Request, StateRequest};
use pipeline_resources::{Answers, Call, Context, own_account_name};
use pipeline_state::Places;
use serde::Serialize;

use crate::contents::Contents;

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// How long a resource has to notice that it must stop. One that is stuck in a system call never does.
const TIME_TO_END: Duration = Duration::from_secs(2);

struct Server {
    line: Line,
    cancellation: Cancellation,
    environment: Environment,
    node_lock: Option<File>,
}

pub(crate) fn serve(pulse: Option<Duration>) -> Result<(), Box<dyn Error>> {
    let cancellation = Cancellation::default();
    let on_signal = cancellation.clone();
    ctrlc::set_handler(move || on_signal.cancel())?;
    let line = Line::open(io::stdin(), io::stdout(), pulse);
    end_with(line.liveness().clone(), cancellation.clone());
    // The shell has left its last folders in those two.
    let variables = vars_os()
        .filter(|(name, _)| name != "PWD" && name != "OLDPWD")
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let environment = Environment::new(variables, current_dir().ok());
    let mut server = Server { line, cancellation, environment, node_lock: None };
    while let Ok(frame) = server.line.receive(&|| server.cancellation.check()) {
        server.take_turn(&frame)?;
    }
    Ok(())
}

/// A lost line stops the resource that is at work, and with it the programs that it has started.
fn end_with(liveness: Arc<Liveness>, cancellation: Cancellation) {
    thread::spawn(move || {
        while liveness.check().is_ok() && !cancellation.is_cancelled() {
            thread::sleep(WATCH_INTERVAL);
        }
        cancellation.cancel();
        thread::sleep(TIME_TO_END);
        process::exit(1);
    });
}

impl Server {
    /// An error ends the server without a reply, so the runner knows that a Set may be half done.
    fn take_turn(&mut self, frame: &Frame) -> Result<()> {
        // The parser's own words could quote a secret.
        let unreadable = || Diagnostic::error("RequestUnreadable", "A request could not be read.");
        let Frame::Message(json) = frame else { return Err(unreadable()) };
        let reply = match serde_json::from_slice(json).map_err(|_| unreadable())? {
            Request::Ping => reply(Ok(())),
            Request::State { folder, request } => self.keep_state(folder, request),
            Request::Call { call, coming } => reply(self.call(&call, coming)?),
            #[cfg(target_os = "linux")]
            Request::Facts => reply(crate::linux::facts()),
            #[cfg(target_os = "linux")]
            Request::Boot => reply(crate::linux::boot_identity()),
            #[cfg(target_os = "linux")]
            Request::Restart => reply(Ok(crate::linux::restart(&self.context()))),
            // Its PowerShell answers those.
            #[cfg(not(target_os = "linux"))]
            Request::Facts | Request::Boot | Request::Restart => return Err(unreadable()),
        };
        self.line.send(reply, &|| self.cancellation.check())
    }

    /// The outer error is that of the line.
    fn call(&self, call: &Call<'_>, coming: Vec<String>) -> Result<Result<Answers>> {
        let watch = || self.cancellation.check();
        let contents = Contents::new(&self.line, &watch, coming);
        let answers = call.perform(&self.environment, &contents, &self.cancellation);
        contents.skip_to(None).map(|()| answers)
    }

    fn keep_state(&mut self, folder: Option<PathBuf>, request: StateRequest) -> Frame {
        let places = match self.places(folder) {
            Ok(places) => places,
            Err(error) => return reply::<()>(Err(error)),
        };
        match request {
            StateRequest::Read(node) => reply(places.read(&node)),
            StateRequest::Lock(node, how) => reply(places.lock(&node, how).map(|held| {
                self.node_lock = held;
                self.node_lock.is_some()
            })),
            StateRequest::Unlock => {
                self.node_lock = None;
                reply(Ok(()))
            }
            StateRequest::Write(node, kind, files) => reply(places.write(&node, kind, &files)),
            StateRequest::Remove(paths) => reply(pipeline_state::remove(&paths)),
        }
    }

    fn places(&self, folder: Option<PathBuf>) -> Result<Places> {
        let variable = |name: &str| self.environment.get(name).map(str::to_owned);
        let named = variable(pipeline_state::VARIABLE).filter(|it| !it.trim().is_empty());
        let named = named.and_then(|it| std::path::absolute(it.trim()).ok());
        Ok(Places::new(folder.or(named), own_account_name(&self.context())?, &variable))
    }

    fn context(&self) -> Context<'_> {
        Context::new(self.environment.clone(), &self.cancellation)
    }
}

/// What cannot be sent, as when it is too long, becomes the failure that says so.
fn reply<T: Serialize>(outcome: Result<T>) -> Frame {
    let failed = |error: Diagnostic| Frame::message(&Reply::<T>::Failed(error.into()));
    let frame = outcome.map_or_else(failed, |done| Frame::message(&Reply::Done(done)));
    frame.or_else(failed).expect("that failure is short")
}
