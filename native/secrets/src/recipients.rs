//! The public keys for which a value is encrypted.

use std::io::Write;

use age::{Encryptor, Recipient, pq, ssh, x25519};
use pipeline_model::{Category, Diagnostic, Result};

use crate::keys::is_private_key;
use crate::sealed;

pub(crate) struct Recipients(Vec<Box<dyn Recipient>>);

impl Recipients {
    /// Each text is a key, or a list of them as in a `.pub` or recipients file.
    pub(crate) fn parse(texts: &[String]) -> Result<Self> {
        let lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
        let keys = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        let keys = keys.zip(1..).map(|(key, number)| parse_key(key, number));
        let recipients = Self(keys.collect::<Result<_>>()?);
        if recipients.0.is_empty() {
            return Err(Diagnostic::error("NoRecipients", "There is nobody to encrypt for.")
                .category(Category::InvalidArgument)
                .help("Pass -Recipient, or list public keys under PipelineRunnerSettings.SecretRecipients in Datum.yml."));
        }
        Ok(recipients)
    }

    /// `secret` as `AGE(<base64>)`.
    pub(crate) fn seal(&self, secret: &str) -> Result<String> {
        let encryptor = Encryptor::with_recipients(self.0.iter().map(|it| &**it))
            .map_err(|error| invalid(format!("These recipients cannot share a value: {error}")))?;
        let encrypt = || {
            let mut writer = encryptor.wrap_output(Vec::new())?;
            writer.write_all(secret.as_bytes())?;
            writer.finish()
        };
        Ok(sealed::spell(&encrypt().expect("writing to memory succeeds")))
    }
}

/// No error quotes `key`, which may be the private one.
#[expect(deprecated, reason = "these are the keys that people have")]
fn parse_key(key: &str, number: usize) -> Result<Box<dyn Recipient>> {
    if let Ok(recipient) = key.parse::<x25519::Recipient>() {
        return Ok(Box::new(recipient));
    }
    if let Ok(recipient) = key.parse::<pq::Recipient>() {
        return Ok(Box::new(recipient));
    }
    if let Some(kind) = plugin_of(key) {
        let message = format!(
            "Recipient {number} is a '{kind}' key of an age plugin, and plugins are not supported."
        );
        return Err(invalid(message).help("Use a key of age-keygen, or an SSH key."));
    }
    let why = match key.parse::<ssh::Recipient>() {
        Ok(recipient) => return Ok(Box::new(recipient)),
        Err(_) if key.starts_with("-----BEGIN") && !is_private_key(key) => {
            "is a certificate or a public key in PEM form, which is not supported. 'ssh-keygen -i -m PKCS8 -f' converts a public key"
        }
        Err(_) if is_private_key(key) => {
            "is a private key. 'age-keygen -y' or 'ssh-keygen -y -f' shows its public key"
        }
        Err(ssh::ParseRecipientKeyError::Invalid(_)) => {
            "is neither a file nor a whole public key (age1..., ssh-ed25519 ... or ssh-rsa ...)"
        }
        Err(_) => {
            "is an SSH key that age cannot use. It takes Ed25519, and RSA of 2048 to 4096 bits"
        }
    };
    Err(invalid(format!("Recipient {number} {why}.")))
}

/// A plugin's recipient is `age1<name>1<data>`. The data has no `1`.
fn plugin_of(key: &str) -> Option<&str> {
    let (name, _) = key.strip_prefix("age1")?.rsplit_once('1')?;
    // A mistyped key of age's own may have a `1` anywhere.
    let is_name = !name.is_empty() && name.len() <= 24 && !name.contains(char::is_whitespace);
    (is_name && name != "pq").then_some(name)
}

fn invalid(message: String) -> Diagnostic {
    Diagnostic::error("InvalidRecipient", message).category(Category::InvalidArgument)
}
