//! Which layer owns each file of a configuration.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use pipeline_model::{Diagnostic, Map, Origin};
use pipeline_plan::Configuration;
use pipeline_secrets::holds_encrypted;

use crate::capability::{Capability, Need};
use crate::policy::{Owner, Policy};

pub(crate) const DEFINITION: &str = "Datum.yml";

/// A policy, laid over one configuration.
pub struct FileOwners {
    pub(crate) policy: Arc<Policy>,
    pub(crate) root: PathBuf,
    real_root: PathBuf,
    claims: RefCell<HashMap<Arc<Path>, Claim>>,
}

#[derive(Clone, Copy)]
struct Claim {
    owner: Owner,
    /// A link by which a layer without code would reach a file that is not its own.
    is_stray_link: bool,
}

impl FileOwners {
    pub fn new(policy: Policy, root: &Path) -> Self {
        let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self { policy: policy.into(), root: root.to_owned(), real_root, claims: RefCell::default() }
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Fails unless the layer that wrote at `origin` may run Datum's handlers.
    pub fn permit_handler(&self, origin: &Origin) -> Result<(), Diagnostic> {
        self.permit(origin, Need::Flag(Capability::DatumScriptBlocks), "holds a Datum script block")
    }

    /// Fails unless what `file` holds may become code in the hands of another layer's handler.
    pub fn permit_as_code(&self, file: &Arc<Path>, handler: &Origin) -> Result<(), Diagnostic> {
        let what = format!("is read by the handler at {handler}, whose result is run as code");
        self.permit(&Origin::whole_file(file.clone()), Need::Code, &what)
    }

    /// A node that stands for a computer sends every layer's resources there, so the writer of its
    /// `file` answers for that computer.
    pub fn permit_computer(&self, node: &Configuration, file: &Origin) -> Result<(), Diagnostic> {
        let (target, Some(name)) = (&node.target, &node.imported.computer_name) else {
            return Ok(());
        };
        let what = format!("stands for the computer '{name}'");
        if !target.is_undecided() {
            self.permit(file, Need::Named(Capability::Targets, &target.action), &what)?;
        }
        if target.is_on_runner() {
            return Ok(());
        }
        self.permit(file, Need::Named(Capability::RemoteTargets, name), &what)
    }

    /// A composite can put any key of `$Node` into a property, where a run would open it.
    pub fn permit_node_keys(&self, keys: &Map) -> Result<(), Diagnostic> {
        let encrypted = keys.entries().filter(|entry| holds_encrypted(&entry.value));
        encrypted.filter_map(|entry| entry.origin.as_ref()).try_for_each(|origin| {
            let what = "has an encrypted value that a composite can read";
            self.permit(origin, Need::Flag(Capability::EncryptedValues), what)
        })
    }

    pub fn keep_one_of_each_layer(&self, files: &mut Vec<Arc<Path>>) {
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(self.owner(file)));
    }

    pub(crate) fn permit(
        &self,
        origin: &Origin,
        need: Need<'_>,
        what: &str,
    ) -> Result<(), Diagnostic> {
        let owner = self.owner(&origin.file);
        if self.policy.allows(owner, need) {
            return Ok(());
        }
        let what = format!("The file '{}' {what}", self.shown(&origin.file));
        Err(self.policy.denial(&what, owner, need, "").at(Some(origin)))
    }

    pub(crate) fn owner(&self, file: &Arc<Path>) -> Owner {
        self.claim(file).owner
    }

    pub(crate) fn definition_owner(&self) -> Owner {
        self.owner(&self.root.join(DEFINITION).into())
    }

    pub(crate) fn is_stray_link(&self, file: &Arc<Path>) -> bool {
        self.claim(file).is_stray_link
    }

    /// Whether `file` really lies in a folder below the root.
    pub(crate) fn is_in_a_sub_folder(&self, file: &Path) -> bool {
        let real = file.canonicalize().ok();
        real.and_then(|real| relative(&self.real_root, &real)).is_some_and(|it| it.contains('/'))
    }

    pub(crate) fn shown(&self, file: &Path) -> String {
        shown(&self.root, file)
    }

    fn claim(&self, file: &Arc<Path>) -> Claim {
        if let Some(known) = self.claims.borrow().get(file) {
            return *known;
        }
        let claim = self.follow(file);
        self.claims.borrow_mut().insert(file.clone(), claim);
        claim
    }

    /// What a link leads to is written by whoever owns that, so a link lends nothing.
    fn follow(&self, file: &Path) -> Claim {
        let named = self.claimant(&self.root, file);
        // A link to nothing cannot be read.
        let real = file.canonicalize().map_or(named, |real| self.claimant(&self.real_root, &real));
        match named {
            Some(owner) if named != real && !self.policy.allows(owner, Need::Code) => {
                Claim { owner, is_stray_link: true }
            }
            _ => Claim { owner: real.or(named).unwrap_or(Owner::Unclaimed), is_stray_link: false },
        }
    }

    /// `None` for a file outside `root`.
    fn claimant(&self, root: &Path, file: &Path) -> Option<Owner> {
        Some(self.policy.claimant(&pattern_form(&relative(root, file)?)))
    }
}

/// What a layer's `Paths` are matched against.
pub(crate) fn pattern_form(relative: &str) -> String {
    let extension = Path::new(relative).extension().filter(|_| relative != DEFINITION);
    relative[..relative.len() - extension.map_or(0, |it| it.len() + 1)].to_owned()
}

pub(crate) fn shown(root: &Path, file: &Path) -> String {
    relative(root, file).unwrap_or_else(|| file.display().to_string())
}

fn relative(root: &Path, file: &Path) -> Option<String> {
    let names = file.strip_prefix(root).ok()?.components().filter(|it| *it != Component::CurDir);
    let names = names.map(|part| match part {
        Component::Normal(name) => Some(name.to_string_lossy()),
        _ => None,
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}
