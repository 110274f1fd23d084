//! Any bytes give only frames that they hold, and no message makes either side's reader panic.

#![no_main]

use pipeline_protocol::{Frame, Reply, Request};
use pipeline_resources::Answers;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut unread, mut written) = (bytes, Vec::new());
    while let Ok(frame) = Frame::read_from(&mut unread) {
        frame.write_to(&mut written).unwrap();
        if let Frame::Message(json) = frame {
            _ = serde_json::from_slice::<Request<'_>>(&json);
            _ = serde_json::from_slice::<Reply<Answers>>(&json);
        }
    }
    assert!(bytes.starts_with(&written));
});
