//! `include`, `import`, `extends` and blocks.

use std::rc::Rc;

use super::scope::Scope;
use super::{Frame, Object, Output, Renderer};
use crate::fault::{Fault, Outcome, fail};
use crate::syntax::{Block, Document, Load, Name, Purpose};
use crate::value::Value;

/// Ansible would take the name for undefined, which `default` would hide.
pub(crate) fn without_context(name: &str) -> Fault {
    Fault::new(format!("'{name}' is not defined in a template that is loaded without context"))
        .help("End the tag that imports or includes it with 'with context'.".to_owned())
}

pub(crate) fn missing(paths: &[&str]) -> Fault {
    Fault::new(format!("there is no template '{}'", paths.join("' or '")))
}

impl Renderer<'_> {
    /// Runs the template of `frame`, and then each one that it extends.
    pub(super) fn page(&self, frame: &Frame, output: &mut Output) -> Outcome<()> {
        for (name, block) in &frame.document.blocks {
            let mut blocks = frame.page.blocks.borrow_mut();
            blocks.entry(name.clone()).or_default().push((frame.document.clone(), block.clone()));
        }
        self.budget.spend(frame.document.blocks.len())?;
        self.run(&frame.document.body, frame, output)?;
        output.is_closed = false;
        match frame.page.parent.take() {
            Some(document) => {
                self.nested(|| self.page(&Frame { document, ..frame.clone() }, output))
            }
            None => Ok(()),
        }
    }

    pub(super) fn load(&self, load: &Load, frame: &Frame, output: &mut Output) -> Outcome<()> {
        let may_be_missing = matches!(load.purpose, Purpose::Include { may_be_missing: true });
        let Some(document) = self.find(&self.evaluate(&load.paths, frame)?, may_be_missing)? else {
            return Ok(());
        };
        let outer = if load.has_context { frame.scope.clone() } else { Scope::without_context() };
        let loaded = Frame::of_page(&document, Some(&outer));
        let import = || {
            self.page(&loaded, &mut Output::default())?;
            Ok(Object::Module(self.knots.hold(&loaded)))
        };
        match &load.purpose {
            Purpose::Include { .. } | Purpose::Extends if output.is_closed => {
                return fail("only blocks can bring in text after 'extends'");
            }
            Purpose::Include { .. } => self.page(&loaded, output)?,
            Purpose::Extends if !Rc::ptr_eq(&frame.scope, &frame.page.top) => {
                return fail("'extends' must stand outside loops, blocks and macros");
            }
            Purpose::Extends => {
                frame.page.parent.replace(Some(document));
                output.is_closed = true;
            }
            Purpose::ImportAs(name) => frame.scope.set(name, import()?.into()),
            Purpose::ImportFrom(names) => {
                let module = import()?;
                for (name, alias) in names {
                    let lacking = || Fault::new(format!("'{}' defines no '{name}'", document.path));
                    frame.scope.set(
                        alias,
                        module.member(&Value::Text(name.clone()))?.ok_or_else(lacking)?,
                    );
                }
            }
        }
        Ok(())
    }

    /// The first of `paths` that exists.
    fn find(&self, paths: &Value, may_be_missing: bool) -> Outcome<Option<Rc<Document>>> {
        let paths = if paths.is_text() { vec![paths.clone()] } else { paths.items()? };
        let paths = paths.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
        match paths.iter().find_map(|path| self.documents.get(*path)?.clone()) {
            None if !may_be_missing => Err(missing(&paths)),
            found => Ok(found),
        }
    }

    pub(super) fn place_block(
        &self,
        block: &Block,
        frame: &Frame,
        output: &mut Output,
    ) -> Outcome<()> {
        let scope = if block.is_scoped { &frame.scope } else { &frame.page.top };
        self.block(&block.name, 0, &Frame { scope: scope.clone(), ..frame.clone() }, output)
    }

    pub(super) fn block_text(&self, name: &Name, level: usize, frame: &Frame) -> Outcome<Value> {
        let mut output = Output::default();
        self.block(name, level, frame, &mut output)?;
        output.into_value()
    }

    fn block(&self, name: &Name, level: usize, frame: &Frame, output: &mut Output) -> Outcome<()> {
        let found = frame.page.blocks.borrow().get(name).and_then(|all| all.get(level).cloned());
        let Some((document, block)) = found.filter(|(_, block)| level > 0 || !block.is_required)
        else {
            return fail(format!("no other template has the block '{name}'"));
        };
        let inner = Frame { document, ..frame.inner() };
        let parent =
            Object::Block { name: name.clone(), level: level + 1, frame: self.knots.hold(frame) };
        inner.scope.set(&"super".into(), parent.into());
        self.run(&block.body, &inner, output).map(drop)
    }
}
