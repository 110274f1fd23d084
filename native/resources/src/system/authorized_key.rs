use std::path::{Path, PathBuf};

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::public_key::{PublicKey, are_options};
use crate::Context;
use crate::accounts::{Account, Record};
use crate::disk::{Attributes, Kind, LocalPath, Mode, Way};
use crate::error::require;
use crate::files::Lines;
use crate::resource::{Difference, Ensure, Properties, Resource};

const EXAMPLE: [&str; 1] =
    ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA ada"];

/// Public keys with which an account can be reached over SSH.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct AuthorizedKey {
    /// The account.
    user: String,
    /// The line of a `.pub` file, or several. A key is known by itself, whatever its comment.
    #[schemars(example = EXAMPLE)]
    key: Vec<String>,
    /// `Absent` removes these keys.
    #[serde(default)]
    ensure: Ensure,
    /// What stands before each key, such as `from="192.0.2.0/24",no-pty`. An empty text removes it.
    #[schemars(example = &"restrict")]
    options: Option<String>,
    /// Removes all other keys.
    #[serde(default)]
    exclusive: bool,
    /// The file, in place of `.ssh/authorized_keys` in the account's home. Its folder must exist.
    path: Option<LocalPath>,
}

/// What the file is to become, and how that differs from what it is.
struct Edit {
    lines: Lines,
    differences: Vec<Difference>,
}

impl Properties for AuthorizedKey {
    const KEYS: &[&str] = &[];
    const PATHS: &[&str] = &["Path"];
    const PLACE: &[&str] = &["Path"];
    const NEEDS_LINUX: bool = true;

    /// No message quotes a line, which may be one of a private key.
    fn check(&self) -> Result<()> {
        require(self.written().next().is_some(), "Key is empty.")?;
        let is_key = |line| PublicKey::parse(line).is_some();
        require(
            self.written().all(is_key),
            "A line of Key is no whole public key, such as a .pub file holds.",
        )?;
        let mut options = self.keys().map(|key| key.options).chain(self.options.as_deref());
        require(
            options.all(are_options),
            "An option is none that sshd knows, so it would ignore the key. Separate them by commas, and give each value in double quotes.",
        )?;
        require(
            !self.exclusive || self.ensure == Ensure::Present,
            "Exclusive does not go with 'Ensure: Absent'.",
        )
    }
}

impl Resource for AuthorizedKey {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        let Some(account) = Account::find(context, &self.user)? else {
            let missing = Difference::new("User", self.user.as_str(), "There is no such account");
            return Ok(Vec::from_iter((self.ensure == Ensure::Present).then_some(missing)));
        };
        let mut differences = self.edit(&self.read(context, &account)?).differences;
        for (path, attributes) in self.guarded(&account) {
            let way = Way::through(context, &path)?;
            let Some((_, status)) = way.found()? else { continue };
            // A report would hide what stands under a name with `key` in it.
            let name = if status.kind == Kind::Folder { "The folder .ssh" } else { "The file" };
            let found = attributes.differences(context, status.access)?.into_iter();
            differences
                .extend(found.map(|it| Difference { name: format!("{name} ({})", it.name), ..it }));
        }
        Ok(differences)
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        if self.test(context)?.is_empty() {
            return Ok(());
        }
        let account = Account::require(context, &self.user)?;
        let (guarded, file) = (self.guarded(&account), self.file(&account));
        for (path, attributes) in &guarded {
            let (way, access) = (Way::through(context, path)?, attributes.resolve(context)?);
            match way.found()? {
                Some((place, _)) => place.give(access)?,
                None if *path == file => {}
                None => way.place()?.make_folder(access)?,
            }
        }
        let way = Way::through(context, &file)?;
        let found = way.found()?;
        let old = found
            .map(|(place, status)| Lines::read(place, status))
            .transpose()?
            .unwrap_or_default();
        let Edit { lines, differences } = self.edit(&old);
        if differences.is_empty() {
            return Ok(());
        }
        let attributes =
            if found.is_some() { Attributes::default() } else { owned_by(&account, 0o600) };
        lines.write(
            context,
            (way.place()?, found.map(|it| it.1)),
            attributes.resolve(context)?,
            None,
        )
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let account = Account::find(context, &self.user)?;
        let lines =
            account.as_ref().map(|it| self.read(context, it)).transpose()?.unwrap_or_default();
        let has_all = self.keys().all(|key| keys_in(&lines).any(|(_, it)| it.data == key.data));
        Ok(
            json!({ "User": self.user, "Ensure": Ensure::of(has_all), "Path": account.map(|it| self.file(&it)) }),
        )
    }
}

