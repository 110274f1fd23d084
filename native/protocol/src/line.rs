//! A pair of streams that carries frames, with a thread for each, so that no wait is for ever.

use std::io::{self, BufReader, BufWriter, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, SendTimeoutError, Sender, bounded};
use pipeline_model::{Category, Diagnostic, Failure, Result};

use crate::Frame;

/// How many frames may wait in each direction.
const BACKLOG: usize = 2;
const WATCH_INTERVAL: Duration = Duration::from_millis(25);
const MOST_MISSED_PULSES: u32 = 4;

/// Asked while the line is waited for, whether to go on.
pub type Watch<'a> = &'a dyn Fn() -> Result<()>;

/// Dropping it closes its output. A loss is a [`Failure::ConnectionLost`], whose message is the
/// cause, and is empty where the other side has just closed the line.
pub struct Line {
    outgoing: Sender<Frame>,
    incoming: Receiver<Frame>,
    liveness: Arc<Liveness>,
}

/// Whether the other side of a [`Line`] is still there.
pub struct Liveness {
    pulse: Option<Duration>,
    /// Present while the input is waited for. Time that is spent on other things is no silence.
    silent_since: Mutex<Option<Instant>>,
    loss: OnceLock<String>,
}

/// Notes how long each read takes.
struct Listener<R>(R, Arc<Liveness>);

impl Line {
    /// With a `pulse`, each side gives a sign of life that often, and expects the same.
    pub fn open(
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
        pulse: Option<Duration>,
    ) -> Self {
        let liveness =
            Arc::new(Liveness { pulse, silent_since: Mutex::default(), loss: OnceLock::new() });
        let ((outgoing, unsent), (arrived, incoming)) = (bounded(BACKLOG), bounded(BACKLOG));
        let (of_reader, of_writer) = (liveness.clone(), liveness.clone());
        thread::spawn(move || {
            let mut input = BufReader::new(Listener(input, of_reader.clone()));
            of_reader.note_end(&read(&mut input, &arrived));
        });
        thread::spawn(move || {
            if let Err(error) = write(BufWriter::new(output), &unsent, pulse) {
                of_writer.note_end(&error);
            }
        });
        Self { outgoing, incoming, liveness }
    }

    pub fn liveness(&self) -> &Arc<Liveness> {
        &self.liveness
    }

    pub fn send(&self, mut frame: Frame, watch: Watch<'_>) -> Result<()> {
        loop {
            watch()?;
            self.liveness.check()?;
            match self.outgoing.send_timeout(frame, WATCH_INTERVAL) {
                Ok(()) => return Ok(()),
                Err(SendTimeoutError::Timeout(unsent)) => frame = unsent,
                Err(SendTimeoutError::Disconnected(_)) => return Err(self.liveness.ended()),
            }
        }
    }

    /// The next frame other than a pulse.
    pub fn receive(&self, watch: Watch<'_>) -> Result<Frame> {
        loop {
            match self.incoming.recv_timeout(WATCH_INTERVAL) {
                Ok(frame) => return Ok(frame),
                Err(RecvTimeoutError::Timeout) => watch().and_then(|()| self.liveness.check())?,
                Err(RecvTimeoutError::Disconnected) => return Err(self.liveness.ended()),
            }
        }
    }
}

impl Liveness {
    /// Fails once the line is lost.
    pub fn check(&self) -> Result<()> {
        let limit = self.pulse.map(|pulse| pulse * MOST_MISSED_PULSES);
        let since = *self.silent_since.lock().expect("nothing panics under it");
        if let Some((limit, _)) = limit.zip(since).filter(|(limit, since)| since.elapsed() > *limit)
        {
            let seconds = limit.as_secs_f64();
            _ = self.loss.set(format!("It gave no sign of life for {seconds} seconds."));
        }
        if self.loss.get().is_some() { Err(self.ended()) } else { Ok(()) }
    }

    fn ended(&self) -> Diagnostic {
        Diagnostic::error("ConnectionLost", self.loss.get().cloned().unwrap_or_default())
            .category(Category::ConnectionError)
            .failure(Failure::ConnectionLost)
    }

    fn note_end(&self, error: &io::Error) {
        _ = self.loss.set(match error.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe => String::new(),
            ErrorKind::InvalidData => "Something other than a message came through it, as when a \
                start-up file leaves a program running that writes."
                .to_owned(),
            _ => format!("{error}."),
        });
    }

    fn note_silence(&self, since: Option<Instant>) {
        *self.silent_since.lock().expect("nothing panics under it") = since;
    }
}

impl<R: Read> Read for Listener<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.note_silence(Some(Instant::now()));
        let count = self.0.read(buffer);
        self.1.note_silence(None);
        count
    }
}

/// Returns what has ended it.
fn read(input: &mut impl Read, arrived: &Sender<Frame>) -> io::Error {
    loop {
        match Frame::read_from(input) {
            Ok(Frame::Pulse) => {}
            // With nobody to take it, it is still read, so that the other side can end.
            Ok(frame) => _ = arrived.send(frame),
            Err(error) => return error,
        }
    }
}

fn write(
    mut output: impl Write,
    unsent: &Receiver<Frame>,
    pulse: Option<Duration>,
) -> io::Result<()> {
    loop {
        match unsent.recv_timeout(pulse.unwrap_or(Duration::MAX)) {
            Ok(frame) => frame.write_to(&mut output)?,
            Err(RecvTimeoutError::Timeout) => Frame::Pulse.write_to(&mut output)?,
            Err(RecvTimeoutError::Disconnected) => return output.flush(),
        }
        if unsent.is_empty() {
            output.flush()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENT: Watch<'_> = &|| Ok(());

    fn pair(pulses: [Option<Duration>; 2]) -> (Line, Line) {
        let ((from_left, to_right), (from_right, to_left)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        (Line::open(from_right, to_right, pulses[0]), Line::open(from_left, to_left, pulses[1]))
    }

    #[test]
    fn what_was_sent_arrives_before_the_end_does() {
        let (left, right) = pair([None; 2]);
        left.send(Frame::End, PATIENT).unwrap();
        drop(left);
        assert_eq!(right.receive(PATIENT).unwrap(), Frame::End);
        assert!(right.receive(PATIENT).unwrap_err().is(Failure::ConnectionLost));
    }

    #[test]
    fn a_side_that_gives_no_sign_of_life_is_lost() {
        let (left, _silent) = pair([Some(Duration::from_millis(10)), None]);
        let message = left.receive(PATIENT).unwrap_err().to_string();
        assert_eq!(message, "It gave no sign of life for 0.04 seconds.");
    }

    #[test]
    fn a_side_that_takes_nothing_cannot_hold_the_sender() {
        let (left, _busy) = pair([None; 2]);
        let asked = std::cell::Cell::new(0);
        let watch = || {
            if asked.replace(asked.get() + 1) < 20 { Ok(()) } else { Err(Diagnostic::cancelled()) }
        };
        let send = |_| left.send(Frame::Content(vec![0; 1 << 20]), &watch);
        assert!((0..20).try_for_each(send).unwrap_err().is_cancellation());
    }
}
