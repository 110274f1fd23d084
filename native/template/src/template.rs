//! One template, with those that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use pipeline_model::{Diagnostic, Result, Text};

use crate::fault::{Fault, Place};
use crate::findings::{Findings, NameUse};
use crate::loader::{Includes, Loader};
use crate::render::{Documents, LookUp, Renderer};
use crate::syntax::{Document, Settings};

pub struct Template {
    main: Rc<Document>,
    documents: Documents,
    /// For each path, those that its file itself includes, imports or extends.
    includes: Includes,
    has_effects: bool,
    /// By their paths, as written.
    pub sources: BTreeMap<String, Text>,
    /// Each name that it may look up.
    pub names: BTreeMap<String, NameUse>,
    /// What is wrong with it whatever values it is given.
    pub faults: Vec<Diagnostic>,
}

impl fmt::Debug for Template {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.main.path)
    }
}

impl Template {
    /// Reads and parses the template at `path`, and each one that it names.
    pub fn load(read: impl Fn(&str) -> Result<Text>, path: &str) -> Result<Self> {
        let text = read(path)?;
        let (settings, start) =
            Settings::of(&text).map_err(|it| it.at(Place { path: path.into(), line: 1 }))?;
        let main = Rc::new(Document::parse(path, text, start, &settings)?);
        let documents = [(main.path.clone(), Some(main.clone()))].into();
        let folder = path.trim_end_matches(|it| !matches!(it, '/' | '\\'));
        let (findings, includes) = (Findings::default(), Includes::new());
        let mut loader = Loader { read: &read, settings, documents, findings, includes, folder };
        loader.follow(&main)?;
        let Loader { documents, findings, includes, .. } = loader;
        let sources =
            documents.values().flatten().map(|it| (it.path.to_string(), it.text.clone())).collect();
        let has_effects = findings.has_effects;
        let (names, faults) = findings.settle(&documents);
        Ok(Self { main, documents, includes, has_effects, sources, names, faults })
    }

    /// Pairs of paths, of which the first brings in the second at any depth.
    pub fn includes(&self) -> BTreeSet<(&str, &str)> {
        let direct = |outer: &str| self.includes.get(outer).into_iter().flatten().map(|it| &**it);
        let mut pairs = BTreeSet::new();
        for outer in self.includes.keys() {
            let mut due: Vec<_> = direct(outer).collect();
            while let Some(inner) = due.pop() {
                if pairs.insert((&**outer, inner)) {
                    due.extend(direct(inner));
                }
            }
        }
        pairs
    }

    pub fn render(&self, look_up: LookUp<'_>) -> Result<String> {
        Ok(Renderer::new(&self.documents, look_up, false).render(&self.main)?)
    }

    /// Renders as much as does not depend on values that are not yet known. It fails only where a
    /// render is sure to, whatever those are.
    pub fn try_out(&self, look_up: LookUp<'_>) -> Result<()> {
        match Renderer::new(&self.documents, look_up, !self.has_effects).render(&self.main) {
            Ok(_) | Err(Fault::NotYetKnown) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }
}
