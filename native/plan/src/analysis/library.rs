//! The files that `fileText`, `template` and `Source` name, each read and parsed once.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use pipeline_model::{Host, Result, Text};
use pipeline_template::{Files, Template};

use crate::sources::Sources;

#[derive(Default)]
pub struct Library {
    pub files: Files,
    pub sources: Sources,
    known: RefCell<HashMap<Reading, Result<Rc<Content>>>>,
}

/// A path, and whether it is read as a template.
type Reading = (Text, bool);

/// What one call of `fileText` or `template` comes to.
#[derive(Debug, Default)]
pub struct Content {
    /// The file and those that it includes, by their paths as written.
    pub sources: BTreeMap<String, Text>,
    pub template: Option<Template>,
}

impl Library {
    pub fn new(files: Files, sources: Sources) -> Self {
        Self { files, sources, known: RefCell::default() }
    }

    pub(super) fn open(
        &self,
        host: &dyn Host,
        path: &Text,
        is_template: bool,
    ) -> Result<Rc<Content>> {
        let read = || {
            if is_template {
                let template = Template::load(|it| self.files.read(host, it), path)?;
                return Ok(
                    Content { sources: template.sources.clone(), template: Some(template) }.into()
                );
            }
            let sources = [(path.to_string(), self.files.read(host, path)?)].into();
            Ok(Content { sources, template: None }.into())
        };
        self.known.borrow_mut().entry((path.clone(), is_template)).or_insert_with(read).clone()
    }
}
