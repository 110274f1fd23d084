//! The parts of an `[ENC=…]` credential, which a composite may write into a property before any key is at hand.

use pipeline_model::{Secret, Text};

use crate::Sealed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CredentialPart {
    UserName,
    /// What comes before the backslash in the user name.
    Domain,
    /// The user name without that.
    Account,
    Password,
}

impl CredentialPart {
    /// The whole user name comes before its halves.
    pub const ALL: [Self; 4] = [Self::UserName, Self::Domain, Self::Account, Self::Password];

    /// The text that stands for this part of `credential` until a run opens it.
    pub fn spell(self, credential: &Sealed) -> String {
        format!("{}({})", self.opening(), credential.content)
    }

    /// The part whose opening ends `text`, and where that begins.
    pub(crate) fn ending(text: &str) -> Option<(Self, usize)> {
        Self::ALL.into_iter().find_map(|it| Some((it, text.strip_suffix(it.opening())?.len())))
    }

    /// `None` when `secret` has no such part.
    pub(crate) fn of(self, secret: &Secret) -> Option<Text> {
        let halves = || secret.user_name()?.split_once('\\');
        let part = match self {
            Self::UserName => secret.user_name()?,
            Self::Domain => halves()?.0,
            Self::Account => halves().map(|(_, account)| account).or(secret.user_name())?,
            Self::Password => secret.expose(),
        };
        Some(part.into())
    }

    fn opening(self) -> &'static str {
        match self {
            Self::UserName => "ENC.UserName",
            Self::Domain => "ENC.Domain",
            Self::Account => "ENC.Account",
            Self::Password => "ENC.Password",
        }
    }
}
