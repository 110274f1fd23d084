//! A resource server behind a PowerShell session, which passes its streams on byte for byte.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::{self, Read};
use std::rc::Rc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use pipeline_model::{Category, Diagnostic, Failure, Host, Map, Result, Text, Value, map};
use pipeline_protocol::Frame;

use super::builds::{Builds, Obstacle};
use super::exchange::{Carrier, Turn};
use crate::channel::Channel;
use crate::failure::connection_lost;
use crate::modules::{PIECE_BYTES, Shipper};

const SCRIPT: &str = "Remote/Use-ResourceServer";

pub(crate) struct Relay {
    channel: Rc<Channel>,
    builds: Builds,
    is_running: Cell<bool>,
    unsent: RefCell<Vec<u8>>,
    unread: RefCell<VecDeque<u8>>,
}

/// The server's output, fetched as it is needed.
struct Output<'a> {
    relay: &'a Relay,
    turn: &'a Turn<'a>,
    /// Why it has ended.
    failure: Option<Diagnostic>,
}

impl Relay {
    pub(crate) fn new(channel: Rc<Channel>, builds: Builds) -> Self {
        let (is_running, unsent, unread) = Default::default();
        Self { channel, builds, is_running, unsent, unread }
    }

    /// Starts the server unless it runs. It travels as a module does. `facts` gives the target's.
    pub(crate) fn start(
        &self,
        host: &dyn Host,
        shipper: &Shipper,
        facts: impl FnOnce() -> Result<Value>,
    ) -> Result<()> {
        if self.is_running.get() {
            return Ok(());
        }
        self.run(host, map! { "Program" => self.deliver(host, shipper, &facts()?)? }, None)?;
        self.is_running.set(true);
        Ok(())
    }

    /// Gives the target the build that suits its `facts`, and returns where it has it.
    pub(crate) fn deliver(
        &self,
        host: &dyn Host,
        shipper: &Shipper,
        facts: &Value,
    ) -> Result<Text> {
        let [system, architecture] = host
            .members_of(facts, ["System", "Architecture"])?
            .map(|fact| fact.and_then(|it| it.scalar_text()).unwrap_or_default());
        let build = self.builds.find(&system, &architecture).map_err(|it| self.hindered(it))?;
        shipper.ship_program(host, &self.channel, &build)
    }

    pub(crate) fn stop(&self, host: &dyn Host) {
        if self.is_running.get() {
            self.abandon(host);
        }
    }

    /// Writes `bytes` to the server. If it `listens`, it then waits a moment for some of its output.
    fn pass_on(&self, turn: &Turn<'_>, bytes: &[u8], listens: bool) -> Result<()> {
        turn.check()?;
        let parameters = map! { "Bytes" => BASE64_STANDARD.encode(bytes), "Listens" => listens };
        // A server that is stuck takes no more, and the script's write would never return.
        let output = self.run(turn.host, parameters, turn.time_left()).or_else(|error| {
            turn.check()?;
            let is_named = error.is(Failure::ConnectionLost);
            Err(if is_named { error } else { connection_lost(self.name(), &error.message) })
        })?;
        let output = BASE64_STANDARD.decode(output.as_str().unwrap_or_default());
        self.unread.borrow_mut().extend(output.map_err(|_| turn.garbled())?);
        Ok(())
    }

    fn run(
        &self,
        host: &dyn Host,
        mut parameters: Map,
        timeout: Option<Duration>,
    ) -> Result<Value> {
        parameters.insert("Store", Value::Null);
        self.channel.run(host, SCRIPT, parameters, timeout)
    }

    fn hindered(&self, Obstacle { cause, advice }: Obstacle) -> Diagnostic {
        let message =
            format!("Built-in resources cannot run on [{}]. {cause}. {advice}", self.name());
        Diagnostic::error("NoResourceServer", message).category(Category::NotInstalled)
    }
}

impl Carrier for Relay {
    fn name(&self) -> &str {
        self.channel.name()
    }

    /// What is less than a piece goes with the request for the reply.
    fn send(&self, turn: &Turn<'_>, frame: Frame) -> Result<()> {
        let mut unsent = self.unsent.take();
        frame.write_to(&mut unsent).expect("memory can be written");
        let mut pieces = unsent.chunks_exact(PIECE_BYTES);
        pieces.try_for_each(|piece| self.pass_on(turn, piece, false))?;
        self.unsent.replace(pieces.remainder().to_vec());
        Ok(())
    }

    fn receive(&self, turn: &Turn<'_>) -> Result<Frame> {
        let mut output = Output { relay: self, turn, failure: None };
        Frame::read_from(&mut output).map_err(|_| output.failure.unwrap_or_else(|| turn.garbled()))
    }

    fn abandon(&self, host: &dyn Host) {
        self.is_running.set(false);
        self.unsent.take();
        self.unread.take();
        // Where no script can run, the end of the session ends the server.
        _ = self.run(host, map! { "Stops" => true }, None);
    }
}

impl Read for Output<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let relay = self.relay;
        while relay.unread.borrow().is_empty() && self.failure.is_none() {
            self.failure = relay.pass_on(self.turn, &relay.unsent.take(), true).err();
        }
        relay.unread.borrow_mut().read(buffer)
    }
}
