//! The `ssh`, `sudo` or shell whose standard streams lead to a resource server.

use std::cell::RefCell;
use std::io::Read;
use std::path::Path;
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use pipeline_model::{Diagnostic, Failure, Host, Result, Text};
use pipeline_protocol::{Frame, Line};

use super::exchange::{Carrier, Turn};
use crate::failure::{connection_ended, connection_lost};
use crate::refusal::one_line;

/// How long a program has to end once its input has.
const GRACE: Duration = Duration::from_secs(3);

/// A shared ssh connection that stays behind keeps standard error open.
const TIME_FOR_LAST_WORDS: Duration = Duration::from_millis(500);

const TRANSCRIPT_BYTES: usize = 4096;

/// A server that has answered. Dropping it ends the server.
pub(crate) struct ServerProgram {
    name: Text,
    id: Text,
    /// `None` once it has ended.
    open: RefCell<Option<(Line, Program)>>,
}

/// It ends when its input does. Dropping it waits for that, and then kills it.
pub(super) struct Program {
    pub child: Child,
    pub transcript: Transcript,
    file_name: String,
    errors: JoinHandle<()>,
}

/// The end of what a program has written for people.
#[derive(Clone, Default)]
pub(super) struct Transcript(Arc<Mutex<Vec<u8>>>);

impl ServerProgram {
    pub(super) fn new(name: Text, id: Text, line: Line, program: Program) -> Self {
        Self { name, id, open: RefCell::new(Some((line, program))) }
    }

    /// Tells one server from another, even on the same computer.
    pub(crate) fn id(&self) -> &Text {
        &self.id
    }

    /// False once it is known to be gone.
    pub(crate) fn is_open(&self) -> bool {
        self.open.borrow().as_ref().is_some_and(|(line, _)| line.liveness().check().is_ok())
    }

    fn use_line<T>(&self, turn: &Turn<'_>, work: impl FnOnce(&Line) -> Result<T>) -> Result<T> {
        let outcome = match &*self.open.borrow() {
            Some((line, _)) => work(line),
            None => return Err(connection_ended(&self.name)),
        };
        match outcome {
            Err(loss) if loss.is(Failure::ConnectionLost) => {
                let error = self.lost(&loss);
                // Ctrl+C on a terminal ends ssh too.
                turn.host.cancellation().check().and(Err(error))
            }
            outcome => outcome,
        }
    }

    fn lost(&self, loss: &Diagnostic) -> Diagnostic {
        let program = self.open.take().map(|(_, program)| program);
        let ending = program.filter(|_| loss.message.is_empty()).map(|mut it| it.ending().1);
        connection_lost(&self.name, ending.as_ref().unwrap_or(&loss.message))
    }
}

impl Carrier for ServerProgram {
    fn name(&self) -> &str {
        &self.name
    }

    fn send(&self, turn: &Turn<'_>, frame: Frame) -> Result<()> {
        self.use_line(turn, |line| line.send(frame, &|| turn.check()))
    }

    fn receive(&self, turn: &Turn<'_>) -> Result<Frame> {
        self.use_line(turn, |line| line.receive(&|| turn.check()))
    }

    fn abandon(&self, _: &dyn Host) {
        self.open.take();
    }
}

impl Program {
    pub(super) fn new(path: &Path, mut child: Child) -> Self {
        let (transcript, mut stderr) = (Transcript::default(), child.stderr.take());
        let (kept, mut chunk) = (transcript.clone(), [0; 1024]);
        let errors = thread::spawn(move || {
            while let Some(Ok(count @ 1..)) = stderr.as_mut().map(|it| it.read(&mut chunk)) {
                kept.add(&chunk[..count]);
            }
        });
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { child, transcript, file_name, errors }
    }

    /// Its exit code, and that with its last words. It is for a program whose output has ended.
    pub(super) fn ending(&mut self) -> (Option<i32>, String) {
        let code = self.wait();
        within(TIME_FOR_LAST_WORDS, || self.errors.is_finished());
        let how = code.map(|code| format!(" with exit code {code}")).unwrap_or_default();
        let words = format!("{} ({} ended{how})", self.transcript.take(), self.file_name);
        (code, words.trim_start().to_owned())
    }

    /// As a container's first process, .NET may have taken the exit code. A child that runs as root
    /// cannot be killed, and ends with its input.
    fn wait(&mut self) -> Option<i32> {
        let has_ended = |child: &mut Child| !matches!(child.try_wait(), Ok(None));
        if !within(GRACE, || has_ended(&mut self.child)) && self.child.kill().is_ok() {
            _ = self.child.wait();
        }
        self.child.try_wait().ok()??.code()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.wait();
    }
}

impl Transcript {
    pub(super) fn add(&self, bytes: &[u8]) {
        let mut kept = self.0.lock().expect("nothing panics under it");
        kept.extend(bytes);
        let excess = kept.len().saturating_sub(TRANSCRIPT_BYTES);
        kept.drain(..excess);
    }

    /// What has come since it was last taken.
    pub(super) fn take(&self) -> String {
        let bytes = std::mem::take(&mut *self.0.lock().expect("nothing panics under it"));
        one_line(&String::from_utf8_lossy(&bytes))
    }
}

fn within(limit: Duration, mut holds: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !holds() {
        if started.elapsed() > limit {
            return false;
        }
        thread::sleep(Duration::from_millis(2));
    }
    true
}
