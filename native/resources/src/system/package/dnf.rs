//! The packages of Fedora, Red Hat and their relatives. dnf waits for its own lock.

use pipeline_model::Result;

use super::{Installed, Manager, refuse_removals, refuse_substitutes};
use crate::Context;
use crate::context::complaint;

const FORMAT: &str = "%{NAME}\\t%{ARCH}\\t%{EPOCHNUM}\\t%{VERSION}\\t%{RELEASE}\\n";

/// A package that cannot be had is an error, and what a removed one needed stays.
const OPTIONS: [&str; 2] = ["--setopt=strict=True", "--setopt=clean_requirements_on_remove=False"];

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
        let install = context.tool("dnf")?.args(OPTIONS).arg("install").args(requests);
        // Told no, dnf prints what it would do, and fails.
        let preview = context.output_of(install.clone().arg("--assumeno"))?;
        if !preview.succeeded() && !preview.stdout.contains("Transaction Summary") {
            return Err(complaint("'dnf install'", &preview));
        }
        check_transaction(&preview.stdout, names)?;
        context.run("'dnf install'", install.arg("--assumeyes")).map(drop)
    }

    fn remove(&self, context: &Context<'_>, names: &[&str]) -> Result<()> {
        // dnf would take along all that needs them. rpm refuses, and lists those.
        let what =
            "That would also remove other packages, so nothing was removed. 'rpm --erase --test'";
        context.run(
            what,
            context.tool("rpm")?.args(["--erase", "--test", "--allmatches"]).args(names),
        )?;
        let remove = context.tool("dnf")?.args(OPTIONS).args(["remove", "--assumeyes"]);
        context.run("'dnf remove'", remove.args(names)).map(drop)
    }
}

/// Each package has an indented row in the `table`. One that it makes obsolete follows after `replacing`.
fn check_transaction(table: &str, names: &[&str]) -> Result<()> {
    let rows = table.lines().filter(|line| line.starts_with(' '));
    let (mut incoming, mut replaced) = (Vec::new(), Vec::new());
    for row in rows {
        match row.split_whitespace().collect::<Vec<_>>()[..] {
            ["replacing", name, ..] => replaced.push(name),
            [name, ..] => incoming.push(name),
            [] => {}
        }
    }
    // A name may end in its architecture.
    let is_incoming = |name: &str| {
        incoming.contains(&name) || name.rsplit_once('.').is_some_and(|it| incoming.contains(&it.0))
    };
    refuse_removals(replaced.into_iter().filter(|name| !is_incoming(name)))?;
    refuse_substitutes(names, is_incoming)
}
