//! Anonymous pipes cannot be polled on Windows, so each has a thread that reports to one channel.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::supervision::{Captured, Interruption, Watch, check_size};

/// How long after the child's exit its output may still arrive, when a grandchild holds the pipes.
const LAST_OUTPUT: Duration = Duration::from_secs(1);

enum Event {
    Wrote { stream: usize, bytes: Vec<u8> },
    Exited(io::Result<ExitStatus>),
}

pub(crate) fn command(program: &Path) -> Command {
    Command::new(program)
}

pub(crate) fn supervise(
    child: Child,
    input: &[u8],
    watch: &Watch<'_>,
) -> Result<(ExitStatus, Captured), Interruption> {
    let id = child.id();
    collect(&start_threads(child, input.to_vec()), watch).inspect_err(|_| kill_tree(id))
}

fn start_threads(mut child: Child, input: Vec<u8>) -> Receiver<Event> {
    let (sender, events) = mpsc::sync_channel(16);
    if let Some(mut stdin) = child.stdin.take() {
        // A child may stop reading; its exit code says whether that was a failure.
        thread::spawn(move || stdin.write_all(&input));
    }
    if let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) {
        forward(stdout, 0, sender.clone());
        forward(stderr, 1, sender.clone());
    }
    thread::spawn(move || sender.send(Event::Exited(child.wait())));
    events
}

fn forward(mut pipe: impl Read + Send + 'static, stream: usize, events: SyncSender<Event>) {
    thread::spawn(move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            if events.send(Event::Wrote { stream, bytes: buffer[..count].to_vec() }).is_err() {
                break;
            }
        }
    });
}

fn collect(
    events: &Receiver<Event>,
    watch: &Watch<'_>,
) -> Result<(ExitStatus, Captured), Interruption> {
    let mut captured = Captured::default();
    let mut exit: Option<(ExitStatus, Instant)> = None;
    while exit.is_none_or(|(_, time)| time.elapsed() < LAST_OUTPUT) {
        match events.recv_timeout(watch.next_wait()?) {
            Ok(Event::Wrote { stream, bytes }) => {
                captured[stream].extend(bytes);
                check_size(&captured[stream])?;
            }
            Ok(Event::Exited(status)) => exit = Some((status?, Instant::now())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let (status, _) = exit.ok_or_else(|| io::Error::other("its exit was not seen"))?;
    Ok((status, captured))
}

fn kill_tree(id: u32) {
    // Windows has one environment for .NET and Rust, and PATH is not to be trusted with this.
    let root = std::env::var_os("SystemRoot").unwrap_or_else(|| r"C:\Windows".into());
    _ = Command::new(Path::new(&root).join(r"System32\taskkill.exe"))
        .args(["/T", "/F", "/PID", &id.to_string()])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
}
