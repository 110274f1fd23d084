//! The compile, through the crate's public interface and with no PowerShell.

mod absent_keys;
mod composite_tokens;
mod composites;
mod handlers;
mod hierarchy;
mod layers;
mod limits;
mod merging;
mod mistakes;
mod output;
mod policy;
mod properties;
mod psd1;
mod resources;
mod tracing;
