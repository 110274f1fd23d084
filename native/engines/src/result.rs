//! What every engine's answer is reduced to.

use pipeline_model::{Host, Map, Result, Shape, Text, Value, map};
use pipeline_resources::{Blob, Nature};

#[derive(Clone, Debug)]
pub struct MethodResult {
    /// `None` when a Test's result left the verdict out, which counts as true.
    pub in_desired_state: Option<bool>,
    pub reboot_required: bool,
    pub message: Option<Text>,
    /// Whether `message` does no more than name the differing properties.
    pub message_lists_differences: bool,
    pub raw: Value,
    /// What a Get would return as `raw` now.
    pub current_state: Option<Value>,
    /// The properties that Test found wrong, when the engine knows.
    pub differing: Option<Vec<Text>>,
    /// What was desired of those, where the properties do not say it.
    pub desired: Map,
    /// The flat state that Test saw, when the engine knows.
    pub actual: Option<Value>,
    /// The files of a built-in resource's source that Test found missing or changed.
    pub lacking: Vec<Blob>,
    /// How the Test that verifies this Set went, when it travelled with it.
    pub following_test: Option<Box<Result<Self>>>,
    /// How the Get that follows went, when it travelled with this method.
    pub following_get: Option<Result<Value>>,
    pub nature: Nature,
}

impl MethodResult {
    /// A method that succeeded and has nothing to add to `raw`.
    pub(crate) fn of(raw: impl Into<Value>) -> Self {
        Self {
            in_desired_state: Some(true),
            reboot_required: false,
            message: None,
            message_lists_differences: false,
            raw: raw.into(),
            current_state: None,
            differing: None,
            desired: Map::new(),
            actual: None,
            lacking: Vec::new(),
            following_test: None,
            following_get: None,
            nature: Nature::State,
        }
    }

    /// Makes `names` the message, when there are any.
    pub(crate) fn list_differences(&mut self, names: &[Text]) {
        self.message = properties_message("Differing", names);
        self.message_lists_differences = self.message.is_some();
    }

    /// The object that `result()` returns.
    pub fn to_value(&self) -> Value {
        let fields = map! {
            "InDesiredState" => self.in_desired_state.unwrap_or(true),
            "RebootRequired" => self.reboot_required,
            "Message" => self.message.clone(),
            "Raw" => self.raw.clone(),
            "CurrentState" => self.current_state.clone(),
        };
        fields.with_shape(Shape::Class("DscMethodResult")).into()
    }
}

/// `<kind> properties: a, b`, when there are any.
pub(crate) fn properties_message(kind: &str, names: &[Text]) -> Option<Text> {
    (!names.is_empty()).then(|| format!("{kind} properties: {}", names.join(", ")).into())
}

/// The state within a Get's `Raw`, which `dsc` wraps in `actualState`.
pub fn flat_state(host: &dyn Host, raw: &Value) -> Result<Value> {
    let [wrapped] = host.members_of(raw, ["actualState"])?;
    Ok(wrapped.unwrap_or_else(|| raw.clone()))
}
