//! One turn with a resource server: a request, the files that go with it, and the reply.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use pipeline_model::{Category, Diagnostic, Host, Result};
use pipeline_protocol::{Frame, Reply, Request};
use pipeline_resources::{Answers, AtHand, Blob, Call, Source, Supply};
use serde::de::DeserializeOwned;

use crate::failure::{TIME_TO_END, connection_lost, timed_out};

/// Takes frames to a server and back. After an error it must be [`abandon`](Self::abandon)ed.
pub(crate) trait Carrier {
    /// What messages call the target.
    fn name(&self) -> &str;

    fn send(&self, turn: &Turn<'_>, frame: Frame) -> Result<()>;

    fn receive(&self, turn: &Turn<'_>) -> Result<Frame>;

    /// Ends the server. A reply that came later would be taken for that of the next request.
    fn abandon(&self, host: &dyn Host);

    fn ask<T: DeserializeOwned>(
        &self,
        host: &dyn Host,
        request: &Request<'_>,
        timeout: Option<Duration>,
    ) -> Result<T> {
        Turn::new(host, self.name(), timeout, 1).take(self, Frame::message(request)?, &[])
    }

    /// The files that are `lacking` go along, which saves the server a round trip for each.
    fn call(&self, host: &dyn Host, call: Call<'_>, lacking: &[Blob]) -> Result<Answers> {
        let mut turn = Turn::new(host, self.name(), call.timeout, call.methods.count());
        let blobs =
            call.source.iter().filter(|_| call.methods.set).flat_map(|it| Source::blobs(it));
        turn.files = blobs.map(|it| (it.sha256.clone(), it.clone())).collect();
        let hashes = lacking.iter().map(|it| it.sha256.clone());
        let coming: Vec<_> = hashes.filter(|it| turn.files.contains_key(it)).collect();
        let request = Request::Call { call: Box::new(call), coming: coming.clone() };
        let mut answers: Answers = turn.take(self, Frame::message(&request)?, &coming)?;
        // The server knows only that the file did not arrive.
        if let (Some(Err(fault)), Some(cause)) = (&mut answers.set, turn.unreadable) {
            *fault = cause.into();
        }
        Ok(answers)
    }
}

pub(crate) struct Turn<'a> {
    pub host: &'a dyn Host,
    name: &'a str,
    started: Instant,
    /// For each of its `methods`.
    timeout: Option<Duration>,
    methods: u32,
    /// All that the server may ask for, by their hashes.
    files: HashMap<String, Blob>,
    /// Why the first of them that could not be sent was not.
    unreadable: Option<Diagnostic>,
}

impl<'a> Turn<'a> {
    fn new(host: &'a dyn Host, name: &'a str, timeout: Option<Duration>, methods: u32) -> Self {
        let (files, unreadable) = Default::default();
        Self { host, name, started: Instant::now(), timeout, methods, files, unreadable }
    }

    /// Fails once the run is cancelled, or the server has had all its time.
    pub(super) fn check(&self) -> Result<()> {
        self.host.cancellation().check()?;
        let overrun = self.timeout.filter(|_| self.time_left() == Some(Duration::ZERO));
        overrun.map_or(Ok(()), |timeout| Err(timed_out(self.name, timeout)))
    }

    pub(super) fn time_left(&self) -> Option<Duration> {
        let allowed = self.timeout?.saturating_mul(self.methods).saturating_add(TIME_TO_END);
        Some(allowed.saturating_sub(self.started.elapsed()))
    }

    fn take<T: DeserializeOwned>(
        &mut self,
        carrier: &(impl Carrier + ?Sized),
        request: Frame,
        coming: &[String],
    ) -> Result<T> {
        self.host.cancellation().check()?;
        self.exchange(carrier, request, coming).inspect_err(|_| carrier.abandon(self.host))?
    }

    /// The inner error is the server's own, after which it is still sound.
    fn exchange<T: DeserializeOwned>(
        &mut self,
        carrier: &(impl Carrier + ?Sized),
        request: Frame,
        coming: &[String],
    ) -> Result<Result<T>> {
        carrier.send(self, request)?;
        coming.iter().try_for_each(|hash| self.send_file(carrier, hash))?;
        loop {
            let Frame::Message(json) = carrier.receive(self)? else { return Err(self.garbled()) };
            match serde_json::from_slice(&json).map_err(|_| self.garbled())? {
                Reply::Done(answer) => return Ok(Ok(answer)),
                Reply::Failed(fault) => return Ok(Err(fault.into())),
                Reply::Send(hash) => self.send_file(carrier, &hash)?,
            }
        }
    }

    fn send_file(&mut self, carrier: &(impl Carrier + ?Sized), hash: &str) -> Result<()> {
        let blob = self.files.get(hash).ok_or_else(|| self.garbled())?;
        let mut sent = Ok(());
        let read = AtHand.deliver(blob, &mut |bytes| {
            sent = carrier.send(self, Frame::Content(bytes.to_vec()));
            sent.clone()
        });
        sent?;
        let last = if read.is_ok() { Frame::End } else { Frame::Abandoned };
        self.unreadable = self.unreadable.take().or(read.err());
        carrier.send(self, last)
    }

    pub(super) fn garbled(&self) -> Diagnostic {
        connection_lost(self.name, "Its answer was not one that a resource server gives.")
            .category(Category::InvalidResult)
    }
}
