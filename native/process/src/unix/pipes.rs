//! One `poll` loop feeds the child, drains both of its pipes and sees it exit.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;

use super::system;
use crate::supervision::{Captured, Interruption, OUTPUT_BYTES, Watch, check_size};

/// Our ends of the child's standard streams. Each becomes `None` once it is finished with.
pub(super) struct Pipes<'a> {
    stdin: Option<File>,
    unsent: &'a [u8],
    outputs: [Option<File>; 2],
    captured: Captured,
}

impl<'a> Pipes<'a> {
    pub(super) fn of(child: Child, input: &'a [u8]) -> io::Result<Self> {
        let stdin = child.stdin.map(OwnedFd::from);
        let outputs = [child.stdout.map(OwnedFd::from), child.stderr.map(OwnedFd::from)];
        for pipe in outputs.iter().chain([&stdin]).flatten() {
            system::set_nonblocking(pipe.as_fd(), true)?;
        }
        Ok(Self {
            stdin: stdin.map(File::from),
            unsent: input,
            outputs: outputs.map(|pipe| pipe.map(File::from)),
            captured: Captured::default(),
        })
    }

    pub(super) fn pump_until(
        mut self,
        exited: &PipeReader,
        watch: &Watch<'_>,
    ) -> Result<Captured, Interruption> {
        loop {
            self.send();
            let [stdout, stderr] =
                self.outputs.each_ref().map(|pipe| pipe.as_ref().map(File::as_fd));
            let stdin = self.stdin.as_ref().map(File::as_fd);
            let [has_exited, ..] = system::poll(
                [
                    (Some(exited.as_fd()), libc::POLLIN),
                    (stdout, libc::POLLIN),
                    (stderr, libc::POLLIN),
                    (stdin, libc::POLLOUT),
                ],
                watch.next_wait()?,
            )?;
            // All that the child wrote is in the pipes by the time it has exited.
            self.receive()?;
            if has_exited {
                self.outputs.into_iter().flatten().for_each(|pipe| _ = drain(pipe));
                return Ok(self.captured);
            }
        }
    }

    fn send(&mut self) {
        let Some(stdin) = &mut self.stdin else { return };
        match stdin.write(self.unsent) {
            Ok(count) => self.unsent = &self.unsent[count..],
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // A child may stop reading; its exit code says whether that was a failure.
            Err(_) => self.unsent = &[],
        }
        if self.unsent.is_empty() {
            self.stdin = None;
        }
    }

    fn receive(&mut self) -> Result<(), Interruption> {
        for (output, captured) in self.outputs.iter_mut().zip(&mut self.captured) {
            let Some(pipe) = output else { continue };
            let room = OUTPUT_BYTES + 1 - captured.len();
            match pipe.take(room as u64).read_to_end(captured) {
                Ok(_) => *output = None,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error.into()),
            }
            check_size(captured)?;
        }
        Ok(())
    }
}

/// A daemon that the child has left would die of its first write to a closed pipe, so a reader outlives us too.
fn drain(pipe: File) -> io::Result<()> {
    system::set_nonblocking(pipe.as_fd(), false)?;
    let mut reader = Command::new("cat");
    reader
        .stdin(pipe)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .current_dir("/")
        .process_group(0);
    let mut reader = reader.spawn()?;
    thread::Builder::new().spawn(move || reader.wait()).map(drop)
}
