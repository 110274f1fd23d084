//! Looking up users and groups. The local files are asked first, and then `getent`, which knows a
//! directory's accounts too. The C library is not asked, since a static program cannot load its modules.

use std::fs;
use std::path::Path;

use pipeline_model::Result;

use crate::Context;
use crate::context::complaint;
use crate::error::{OnPath, failed};

const NOT_FOUND: i32 = 2;

pub(crate) struct Account {
    pub name: String,
    pub uid: u32,
    pub gid: u32,
    pub comment: String,
    pub home: String,
    pub shell: String,
}

pub(crate) struct AccountGroup {
    pub name: String,
    pub gid: u32,
    pub members: Vec<String>,
}

/// A line of one of the system's databases. Each is found by its name, or by its number.
pub(crate) trait Record: Sized {
    const DATABASE: &str;
    const NOUN: &str;

    fn from_fields(fields: &[&str]) -> Option<Self>;

    fn identity(&self) -> (&str, u32);

    fn local() -> Result<Vec<Self>> {
        let path = Path::new("/etc").join(Self::DATABASE);
        let bytes = fs::read(&path).trying_to("read", &path)?;
        Ok(parse(&String::from_utf8_lossy(&bytes)))
    }

    fn find(context: &Context<'_>, key: &str) -> Result<Option<Self>> {
        let number = key.parse().ok();
        let is_it =
            |it: &Self| number.map_or(it.identity().0 == key, |id: u32| it.identity().1 == id);
        let local = Self::local()?.into_iter().find(is_it);
        let (None, Ok(getent)) = (&local, context.tool("getent")) else { return Ok(local) };
        let output = context.output_of(getent.args([Self::DATABASE, "--", key]))?;
        match output.exit_code {
            Some(0 | NOT_FOUND) => Ok(parse(&output.stdout).pop()),
            _ => Err(complaint("getent", &output)),
        }
    }

    fn require(context: &Context<'_>, key: &str) -> Result<Self> {
        let missing = || failed(format!("There is no {} '{key}'.", Self::NOUN));
        Self::find(context, key)?.ok_or_else(missing)
    }

    /// A number stands for itself, whether or not it has a record.
    fn id_of(context: &Context<'_>, key: &str) -> Result<Option<u32>> {
        match key.parse() {
            Ok(id) => Ok(Some(id)),
            Err(_) => Ok(Self::find(context, key)?.map(|it| it.identity().1)),
        }
    }

    fn name_of(context: &Context<'_>, id: u32) -> Result<String> {
        let number = id.to_string();
        Ok(Self::find(context, &number)?.map_or(number, |it| it.identity().0.to_owned()))
    }
}

fn parse<T: Record>(text: &str) -> Vec<T> {
    text.lines().filter_map(|line| T::from_fields(&line.split(':').collect::<Vec<_>>())).collect()
}

impl Record for Account {
    const DATABASE: &str = "passwd";
    const NOUN: &str = "user";

    fn from_fields(fields: &[&str]) -> Option<Self> {
        let &[name, _, uid, gid, comment, home, shell] = fields else { return None };
        let [name, comment, home, shell] = [name, comment, home, shell].map(str::to_owned);
        Some(Self { name, uid: uid.parse().ok()?, gid: gid.parse().ok()?, comment, home, shell })
    }

    fn identity(&self) -> (&str, u32) {
        (&self.name, self.uid)
    }
}

impl Record for AccountGroup {
    const DATABASE: &str = "group";
    const NOUN: &str = "group";

    fn from_fields(fields: &[&str]) -> Option<Self> {
        let &[name, _, gid, members] = fields else { return None };
        let members = members.split_terminator(',').map(str::to_owned).collect();
        Some(Self { name: name.to_owned(), gid: gid.parse().ok()?, members })
    }

    fn identity(&self) -> (&str, u32) {
        (&self.name, self.gid)
    }
}

/// The account that this code runs as. Windows has no such number.
#[cfg_attr(unix, expect(clippy::unnecessary_wraps))]
pub(crate) fn own_uid() -> Option<u32> {
    #[cfg(unix)]
    return Some(rustix::process::geteuid().as_raw());
    #[cfg(windows)]
    None
}

/// Its name, or its number if it has none.
pub fn own_account_name(context: &Context<'_>) -> Result<String> {
    let uid = own_uid().ok_or_else(|| failed("This system's accounts have no numbers."))?;
    Account::name_of(context, uid)
}
