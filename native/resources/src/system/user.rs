use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use pipeline_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Names, check_account_name, home, option};
use crate::Context;
use crate::accounts::{Account, AccountGroup, Record};
use crate::error::{OnPath, failed, require};
use crate::resource::{Difference, Ensure, Properties, Resource};

/// A local account.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "PascalCase")]
#[expect(clippy::struct_excessive_bools, reason = "each is a property")]
pub(crate) struct User {
    /// Its name.
    name: String,
    /// `Absent` fails while the account has processes.
    #[serde(default)]
    ensure: Ensure,
    /// Its number.
    uid: Option<u32>,
    /// Its primary group. Without it a new account gets a group of its own name.
    group: Option<String>,
    /// Further groups that it is in.
    groups: Option<Names>,
    /// Takes it out of every further group that `Groups` does not name.
    #[serde(default)]
    exclusive_groups: bool,
    /// Its home folder. When that changes, the old one stays where it is.
    #[schemars(example = &"/home/deploy")]
    home: Option<String>,
    /// Makes the home folder of a new account, and a `Home` that is missing.
    #[serde(default = "yes")]
    create_home: bool,
    /// Lets `Absent` remove the home folder and the mail too.
    #[serde(default)]
    remove_home: bool,
    /// Its login shell.
    #[schemars(example = &"/bin/bash")]
    shell: Option<String>,
    /// Its full name, or what it is for.
    comment: Option<String>,
    /// Gives a new account a number from the system's range.
    #[serde(default)]
    system: bool,
    /// What `openssl passwd -6` or `mkpasswd` prints, or `!` for no login by password. Keep it encrypted.
    #[schemars(example = &"!")]
    password_hash: Option<String>,
}

fn yes() -> bool {
    true
}

impl Properties for User {
    const KEYS: &[&str] = &["Name"];
    const PATHS: &[&str] = &["Home"];
    const PLACE: &[&str] = &["Home"];
    const NEEDS_LINUX: bool = true;

    fn check(&self) -> Result<()> {
        check_account_name(&self.name)?;
        for (property, text) in [("Home", &self.home), ("Shell", &self.shell)] {
            let is_absolute = text.as_ref().is_none_or(|it| it.starts_with('/'));
            require(is_absolute, format!("{property} must start with '/'."))?;
        }
        let mut fields = [&self.home, &self.shell, &self.comment].into_iter().flatten();
        let is_plain = |text: &String| !text.contains([':', '\n']);
        require(fields.all(is_plain), "Home, Shell and Comment cannot hold ':' or a line break.")?;
        let is_hash = |text: &str| {
            let hash = text.trim_start_matches(['!', '*']);
            let is_crypt = hash.starts_with('$') && hash.matches('$').count() >= 3;
            !text.is_empty() && (hash.is_empty() || is_crypt) && !text.contains([':', '\n', ' '])
        };
        require(
            self.hash().is_none_or(is_hash),
            "PasswordHash is no hash. Give what 'openssl passwd -6' prints, in single quotes and under 'literal', or encrypted.",
        )?;
        require(
            !self.exclusive_groups || self.groups.is_some(),
            "ExclusiveGroups needs Groups, which may be [].",
        )
    }
}

impl Resource for User {
    fn test(&self, context: &Context<'_>) -> Result<Vec<Difference>> {
        match (self.ensure, Account::find(context, &self.name)?) {
            (Ensure::Present, Some(account)) => {
                let mut differences: Vec<_> =
                    self.changes(context, &account)?.into_iter().map(|it| it.0).collect();
                differences.extend(
                    self.lacks_home()
                        .then(|| Difference::new("CreateHome", true, "The folder does not exist")),
                );
                differences.extend(
                    self.lacks_password()?.then(|| Difference::new("PasswordHash", (), "Another")),
                );
                Ok(differences)
            }
            (ensure, found) => Ok(Vec::from_iter(ensure.difference(found.is_some()))),
        }
    }

    fn set(&self, context: &Context<'_>) -> Result<()> {
        let found = Account::find(context, &self.name)?;
        if let Some(folder) = self.home_at_stake(found.as_ref()) {
            home::check_way(context, folder)?;
        }
        match (self.ensure, found) {
            (Ensure::Absent, None) => return Ok(()),
            (Ensure::Absent, Some(account)) => return self.remove(context, &account),
            (Ensure::Present, None) => self.add(context)?,
            (Ensure::Present, Some(account)) => {
                let options: Vec<_> =
                    self.changes(context, &account)?.into_iter().flat_map(|it| it.1).collect();
                if !options.is_empty() {
                    self.run(context, "usermod", options)?;
                }
            }
        }
        if self.lacks_home() {
            home::make(context, &self.name)?;
        }
        if let (true, Some(hash)) = (self.lacks_password()?, self.hash()) {
            // On a command line any account could read it.
            let line = format!("{}:{hash}\n", self.name);
            context.run("chpasswd", context.tool("chpasswd")?.arg("--encrypted").stdin(line))?;
        }
        Ok(())
    }

