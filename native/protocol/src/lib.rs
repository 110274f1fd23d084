//! What a runner and a resource server say to each other on the server's standard streams.
//!
//! They take turns. The runner sends a [`Request`], with the files that it expects a Set to copy, and
//! the server sends nothing until it has taken all of that. Both come from one package, so there are
//! no versions to agree on.
//!
//! | Module | Job |
//! |---|---|
//! | `frame` | Cuts a stream into frames, and believes no length |
//! | `line` | Carries frames both ways, and notices when the other side is gone |
//! | `messages` | The requests and their replies |
//! | `copies` | The name under which a target keeps the program |

mod copies;
mod frame;
mod line;
mod messages;

pub use copies::{COPY_PREFIX, copy_name};
pub use frame::{Frame, LONGEST_FRAME};
pub use line::{Line, Liveness, Watch};
pub use messages::{Reply, Request, StateRequest};

/// The server's file in the package, without Windows' extension.
pub const PROGRAM: &str = "dsc-resource-server";

/// The last line of text that a server writes when a shell has started it. Only frames follow.
pub const READY: &str = "dsc-resource-server: ready";
