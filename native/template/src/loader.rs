//! Reading the templates that one includes, imports or extends.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use pipeline_model::{Failure, Result, Text};

use crate::fault::{Fault, Place};
use crate::findings::Findings;
use crate::outline::{Inclusion, Need, Outline};
use crate::render::{Documents, missing};
use crate::syntax::{Document, Expression, Form, Purpose, Settings};

pub(crate) type Includes = HashMap<Rc<str>, BTreeSet<Rc<str>>>;

pub(crate) struct Loader<'a> {
    pub read: &'a dyn Fn(&str) -> Result<Text>,
    /// Those of the first template hold for all.
    pub settings: Settings,
    pub documents: Documents,
    pub findings: Findings,
    pub includes: Includes,
    /// That of the first template, with its slash. Ansible looks there too.
    pub folder: &'a str,
}

impl Loader<'_> {
    /// Loads all that `main` leads to.
    pub(crate) fn follow(&mut self, main: &Rc<Document>) -> Result<()> {
        let (mut due, mut followed) = (vec![(main.clone(), Need::Always, true)], HashMap::new());
        while let Some((document, need, has_context)) = due.pop() {
            let before =
                followed.entry((document.path.clone(), has_context)).or_insert(Need::Optional);
            if need <= *before {
                continue;
            }
            *before = need;
            let outline = Outline::of(&document.body, need);
            for inclusion @ Inclusion { load, need } in &outline.inclusions {
                let found = self.first_of(inclusion, &document)?;
                let included = self.includes.entry(document.path.clone()).or_default();
                included.extend(found.iter().map(|it| it.path.clone()));
                due.extend(found.map(|it| (it, *need, has_context && load.has_context)));
            }
            self.findings.note(&document, outline, has_context);
        }
        Ok(())
    }

    fn first_of(
        &mut self,
        Inclusion { load, need }: &Inclusion<'_>,
        within: &Document,
    ) -> Result<Option<Rc<Document>>> {
        let place = within.place(load.paths.line);
        let paths: Option<Vec<_>> = match &load.paths.form {
            Form::List(paths) | Form::Tuple(paths) => {
                paths.iter().map(Expression::as_constant_text).collect()
            }
            _ => load.paths.as_constant_text().map(|only| vec![only]),
        };
        let Some(paths) = paths else {
            let help = "Choose among constant paths with 'if'.".to_owned();
            return Err(Fault::new("the path of another template must be a constant")
                .help(help)
                .at(place)
                .into());
        };
        for path in &paths {
            if let Some(found) = self.open(path, &place)? {
                return Ok(Some(found));
            }
        }
        if *need == Need::Always
            && !matches!(load.purpose, Purpose::Include { may_be_missing: true })
        {
            self.findings.faults.push(missing(&paths).at(place));
        }
        Ok(None)
    }

    /// Only a file that does not exist is passed over.
    fn open(&mut self, path: &str, named_at: &Place) -> Result<Option<Rc<Document>>> {
        if let Some(known) = self.documents.get(path) {
            return Ok(known.clone());
        }
        let mut document = None;
        for path in [path, &[self.folder, path].concat()] {
            match (self.read)(path) {
                Ok(text) => {
                    document = Some(Rc::new(Document::parse(path, text, 0, &self.settings)?));
                    break;
                }
                Err(error) if error.is(Failure::NoSuchFile) => {}
                Err(mut error) => {
                    let Place { path, line } = named_at;
                    error.message =
                        format!("The template '{path}' fails at line {line}: {}", error.message);
                    return Err(error);
                }
            }
        }
        self.documents.insert(path.into(), document.clone());
        Ok(document)
    }
}
