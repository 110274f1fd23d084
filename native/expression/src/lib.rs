//! Properties, conditions, handlers and the function language.
//!
//! Expressions are PowerShell. `syntax` parses the everyday part of it and `native` evaluates that,
//! and both give up, before any side effect, wherever they might differ from PowerShell. The whole
//! text then goes to `hand_over`. The functions exist once, in `functions`, for both routes.
//!
//! PowerShell takes an undefined name for null. `read` says where that is a mistake; `native`
//! fails there, and `guards` makes PowerShell do the same. `operands` and `in_text` correct more of its habits.

mod allow_list;
mod blanks;
mod condition;
mod edits;
mod evaluator;
mod fact;
mod functions;
mod further;
mod guards;
mod hand_over;
mod handlers;
mod in_text;
mod limits;
mod lookups;
mod native;
mod operands;
mod parsed;
mod properties;
mod quoting;
mod reach;
mod read;
mod rewrite;
mod scalars;
mod syntax;
#[cfg(feature = "testing")]
pub mod testing;
mod undefined;
mod usage;
mod variable;
mod vocabulary;
mod warnings;

pub use allow_list::ConditionKind;
pub use condition::Verdict;
pub use evaluator::{Evaluator, is_plain};
pub use functions::{Provided, function_command};
pub use further::Further;
pub use hand_over::failing_with_programs;
pub use lookups::{Lookup, Meaning, Spot, spots};
pub use native::Absent;
pub use properties::parameter_token;
pub use quoting::{QuoteScanner, Quoting, in_single_quotes};
pub use reach::Reach;
pub use read::{FACTS_VARIABLE, Name, PARAMETERS_TABLE, Read, Role, Source, VARIABLES_TABLE};
pub use syntax::{embedded_expressions, escapes, is_operator, unescape};
pub use undefined::may_hold_secret;
pub use usage::{Call, NodeKey, Usage};
pub use variable::{is_preference, sensitive_in_environment};
pub use vocabulary::{Function, Reads, may_read, mentions};
pub use warnings::COMPARED_WITH_NULL;
