//! What is on the disk, reached so that nothing is lost by surprise.
//!
//! A path is followed one name at a time, and every later step goes through the open folder. So
//! nobody can put a link in the way between a look and a change.

mod attributes;
#[cfg(target_os = "linux")]
mod extended;
mod flags;
mod path;
mod place;
mod replacing;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub(crate) use attributes::{Access, Attributes, Mode};
pub(crate) use flags::Flags;
pub(crate) use path::{LocalPath, Way};
pub(crate) use place::{Kind, Place, Status};
pub(crate) use replacing::{Replacement, Validator};
#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

pub(crate) use self::platform::Folder;
