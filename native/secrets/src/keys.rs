//! The private keys that open `AGE( )` values.

use std::io::Read;
use std::path::PathBuf;

use age::{DecryptError, Decryptor, Identity, IdentityFile, ssh};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use pipeline_model::{Category, Diagnostic, Host, Origin, Result, document};
use pkcs8::{ObjectIdentifier, PrivateKeyInfoRef};

use crate::armoured::Armoured;
use crate::sealed::{Sealed, damaged, unopened};

pub(crate) const KEY_VARIABLE: &str = "PIPELINERUNNER_SECRET_KEY";
const AGE_PREFIX: &str = "AGE-SECRET-KEY-";
const PLUGIN_PREFIX: &str = "AGE-PLUGIN-";
const RSA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.1");

type Key = Box<dyn Identity + Send + Sync>;

pub(crate) struct Keys(Vec<Key>);

impl Keys {
    /// Those in the files, and those in the environment.
    pub(crate) fn load(host: &dyn Host, paths: &[PathBuf]) -> Result<Self> {
        let mut keys = Vec::new();
        for path in paths {
            let source = format!("The key file '{}'", path.display());
            keys.extend(parse(host, &document::read_text(path)?, &source)?);
        }
        let withheld = || host.secrets().withheld_keys.borrow().as_deref().map(str::to_owned);
        if let Some(text) = host.environment_setting(KEY_VARIABLE).or_else(withheld) {
            keys.extend(parse(host, &text, KEY_VARIABLE)?);
        }
        Ok(Self(keys))
    }

    pub(crate) fn open(&self, sealed: &Sealed, origin: Option<&Origin>) -> Result<String> {
        let payload = sealed.payload(origin)?;
        if self.0.is_empty() {
            return Err(unopened(
                "SecretKeyMissing",
                origin,
                "cannot be opened: no key was given.",
            )
            .help(format!("Pass -SecretKeyPath, or put the key in {KEY_VARIABLE}.")));
        }
        let keys = self.0.iter().map(|key| &**key as &dyn Identity);
        let mut plain = Vec::new();
        let opened = Decryptor::new(&payload[..])
            .and_then(|decryptor| decryptor.decrypt(keys))
            .and_then(|mut reader| Ok(reader.read_to_end(&mut plain)?));
        match opened {
            Ok(_) => String::from_utf8(plain)
                .map_err(|_| unopened("SecretNotText", origin, "does not hold UTF-8 text.")),
            Err(DecryptError::NoMatchingKeys) if is_for_a_passphrase(&payload) => Err(unopened(
                "SecretKeyWrong",
                origin,
                "was encrypted with a passphrase, which is not supported.",
            )
            .help("Encrypt it for a public key, with Protect-DscRunnerSecret.")),
            Err(DecryptError::NoMatchingKeys) => Err(unopened(
                "SecretKeyWrong",
                origin,
                "was not encrypted for the key that was given.",
            )
            .help(
                "Give one of its recipients' keys, or have one of them run Update-DscRunnerSecret.",
            )),
            Err(_) => Err(damaged(origin)),
        }
    }
}

pub(crate) fn is_private_key(text: &str) -> bool {
    [AGE_PREFIX, PLUGIN_PREFIX, "PRIVATE KEY"].iter().any(|mark| text.contains(mark))
}

/// Makes the private keys in `text` secrets of the run, whether or not they can be used.
pub(crate) fn keep_secret(host: &dyn Host, text: &str) {
    let prefixed = [AGE_PREFIX, PLUGIN_PREFIX].into_iter().flat_map(|it| words_with(it, text));
    prefixed.for_each(|word| host.keep_secret(word));
    Armoured::all_in(text).for_each(|key| host.keep_secret(&key.lines()));
}

fn is_for_a_passphrase(payload: &[u8]) -> bool {
    Decryptor::new(payload).is_ok_and(|decryptor| decryptor.is_scrypt())
}

/// No error quotes `text`.
fn parse(host: &dyn Host, text: &str, source: &str) -> Result<Vec<Key>> {
    keep_secret(host, text);
    let mut keys = Vec::new();
    for word in words_with(AGE_PREFIX, text) {
        let parsed = IdentityFile::from_buffer(word.as_bytes()).ok();
        let parsed = parsed.and_then(|file| file.into_identities().ok());
        keys.extend(parsed.ok_or_else(|| invalid(source, "holds a damaged age key"))?);
    }
    for armoured in Armoured::all_in(text) {
        keys.push(match armoured.label {
            "OPENSSH PRIVATE KEY" | "RSA PRIVATE KEY" => ssh_key(&armoured.to_string(), source)?,
            "PRIVATE KEY" => ssh_key(&rsa_within(&armoured, source)?.to_string(), source)?,
            "ENCRYPTED PRIVATE KEY" => return Err(locked(source)),
            _ => return Err(invalid(source, "holds a key that is neither Ed25519 nor RSA")),
        });
    }
    if keys.is_empty() { Err(without_key(text, source)) } else { Ok(keys) }
}

fn words_with<'a>(prefix: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let words = text.split(|it: char| it.is_whitespace() || "'\"\u{feff}".contains(it));
    words.filter(move |word| word.starts_with(prefix))
}

/// The RSA key in a PKCS#8 one, which age does not read.
fn rsa_within(armoured: &Armoured<'_>, source: &str) -> Result<Armoured<'static>> {
    let encoded = STANDARD.decode(&armoured.body).unwrap_or_default();
    let key = PrivateKeyInfoRef::try_from(&encoded[..])
        .map_err(|_| invalid(source, "holds a damaged PKCS#8 key"))?;
    if key.algorithm.oid != RSA {
        return Err(invalid(source, "holds a PKCS#8 key that is not RSA, which is not supported")
            .help("Give an Ed25519 key in OpenSSH's own format, or an age identity."));
    }
    Ok(Armoured { label: "RSA PRIVATE KEY", body: STANDARD.encode(key.private_key.as_bytes()) })
}

fn without_key(text: &str, source: &str) -> Diagnostic {
    let plugin = words_with(PLUGIN_PREFIX, text).next().and_then(|word| word.rsplit_once("-1"));
    let error = match plugin {
        Some((program, _)) => {
            let program = program.to_lowercase();
            invalid(
                source,
                &format!("holds an identity for {program}, and plugins are not supported"),
            )
        }
        None if text.contains("BEGIN AGE ENCRYPTED FILE") => return locked(source),
        None => invalid(source, "holds no private key"),
    };
    error.help(
        "Give an age identity (AGE-SECRET-KEY-1...) or an OpenSSH private key, not the public key.",
    )
}

fn locked(source: &str) -> Diagnostic {
    invalid(source, "is locked with a passphrase")
        .help("Give the pipeline a key of its own, without one.")
}

fn ssh_key(armoured: &str, source: &str) -> Result<Key> {
    match ssh::Identity::from_buffer(armoured.as_bytes(), None) {
        Ok(key @ ssh::Identity::Unencrypted(_)) => Ok(Box::new(key)),
        Ok(ssh::Identity::Encrypted(_)) => Err(locked(source)),
        Ok(ssh::Identity::Unsupported(_)) => {
            Err(invalid(source, "holds an SSH key that is neither Ed25519 nor RSA"))
        }
        Err(_) => {
            Err(invalid(source, "holds an SSH key that is damaged, or locked with a passphrase"))
        }
    }
}

fn invalid(source: &str, what: &str) -> Diagnostic {
    Diagnostic::error("SecretKeyInvalid", format!("{source} {what}."))
        .category(Category::InvalidArgument)
}
