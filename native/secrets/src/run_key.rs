//! A key that lasts for one run, so that its workers can pass each other secrets through a file.

use age::pq::Identity;
use age::secrecy::ExposeSecret;
use base64::prelude::{BASE64_STANDARD, Engine};

/// It is never written to the disk.
#[derive(Clone)]
pub struct RunKey(Identity);

impl RunKey {
    pub fn generate() -> Self {
        Self(Identity::generate())
    }

    pub fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }

    pub fn expose(&self) -> String {
        self.0.to_string().expose_secret().to_owned()
    }

    /// One line of text.
    pub fn seal(&self, plain: &[u8]) -> String {
        BASE64_STANDARD
            .encode(age::encrypt(&self.0.to_public(), plain).expect("memory can be written"))
    }

    pub fn open(&self, sealed: &str) -> Option<Vec<u8>> {
        age::decrypt(&self.0, &BASE64_STANDARD.decode(sealed).ok()?).ok()
    }
}