impl AuthorizedKey {
    fn written(&self) -> impl Iterator<Item = &str> {
        let lines = self.key.iter().flat_map(|text| text.lines()).map(str::trim);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    fn keys(&self) -> impl Iterator<Item = PublicKey<'_>> {
        self.written().filter_map(PublicKey::parse)
    }

    fn file(&self, account: &Account) -> PathBuf {
        let usual = || Path::new(&account.home).join(".ssh/authorized_keys");
        self.path.as_ref().map_or_else(usual, |path| path.as_ref().to_owned())
    }

    /// sshd ignores the usual file when another account could write it, or its folder.
    fn guarded(&self, account: &Account) -> Vec<(PathBuf, Attributes)> {
        if self.path.is_some() || self.ensure == Ensure::Absent {
            return Vec::new();
        }
        let folder = Path::new(&account.home).join(".ssh");
        vec![(folder, owned_by(account, 0o700)), (self.file(account), owned_by(account, 0o600))]
    }

    fn read(&self, context: &Context<'_>, account: &Account) -> Result<Lines> {
        let way = Way::through(context, self.file(account))?;
        Ok(way
            .found()?
            .map(|(place, status)| Lines::read(place, status))
            .transpose()?
            .unwrap_or_default())
    }

    fn edit(&self, old: &Lines) -> Edit {
        let mut edit = Edit { lines: old.clone(), differences: Vec::new() };
        if self.ensure == Ensure::Present {
            self.keys().for_each(|key| self.add(&mut edit, key));
        }
        let is_unwanted =
            |key: &PublicKey<'_>| match (self.ensure, self.keys().any(|it| it.data == key.data)) {
                (Ensure::Absent, is_named) => is_named,
                (Ensure::Present, is_named) => self.exclusive && !is_named,
            };
        // Keys were added only at the end, so the old ones have kept their places.
        let (indexes, unwanted): (Vec<_>, Vec<_>) =
            keys_in(old).filter(|(_, key)| is_unwanted(key)).unzip();
        edit.differences.extend(
            unwanted
                .iter()
                .map(|key| Difference::new(&key.label(), Ensure::Absent, Ensure::Present)),
        );
        edit.lines.remove(indexes.into_iter());
        edit
    }

    /// Options that are not given stay, since they are there to restrict the key.
    fn add(&self, Edit { lines, differences }: &mut Edit, key: PublicKey<'_>) {
        let options = self.options.as_deref().or(Some(key.options).filter(|it| !it.is_empty()));
        let (line, before) =
            (PublicKey { options: options.unwrap_or_default(), ..key }.line(), lines.clone());
        let mut same = keys_in(&before).filter(|(_, it)| it.data == key.data).peekable();
        if same.peek().is_none() {
            lines.insert(lines.count(), &line);
            differences.push(Difference::new(&key.label(), Ensure::Present, Ensure::Absent));
        }
        for (index, found) in same {
            if let Some(difference) =
                Difference::between(&format!("{} (Options)", key.label()), options, found.options)
            {
                lines.replace(index, &line);
                differences.push(difference);
            }
        }
    }
}

/// Each with the index of its line. Only a comment can be other than ASCII, and sshd ignores that.
fn keys_in(lines: &Lines) -> impl Iterator<Item = (usize, PublicKey<'_>)> {
    let texts = lines.iter().map(|line| line.utf8_chunks().next().map_or("", |it| it.valid()));
    texts.enumerate().filter_map(|(index, text)| Some((index, PublicKey::parse(text)?)))
}

fn owned_by(account: &Account, mode: u32) -> Attributes {
    Attributes {
        mode: Some(Mode(mode)),
        owner: Some(account.name.clone()),
        group: Some(account.gid.to_string()),
    }
}
