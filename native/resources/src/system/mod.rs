//! The resources that work through Linux's own programs.

mod authorized_key;
mod group;
mod home;
mod package;
mod public_key;
mod service;
mod unit;
mod user;

use std::ops::Deref;

pub(crate) use authorized_key::AuthorizedKey;
pub(crate) use group::Group;
pub(crate) use package::Package;
use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
pub(crate) use service::Service;
pub(crate) use user::User;

use crate::error::require;

// A variable that holds a list arrives as one text, with blanks between its items.
#[derive(Deserialize, JsonSchema)]
#[serde(from = "Vec<String>")]
#[schemars(with = "Vec<String>")]
struct Names(Vec<String>);

impl From<Vec<String>> for Names {
    fn from(texts: Vec<String>) -> Self {
        Self(
            texts
                .iter()
                .flat_map(|text| text.split([' ', ',', '\n']))
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }
}

impl Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// Fails for a `name` that a program could take for an option, a pattern or several names.
fn check_name(property: &str, name: &str, further: &str) -> Result<()> {
    let is_usual = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_name =
        name.starts_with(is_usual) && name.chars().all(|c| is_usual(c) || further.contains(c));
    require(
        is_name,
        format!("{property} '{name}' is no plain name: it may hold letters, digits and _{further}"),
    )
}

/// Likewise, of a user or a group that is to be made. A number would stand for another account.
fn check_account_name(name: &str) -> Result<()> {
    check_name("Name", name, ".-@$")?;
    require(name.parse::<u32>().is_err(), "Name is a number. Give a name.")
}

/// `--option value`, if there is a value.
fn option(name: &str, value: Option<impl ToString>) -> Vec<String> {
    value.map(|it| vec![name.to_owned(), it.to_string()]).unwrap_or_default()
}
