//! A document that holds passwords, on its way through the exchange to a worker.

use pipeline_model::transfer::Packed;
use pipeline_model::{Secret, Text, Value};
use pipeline_secrets::RunKey;

pub(super) fn seal(key: &RunKey, document: &Value) -> String {
    let (packed, attached) = Packed::of(document);
    let secrets = attached.iter().map(|value| match value {
        Value::Secret(secret) => Some((secret.user_name(), secret.expose())),
        _ => None,
    });
    let content = (packed, secrets.collect::<Vec<_>>());
    key.seal(&serde_json::to_vec(&content).expect("it is plain data"))
}

/// `None` unless it arrives whole.
pub(super) fn open(key: &RunKey, sealed: &str) -> Option<Value> {
    let (packed, secrets): (Packed, Vec<(Option<Text>, Text)>) =
        serde_json::from_slice(&key.open(sealed)?).ok()?;
    let secret = |(user_name, password)| Secret::new(user_name, password, None).into();
    packed.unpack(&secrets.into_iter().map(secret).collect::<Vec<_>>())
}
