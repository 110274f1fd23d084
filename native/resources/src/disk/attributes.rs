//! Mode, owner and group.

use std::fmt;
use std::fs::File;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Kind, Place, Status, platform};
use crate::accounts::{Account, AccountGroup, Record};
use crate::error::{OnPath, failed};
use crate::{Context, Difference};

const SET_IDS: u32 = 0o6000;
const OWNERS_RIGHTS: u32 = 0o700;
const OTHERS_READ: u32 = 0o004;
const OTHERS_ENTER: u32 = 0o001;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub(crate) struct Mode(pub u32);

// As a configuration gives them.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Attributes {
    /// The permissions, in octal. Not on Windows.
    #[schemars(example = &"0640")]
    pub mode: Option<Mode>,
    /// The owner's name or number. Not on Windows.
    pub owner: Option<String>,
    /// The group's name or number. Not on Windows.
    pub group: Option<String>,
}

/// As the system has them. What is `None` is left as it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Access {
    pub mode: Option<Mode>,
    pub owner: Option<u32>,
    pub group: Option<u32>,
}

impl TryFrom<String> for Mode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_octal = text.len() >= 3 && text.chars().all(|digit| digit.is_digit(8));
        let bits = u32::from_str_radix(&text, 8).ok().filter(|bits| is_octal && *bits <= 0o7777);
        bits.map(Self).ok_or_else(|| {
            format!("The mode '{text}' is not three or four octal digits, such as 0644.")
        })
    }
}

impl Mode {
    /// A copy is open to no more accounts than its original, nor than the file that it `replaces`. It has
    /// another owner, whose rights the set-id bits would lend.
    pub(crate) fn for_copy_over(self, replaces: Option<Self>) -> Self {
        Self(replaces.map_or(self.0, |old| old.0 & (self.0 | OWNERS_RIGHTS)) & !SET_IDS)
    }

    /// With its owner's right to make something in a folder, as `mkdir -p` gives the ones on the way.
    pub(crate) fn writable(self) -> Self {
        Self(self.0 | 0o300)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{:04o}", self.0)
    }
}

impl From<Mode> for Value {
    fn from(mode: Mode) -> Self {
        mode.to_string().into()
    }
}

impl Attributes {
    /// An account that does not exist yet differs from any.
    pub(crate) fn differences(
        &self,
        context: &Context<'_>,
        actual: Access,
    ) -> Result<Vec<Difference>> {
        self.check_system()?;
        let differences = [
            actual.mode.and_then(|mode| Difference::between("Mode", self.mode, mode)),
            difference::<Account>(context, "Owner", self.owner.as_deref().zip(actual.owner))?,
            difference::<AccountGroup>(context, "Group", self.group.as_deref().zip(actual.group))?,
        ];
        Ok(differences.into_iter().flatten().collect())
    }

    pub(crate) fn resolve(&self, context: &Context<'_>) -> Result<Access> {
        self.check_system()?;
        Ok(Access {
            mode: self.mode,
            owner: self.owner.as_deref().map(|it| id::<Account>(context, it)).transpose()?,
            group: self.group.as_deref().map(|it| id::<AccountGroup>(context, it)).transpose()?,
        })
    }

    /// Whether the file is closed to others, or is to be. It may then hold a secret that the run does
    /// not know, and a hash lets guesses be tried.
    pub(crate) fn is_private(&self, place: &Place, status: Status) -> bool {
        !(place.is_public(status.access.mode) && place.is_public(self.mode))
    }

    /// How a file that is to hold the resource's text shows its secret to all, unasked.
    pub(crate) fn exposure(
        &self,
        context: &Context<'_>,
        (place, status): (&Place, Status),
    ) -> Option<Difference> {
        let is_at_stake = context.holds_secret && self.mode.is_none() && status.kind == Kind::File;
        let open = status.access.mode.filter(|mode| is_at_stake && place.is_public(Some(*mode)));
        open.map(|mode| Difference::new("Mode", "Must be given for a secret", mode))
    }

    /// To close the file unasked could lock out the program that reads it.
    pub(crate) fn refuse_exposure(
        &self,
        context: &Context<'_>,
        found @ (place, _): (&Place, Status),
    ) -> Result<()> {
        self.exposure(context, found).map_or(Ok(()), |Difference { actual, .. }| {
            Err(failed(format!(
                "Every account may read {place}, and this resource holds a secret. Give a Mode: \"0600\", say, or {actual} to leave it open."
            )))
        })
    }

    /// To pass over them would leave a file more open than was asked.
    fn check_system(&self) -> Result<()> {
        if cfg!(windows) && (self.mode.is_some() || self.owner.is_some() || self.group.is_some()) {
            return Err(failed("Windows has no Mode, Owner or Group. Leave them out."));
        }
        Ok(())
    }
}

fn id<T: Record>(context: &Context<'_>, name: &str) -> Result<u32> {
    name.parse().or_else(|_| Ok(T::require(context, name)?.identity().1))
}

fn difference<T: Record>(
    context: &Context<'_>,
    property: &str,
    sides: Option<(&str, u32)>,
) -> Result<Option<Difference>> {
    match sides {
        Some((desired, actual)) if T::id_of(context, desired)? != Some(actual) => {
            Ok(Some(Difference::new(property, desired, T::name_of(context, actual)?)))
        }
        _ => Ok(None),
    }
}

impl Access {
    /// What a thing of this `status` is to have. As with `chown`, a program does not come to run as
    /// its new owner unless the mode asks for that.
    pub(super) fn over(self, status: Status) -> Self {
        let old = status.access;
        let (owner, group) = (self.owner.or(old.owner), self.group.or(old.group));
        let changes_hands = status.kind == Kind::File && (owner, group) != (old.owner, old.group);
        let kept =
            old.mode.map(|Mode(bits)| Mode(if changes_hands { bits & !SET_IDS } else { bits }));
        Self { mode: self.mode.or(kept), owner, group }
    }

    /// The state that Get gives.
    pub(crate) fn describe(self, context: &Context<'_>) -> Result<Map<String, Value>> {
        let owner = self.owner.map(|it| Account::name_of(context, it)).transpose()?;
        let group = self.group.map(|it| AccountGroup::name_of(context, it)).transpose()?;
        let fields = [("Mode", self.mode.into()), ("Owner", owner.into()), ("Group", group.into())];
        Ok(fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }
}

impl Place {
    /// Whether any account may read a file of this `mode` here. On Windows nothing says otherwise.
    pub(crate) fn is_public(&self, mode: Option<Mode>) -> bool {
        let allows = |mode: Option<Mode>, right: u32| mode.is_none_or(|mode| mode.0 & right != 0);
        let folder = self.folder.status(".".as_ref());
        allows(mode, OTHERS_READ) && folder.is_ok_and(|it| allows(it.access.mode, OTHERS_ENTER))
    }

    /// Changes the attributes of the file or folder that is here.
    pub(crate) fn give(&self, access: Access) -> Result<()> {
        if access == Access::default() {
            return Ok(());
        }
        let (file, status) = self.open()?;
        self.change_access(&file, status.access, access.over(status))
    }

    pub(super) fn change_access(&self, file: &File, old: Access, new: Access) -> Result<()> {
        if old == new {
            return Ok(());
        }
        platform::change_access(file, old, new)
            .trying_to("set the owner, group and mode of", &self.path)
    }
}
