//! Reads the DSC that teams already have. Each format becomes a document of our own.

pub mod dsc_document;
mod literal;

pub use literal::LiteralResource;
