//! The two kinds of link, and the words for a link or an identity that is wrong.

use pipeline_model::{Diagnostic, Entry, Text, caseless, suggest};

use crate::resource::Resource;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    DependsOn,
    Notify,
}

impl EdgeKind {
    pub(crate) fn links_of(self, resource: &Resource) -> &[Text] {
        match self {
            Self::DependsOn => &resource.depends_on,
            Self::Notify => &resource.notify,
        }
    }

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::DependsOn => "dependsOn",
            Self::Notify => "notify",
        }
    }

    /// The script module's rule, whose name begins the messages.
    fn rule(self) -> &'static str {
        match self {
            Self::DependsOn => "Sort-DependsOn",
            Self::Notify => "Expand-NotifyDependsOn",
        }
    }
}

pub(crate) fn to_itself(kind: EdgeKind, resource: &Resource) -> Diagnostic {
    let verb = if kind == EdgeKind::Notify { "notify" } else { "depend on" };
    let message =
        format!("[{}] Resource [{}] cannot {verb} itself.", kind.rule(), resource.identity);
    let help = format!("Remove it from its own '{}'.", kind.key());
    resource.locate(kind.key(), Diagnostic::error("SelfReference", message).help(help))
}

pub(crate) fn unknown(
    kind: EdgeKind,
    resource: &Resource,
    written: &str,
    candidates: &[Resource],
) -> Diagnostic {
    let (code, verb) = match kind {
        EdgeKind::DependsOn => ("UnknownDependency", "depends on"),
        EdgeKind::Notify => ("UnknownNotifyTarget", "notifies"),
    };
    let message = format!(
        "[{}] Resource [{}] {verb} [{written}], which is not present in the configuration.",
        kind.rule(),
        resource.identity
    );
    let help = match meant(written, resource, candidates) {
        Some(meant) => format!("Did you mean '{meant}'?"),
        None => "Name a resource of the same file as '<type>/<name>'.".to_owned(),
    };
    resource.locate(kind.key(), Diagnostic::error(code, message).help(help))
}

pub(crate) fn never_notified(resource: &Resource) -> Diagnostic {
    let identity = &resource.identity;
    let message = format!(
        "Resource [{identity}] is refreshOnly and nothing notifies it, so it is never set."
    );
    let help = format!("Write 'notify: {identity}' on each resource whose change it must follow.");
    resource.locate("refreshOnly", Diagnostic::warning("NeverNotified", message).help(help))
}

pub(crate) fn among_properties(
    resource: &Resource,
    entry: &Entry,
    link: &str,
    candidates: &[Resource],
) -> Diagnostic {
    let message = format!(
        "Resource [{}] has '{}' among its properties, where it orders nothing.",
        resource.identity, entry.key
    );
    let meant = meant(link, resource, candidates).unwrap_or("<type>/<name>");
    let help = format!("Write 'dependsOn: {meant}' beside 'properties'.");
    let error = Diagnostic::error("MisplacedDependency", message).help(help);
    resource.locate("properties", error.at(entry.origin.as_ref()))
}

/// Equal resources are one. Of two that differ, the first runs only if it is a higher layer's.
pub(crate) fn repeated(first: &Resource, again: &Resource) -> Option<Diagnostic> {
    if first.written() == again.written() {
        return None;
    }
    let origins = [first, again].map(|resource| resource.written().origin());
    let [here, there] =
        origins.map(|origin| origin.map_or("an unknown place".to_owned(), ToString::to_string));
    let is_declared =
        format!("Resource [{}] is declared at {here} and again at {there}", first.identity);
    let finding = match origins {
        [Some(here), Some(there)] if here.file != there.file => {
            Diagnostic::warning("DuplicateResource", format!("{is_declared}; only the first runs."))
        }
        _ => Diagnostic::error("DuplicateResource", format!("{is_declared}, and the two differ.")),
    };
    let finding = finding.help("Remove or rename one of them.");
    Some(finding.at(origins[1]).on_resource(again.identity.clone()))
}

/// The resource and the name in `[Resource]name`, as a PowerShell configuration writes a link.
pub(crate) fn classic_link(link: &str) -> Option<(&str, &str)> {
    let halves = link.trim().strip_prefix('[')?.split_once(']');
    halves.filter(|(kind, name)| !kind.is_empty() && !name.is_empty())
}

/// The one identity that `written` most likely stands for.
fn meant<'a>(written: &str, from: &Resource, candidates: &'a [Resource]) -> Option<&'a str> {
    let others = candidates.iter().filter(|other| other.identity != from.identity);
    if let Some((kind, name)) = classic_link(written) {
        let last_part = |path: &str| caseless::fold(path.rsplit(['/', '\\']).next().unwrap_or(""));
        let mut fitting = others.filter(|other| {
            caseless::eq(&other.name, name) && last_part(&other.type_name) == last_part(kind)
        });
        return fitting.next().filter(|_| fitting.next().is_none()).map(|only| &*only.identity);
    }
    let mut identities = others.map(|other| &*other.identity);
    suggest::nearest(written, identities.clone()).or_else(|| {
        identities.find(|identity| identity.rsplit('/').next() == written.rsplit('/').next())
    })
}
