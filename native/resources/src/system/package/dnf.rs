//! The packages of Fedora, Red Hat and their relatives. dnf waits for its own lock.

use pipeline_model::Result;

use super::{Installed, Manager};
use crate::Context;

const FORMAT: &str = "%{NAME}\\t%{ARCH}\\t%{EPOCHNUM}\\t%{VERSION}\\t%{RELEASE}\\n";

/// A package that cannot be had is an error, and what a removed one needed stays.
const OPTIONS: [&str; 3] =
    ["--assumeyes", "--setopt=strict=True", "--setopt=clean_requirements_on_remove=False"];

pub(super) struct Dnf;

impl Manager for Dnf {
    fn installed(&self, context: &Context<'_>) -> Result<Vec<Installed>> {
        let listing = context
            .run("rpm", context.tool("rpm")?.args(["--query", "--all", "--queryformat", FORMAT]))?;
        let package = |line: &str| {
            let [name, architecture, epoch, version, release] =
                line.split('\t').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            Some(Installed {
                names: vec![name.to_owned(), format!("{name}.{architecture}")],
                versions: vec![
                    format!("{version}-{release}"),
                    version.to_owned(),
                    format!("{epoch}:{version}-{release}"),
                ],
                is_whole: true,
            })
        };
        Ok(listing.lines().filter_map(package).collect())
    }

    fn install(&self, context: &Context<'_>, names: &[&str], version: Option<&str>) -> Result<()> {
        let requests =
            names.iter().map(|name| version.map_or(name.to_string(), |it| format!("{name}-{it}")));
        context
            .run("'dnf install'", context.tool("dnf")?.args(OPTIONS).arg("install").args(requests))
            .map(drop)
    }

    fn remove(&self, context: &Context<'_>, names: &[&str]) -> Result<()> {
        // dnf would take along all that needs them. rpm refuses, and lists those.
        let what =
            "That would also remove other packages, so nothing was removed. 'rpm --erase --test'";
        context.run(
            what,
            context.tool("rpm")?.args(["--erase", "--test", "--allmatches"]).args(names),
        )?;
        context
            .run("'dnf remove'", context.tool("dnf")?.args(OPTIONS).arg("remove").args(names))
            .map(drop)
    }
}
