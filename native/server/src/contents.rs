//! The files that a Set copies. They go from the line straight to their places, and are kept nowhere else.

use std::cell::RefCell;
use std::collections::VecDeque;

use pipeline_model::{Diagnostic, Result};
use pipeline_protocol::{Frame, Line, Reply, Watch};
use pipeline_resources::{Blob, Supply, Take};

pub(crate) struct Contents<'a> {
    line: &'a Line,
    watch: Watch<'a>,
    /// The hashes of the files that are on their way. Part of the first may have been taken.
    coming: RefCell<VecDeque<String>>,
}

impl<'a> Contents<'a> {
    pub(crate) fn new(line: &'a Line, watch: Watch<'a>, coming: Vec<String>) -> Self {
        Self { line, watch, coming: RefCell::new(coming.into()) }
    }

    /// Passes over the files that come before the one with the hash `wanted`, or else over all.
    pub(crate) fn skip_to(&self, wanted: Option<&String>) -> Result<()> {
        while self.coming.borrow().front().is_some_and(|next| Some(next) != wanted) {
            self.take_next(&mut |_| Ok(()))?;
        }
        Ok(())
    }

    /// Returns whether the runner vouches for the file.
    fn take_next(&self, take: Take<'_>) -> Result<bool> {
        loop {
            match self.line.receive(self.watch)? {
                Frame::Content(bytes) => take(&bytes)?,
                last @ (Frame::End | Frame::Abandoned) => {
                    self.coming.borrow_mut().pop_front();
                    return Ok(last == Frame::End);
                }
                Frame::Message(_) | Frame::Pulse => return Err(incomplete()),
            }
        }
    }
}

impl Supply for Contents<'_> {
    fn deliver(&self, blob: &Blob, take: Take<'_>) -> Result<()> {
        self.skip_to(Some(&blob.sha256))?;
        // It was in place when the resource was tested.
        if self.coming.borrow().is_empty() {
            self.line.send(Frame::message(&Reply::<()>::Send(blob.sha256.clone()))?, self.watch)?;
            self.coming.borrow_mut().push_back(blob.sha256.clone());
        }
        let mut left = blob.size;
        let is_sound = self.take_next(&mut |bytes| {
            left = left.checked_sub(bytes.len() as u64).ok_or_else(incomplete)?;
            take(bytes)
        })?;
        if is_sound && left == 0 { Ok(()) } else { Err(incomplete()) }
    }
}

fn incomplete() -> Diagnostic {
    Diagnostic::error(
        "SourceIncomplete",
        "A file of the source did not arrive as it was announced.",
    )
}
