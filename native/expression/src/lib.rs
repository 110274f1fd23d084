//! Properties, conditions, handlers and the function language.
//!
//! Expressions are PowerShell. `syntax` parses the everyday part of it and `native` evaluates that,
//! and both give up, before any side effect, wherever they might differ from PowerShell. The whole
//! text then goes to `hand_over`. The functions exist once, in `functions`, for both routes.

mod allow_list;
mod condition;
mod evaluator;
mod functions;
mod hand_over;
mod limits;
mod native;
mod parsed;
mod properties;
mod rewrite;
mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
mod usage;
mod variable;

pub use condition::{ConditionKind, Verdict};
pub use evaluator::Evaluator;
pub use functions::function_command;
pub use properties::parameter_token;
pub use syntax::unescape;
pub use usage::{Call, Usage};
