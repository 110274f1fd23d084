//! The reader of `dsc config` documents.
