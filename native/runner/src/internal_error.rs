//! Defects of our own, as errors that a user can report.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pipeline_model::{Category, Diagnostic, Result};

pub fn internal_error(cause: &str) -> Diagnostic {
    Diagnostic::error("InternalError", format!("Internal error: {cause}"))
        .category(Category::InvalidOperation)
        .help("This is a defect in Dsc.PipelineRunner. Please report it.")
}

/// Runs `body`, and turns a panic in it into an error.
pub fn catch_internal_error<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        Err(internal_error(cause.or(panic.downcast_ref().copied()).unwrap_or("a panic")))
    })
}
