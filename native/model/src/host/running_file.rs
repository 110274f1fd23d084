use crate::{Host, Result, Text, Value};

/// What expressions and scripts can ask of the file that is being run.
///
/// PowerShell code calls back into it while Rust waits for that code, so every method takes `&self`.
pub trait RunningFile {
    /// `variables 'name'`; `None` when undefined. A map or list is the very object that scripts
    /// see, so it may be a handle.
    fn variable(&self, name: &str) -> Option<Value>;

    /// `parameters 'name'`; `None` when undefined.
    fn parameter(&self, name: &str) -> Option<Value>;

    /// A parameter that holds a secret, as it was written. Expanding the secret itself would
    /// take its dollar signs for variables.
    fn sealed_parameter(&self, _name: &str) -> Option<Value> {
        None
    }

    /// `reference 'name'`; the error says why there is no such output.
    fn reference(&self, name: &str) -> Result<Value>;

    /// `using 'identity'`.
    fn using(&self, identity: &str) -> Result<Value>;

    /// `fileText 'path'`.
    fn file_text(&self, host: &dyn Host, path: &str) -> Result<Text>;

    /// What a template reads as `Node`.
    fn node_keys(&self) -> Option<Value> {
        None
    }

    /// `nodes`, and what a template reads as `Nodes`.
    fn nodes(&self) -> Option<Value> {
        None
    }

    fn node_name(&self) -> Text;

    fn configuration_file(&self) -> Text;

    /// `result`; null outside a postCondition.
    fn result(&self) -> Value;

    fn stop_processing(&self);
}
