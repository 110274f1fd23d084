//! The files that `fileText` and `template` name, each read and parsed once.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use pipeline_model::{Diagnostic, Result, Text};
use pipeline_template::{Files, NameUse, Template};

#[derive(Default)]
pub struct Library {
    pub files: Files,
    known: RefCell<HashMap<Reading, Result<Rc<Content>>>>,
}

/// A path, and whether it is read as a template.
type Reading = (Text, bool);

/// What one call of `fileText` or `template` comes to.
#[derive(Debug, Default)]
pub struct Content {
    /// The file and those that it includes, by their paths as written.
    pub sources: BTreeMap<String, Text>,
    pub(super) names: BTreeMap<String, NameUse>,
    /// What is wrong with a template whatever values it is given.
    pub(super) faults: Vec<Diagnostic>,
}

impl Library {
    pub fn new(files: Files) -> Self {
        Self { files, known: RefCell::default() }
    }

    pub(super) fn open(&self, path: &Text, is_template: bool) -> Result<Rc<Content>> {
        let read = || {
            if is_template {
                let Template { sources, names, faults, .. } =
                    Template::load(|it| self.files.read(it), path)?;
                return Ok(Content { sources, names, faults }.into());
            }
            let sources = [(path.to_string(), self.files.read(path)?)].into();
            Ok(Content { sources, ..Content::default() }.into())
        };
        self.known.borrow_mut().entry((path.clone(), is_template)).or_insert_with(read).clone()
    }
}
