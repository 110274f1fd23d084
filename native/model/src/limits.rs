//! Bounds on input, far above real use. Past one, the answer is a quick refusal.

/// The largest document, in bytes.
pub const FILE_BYTES: u64 = 64 * 1024 * 1024;

/// The deepest nesting of maps and lists. A stack overflow cannot be caught, so it must not happen.
pub const NESTING: usize = 100;

/// Where values are counted, a text counts once more for each run of this many bytes.
pub const BYTES_PER_VALUE: usize = 64;

/// How many values the aliases of one document may stand for in all.
pub const ALIASED_VALUES: usize = 1_000_000;

/// How many values may be copied out of one PowerShell object.
pub const COPIED_VALUES: usize = 10_000_000;

/// The longest message of a record or an error that is kept whole, in characters.
pub const MESSAGE_CHARACTERS: usize = 16_384;
