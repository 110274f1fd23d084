//! The Datum compile through the built module, and against Datum itself.

mod cases;
mod cmdlets;
mod compiling;
mod generated;
mod powershell_code;
