//! A frame is one byte for its kind, four for its length, and that many more.

use std::io::{self, ErrorKind, Read, Write};

use pipeline_model::{Category, Diagnostic, Result};
use serde::Serialize;

pub const LONGEST_FRAME: u32 = 64 << 20;

/// Its `Debug` is for tests only, since it may hold a secret.
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(test, derive(Debug))]
pub enum Frame {
    /// A sign of life.
    Pulse,
    /// A request or a reply, as JSON.
    Message(Vec<u8>),
    /// The next bytes of a file.
    Content(Vec<u8>),
    /// That was the whole file, and it had the hash that was announced.
    End,
    /// The file could not be read, or has changed.
    Abandoned,
}

impl Frame {
    pub fn message(value: &impl Serialize) -> Result<Self> {
        let refusal = |why: String| {
            let message = format!("A message between the runner and the target {why}.");
            Diagnostic::error("MessageRefused", message).category(Category::LimitsExceeded)
        };
        match serde_json::to_vec(value) {
            Ok(json) if json.len() <= LONGEST_FRAME as usize => Ok(Self::Message(json)),
            Ok(_) => Err(refusal(format!("would be longer than {} MiB", LONGEST_FRAME >> 20))
                .help("Give a long text as a Source, and let a command write less.")),
            Err(error) => Err(refusal(format!("cannot be written: {error}"))),
        }
    }

    pub fn write_to(&self, output: &mut impl Write) -> io::Result<()> {
        let (kind, body): (u8, &[u8]) = match self {
            Self::Pulse => (b'P', &[]),
            Self::Message(body) => (b'M', body),
            Self::Content(body) => (b'C', body),
            Self::End => (b'E', &[]),
            Self::Abandoned => (b'A', &[]),
        };
        let length = u32::try_from(body.len()).map_err(io::Error::other)?;
        output.write_all(&[kind])?;
        output.write_all(&length.to_be_bytes())?;
        output.write_all(body)
    }

    /// Memory grows with the bytes that arrive, and never with the length that is claimed.
    pub fn read_from(input: &mut impl Read) -> io::Result<Self> {
        let mut header = [0; 5];
        input.read_exact(&mut header)?;
        let [kind, length @ ..] = header;
        let length = u32::from_be_bytes(length);
        let mut body = || {
            let mut body = Vec::new();
            let count = input.take(length.into()).read_to_end(&mut body)?;
            if count == length as usize { Ok(body) } else { Err(ErrorKind::UnexpectedEof.into()) }
        };
        match (kind, length) {
            (b'P', 0) => Ok(Self::Pulse),
            (b'M', 1..=LONGEST_FRAME) => body().map(Self::Message),
            (b'C', 1..=LONGEST_FRAME) => body().map(Self::Content),
            (b'E', 0) => Ok(Self::End),
            (b'A', 0) => Ok(Self::Abandoned),
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    fn any_frame() -> impl Strategy<Value = Frame> {
        let body = || vec(any::<u8>(), 1..300);
        prop_oneof![
            Just(Frame::Pulse),
            Just(Frame::End),
            Just(Frame::Abandoned),
            body().prop_map(Frame::Message),
            body().prop_map(Frame::Content),
        ]
    }

    fn bytes_of(frames: &[Frame]) -> Vec<u8> {
        let mut bytes = Vec::new();
        for frame in frames {
            frame.write_to(&mut bytes).unwrap();
        }
        bytes
    }

    fn frames_in(mut bytes: &[u8]) -> Vec<Frame> {
        std::iter::from_fn(|| Frame::read_from(&mut bytes).ok()).collect()
    }

    proptest! {
        #[test]
        fn a_stream_that_is_cut_gives_only_its_whole_frames(
            frames in vec(any_frame(), 1..8),
            cut in any::<prop::sample::Index>(),
        ) {
            let bytes = bytes_of(&frames);
            prop_assert_eq!(&frames_in(&bytes), &frames);
            let before_cut = frames_in(&bytes[..cut.index(bytes.len())]);
            prop_assert!(before_cut.len() < frames.len() && frames.starts_with(&before_cut));
        }

        #[test]
        fn a_damaged_stream_gives_no_byte_that_it_does_not_hold(
            frames in vec(any_frame(), 1..8),
            damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
        ) {
            let mut bytes = bytes_of(&frames);
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            prop_assert!(bytes.starts_with(&bytes_of(&frames_in(&bytes))));
        }
    }

    #[test]
    fn a_length_past_the_limit_is_refused_before_a_byte_of_it_is_read() {
        let header = [&b"M"[..], &(LONGEST_FRAME + 1).to_be_bytes()].concat();
        let error = Frame::read_from(&mut header.chain(io::repeat(b'x'))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidData);
    }

    #[test]
    fn a_message_past_the_limit_is_not_sent() {
        let error = Frame::message(&"x".repeat(LONGEST_FRAME as usize)).unwrap_err();
        assert!(error.message.contains("longer than 64 MiB"), "{error}");
    }
}