    fn get(&self, context: &Context<'_>) -> Result<Value> {
        let Some(account) = Account::find(context, &self.name)? else {
            return Ok(json!({ "Name": self.name, "Ensure": Ensure::Absent }));
        };
        Ok(json!({
            "Name": self.name,
            "Ensure": Ensure::Present,
            "Uid": account.uid,
            "Group": AccountGroup::name_of(context, account.gid)?,
            "Groups": self.memberships()?,
            "Home": account.home,
            "Shell": account.shell,
            "Comment": account.comment,
        }))
    }
}

impl User {
    fn hash(&self) -> Option<&str> {
        self.password_hash.as_deref().map(str::trim_end)
    }

    fn run(&self, context: &Context<'_>, program: &str, options: Vec<String>) -> Result<()> {
        context.run(program, context.tool(program)?.args(options).arg(&self.name)).map(drop)
    }

    /// Each difference that `usermod` mends, with the options for it.
    fn changes(
        &self,
        context: &Context<'_>,
        account: &Account,
    ) -> Result<Vec<(Difference, Vec<String>)>> {
        let text = |name, flag, desired: &Option<String>, actual: &str| {
            Difference::between(name, desired.as_deref(), actual)
                .map(|it| (it, option(flag, desired.as_ref())))
        };
        let primary = match &self.group {
            Some(group) if AccountGroup::id_of(context, group)? != Some(account.gid) => {
                text("Group", "--gid", &self.group, &AccountGroup::name_of(context, account.gid)?)
            }
            _ => None,
        };
        let changes = [
            Difference::between("Uid", self.uid, account.uid)
                .map(|it| (it, option("--uid", self.uid))),
            primary,
            self.change_of_groups(context)?,
            text("Home", "--home", &self.home, &account.home),
            text("Shell", "--shell", &self.shell, &account.shell),
            text("Comment", "--comment", &self.comment, &account.comment),
        ];
        Ok(changes.into_iter().flatten().collect())
    }

    fn change_of_groups(&self, context: &Context<'_>) -> Result<Option<(Difference, Vec<String>)>> {
        let Some(groups) = &self.groups else { return Ok(None) };
        let name_of = |key: &String| {
            Ok(AccountGroup::find(context, key)?.map_or_else(|| key.clone(), |it| it.name))
        };
        let (desired, actual) =
            (groups.iter().map(name_of).collect::<Result<BTreeSet<_>>>()?, self.memberships()?);
        if desired.is_subset(&actual) && (!self.exclusive_groups || actual.is_subset(&desired)) {
            return Ok(None);
        }
        let mut options = option("--groups", Some(groups.join(",")));
        options.extend((!self.exclusive_groups).then(|| "--append".to_owned()));
        Ok(Some((Difference::new("Groups", json!(desired), json!(actual)), options)))
    }

    fn memberships(&self) -> Result<BTreeSet<String>> {
        let groups = AccountGroup::local()?.into_iter();
        Ok(groups.filter(|it| it.members.contains(&self.name)).map(|it| it.name).collect())
    }

    /// The home that Set may make, remove, or give to another number.
    fn home_at_stake<'a>(&'a self, account: Option<&'a Account>) -> Option<&'a str> {
        let current = account.map(|it| it.home.as_str());
        match self.ensure {
            Ensure::Absent => current.filter(|_| self.remove_home),
            Ensure::Present => self
                .home
                .as_deref()
                .or(current.filter(|_| self.uid.is_some() || self.group.is_some())),
        }
    }

    fn lacks_home(&self) -> bool {
        self.create_home
            && self.home.as_ref().is_some_and(|it| Path::new(it).try_exists().is_ok_and(|is| !is))
    }

    fn lacks_password(&self) -> Result<bool> {
        let Some(hash) = self.hash() else { return Ok(false) };
        let path = Path::new("/etc/shadow");
        let shadow = fs::read_to_string(path).trying_to("read", path)?;
        Ok(!shadow.lines().any(|line| line.split(':').take(2).eq([&*self.name, hash])))
    }

    fn add(&self, context: &Context<'_>) -> Result<()> {
        // To join it unasked could hand out its rights, as those of `sudo` or `docker`.
        if self.group.is_none() && AccountGroup::find(context, &self.name)?.is_some() {
            let name = &self.name;
            return Err(failed(format!(
                "There is a group '{name}' already. Give it, or another, as Group."
            )));
        }
        let mut options = [
            option("--uid", self.uid),
            option("--gid", self.group.as_ref()),
            option(
                "--groups",
                self.groups.as_ref().filter(|it| !it.is_empty()).map(|it| it.join(",")),
            ),
            option("--home-dir", self.home.as_ref()),
            option("--shell", self.shell.as_ref()),
            option("--comment", self.comment.as_ref()),
        ]
        .concat();
        options
            .push(if self.create_home { "--create-home" } else { "--no-create-home" }.to_owned());
        options.extend(self.system.then(|| "--system".to_owned()));
        self.run(context, "useradd", options)
    }

    fn remove(&self, context: &Context<'_>, account: &Account) -> Result<()> {
        if account.uid == 0 {
            return Err(failed(format!("'{}' has the number 0, and is never removed.", self.name)));
        }
        if self.remove_home {
            home::check_removable(context, account)?;
        }
        self.run(
            context,
            "userdel",
            Vec::from_iter(self.remove_home.then(|| "--remove".to_owned())),
        )
    }
}
