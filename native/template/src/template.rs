//! One template, with those that it includes.

use std::collections::BTreeMap;

use minijinja::machinery::{WhitespaceConfig, parse};
use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};
use pipeline_model::{Category, Diagnostic, Map, Result, Text, Value};

use crate::context::convert;
use crate::outline::{Inclusion, Need, Outline, Use};

/// Far more than any configuration file takes, and spent within seconds.
const MOST_STEPS: u64 = 20_000_000;

pub struct Template {
    environment: Environment<'static>,
    path: String,
    /// By their paths, as written.
    pub sources: BTreeMap<String, Text>,
    /// Each name that it may look up, where it needs it most.
    pub names: BTreeMap<String, NameUse>,
    /// What is wrong with it whatever values it is given.
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct NameUse {
    pub need: Need,
    template: String,
    line: u16,
}

impl NameUse {
    /// What a render says when it finds no `name` there.
    pub fn undefined(&self, name: &str) -> Diagnostic {
        fails_at(&self.template, self.line.into(), &format!("'{name}' is not defined"))
    }

    /// The same as a warning, for a line that a render may never come to.
    pub fn perhaps_undefined(&self, name: &str) -> Diagnostic {
        let Self { template, line, .. } = self;
        let message =
            format!("The template '{template}' may fail at line {line}: '{name}' is not defined.");
        Diagnostic::warning("TemplateFailed", message)
    }
}

impl Template {
    /// Reads and parses the template at `path`, and each one that it names by a constant.
    pub fn load(read: impl Fn(&str) -> Result<Text>, path: &str) -> Result<Self> {
        let (sources, names, faults) = Default::default();
        let mut template =
            Self { environment: environment(), path: path.to_owned(), sources, names, faults };
        let (mut due, mut excused) =
            (vec![(path.to_owned(), read(path)?, Need::Always)], Vec::new());
        while let Some((written, text, need)) = due.pop() {
            if template.sources.contains_key(&written) {
                continue;
            }
            let added = template.environment.add_template_owned(written.clone(), text.to_string());
            let tree = added
                .and_then(|()| parse(&text, &written, SyntaxConfig, WhitespaceConfig::default()));
            let outline = Outline::of(&tree.map_err(|error| failure(&error))?, need);
            for Inclusion { paths, line, need } in &outline.inclusions {
                match paths.iter().find_map(|it| Some((it.clone(), read(it).ok()?))) {
                    Some((path, text)) => due.push((path, text, Need::InBranch.max(*need))),
                    None if *need == Need::Always => {
                        let reason = format!("there is no template '{}'", paths.join("' or '"));
                        template.faults.push(fails_at(&written, (*line).into(), &reason));
                    }
                    None => {}
                }
            }
            template.note(&written, &outline);
            // A name that is asked for in one place is provided for in the branches.
            let asked = outline.reads.iter().filter(|it| it.need == Need::Optional);
            let asked = asked.map(|it| (it.name.to_owned(), Need::InBranch));
            excused.extend(
                outline.assigned.iter().map(|&it| (it.to_owned(), Need::Always)).chain(asked),
            );
            template.sources.insert(written, text.clone());
        }
        let provided = template.environment.globals().map(|(name, _)| name).chain(["self"]);
        excused.extend(provided.map(|name| (name.to_owned(), Need::Always)));
        for (name, up_to) in excused {
            if let Some(found) = template.names.get_mut(&name).filter(|it| it.need <= up_to) {
                found.need = Need::Optional;
            }
        }
        Ok(template)
    }

    fn note(&mut self, path: &str, outline: &Outline<'_>) {
        for &Use { name, line, need } in &outline.reads {
            if self.names.get(name).is_none_or(|known| known.need < need) {
                self.names
                    .insert(name.to_owned(), NameUse { need, template: path.to_owned(), line });
            }
        }
        // The library tells whether it has a filter or a test only by trying it.
        let state = self.environment.empty_state();
        let filters =
            outline.filters.iter().map(|it| (it, "filter", state.apply_filter(it.name, &[]).err()));
        let tests =
            outline.tests.iter().map(|it| (it, "test", state.perform_test(it.name, &[]).err()));
        for (Use { name, line, .. }, noun, error) in filters.chain(tests) {
            let kind = error.map(|error| error.kind());
            if let Some(kind @ (ErrorKind::UnknownFilter | ErrorKind::UnknownTest)) = kind {
                let reason = format!("{kind}: {noun} {name} is unknown");
                self.faults.push(fails_at(path, (*line).into(), &reason));
            }
        }
    }

    /// `variables` must be plain data.
    pub fn render(&self, variables: Map) -> Result<String> {
        let template = self.environment.get_template(&self.path);
        template
            .and_then(|template| template.render(convert(&Value::Map(variables))))
            .map_err(|error| failure(&error))
    }
}

/// As Ansible's, but for text of any kind, so nothing is escaped.
fn environment() -> Environment<'static> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_keep_trailing_newline(true);
    environment.set_trim_blocks(true);
    environment.set_fuel(Some(MOST_STEPS));
    // Errors then know their place in the source.
    environment.set_debug(true);
    environment.set_formatter(|output, state, value| {
        if value.is_none() { Ok(()) } else { minijinja::escape_formatter(output, state, value) }
    });
    environment
}

/// Names the innermost template, and never a variable's value.
fn failure(error: &Error) -> Diagnostic {
    let causes = std::iter::successors(Some(error), |outer| {
        std::error::Error::source(*outer)?.downcast_ref::<Error>()
    });
    let error = causes.last().unwrap_or(error);
    let expression = error.template_source().zip(error.range()).and_then(|(text, at)| text.get(at));
    let reason = match (error.kind(), expression, error.detail()) {
        (ErrorKind::UndefinedError, Some(expression), _) => {
            format!("'{expression}' is not defined")
        }
        (ErrorKind::OutOfFuel, ..) => format!("it takes more than {MOST_STEPS} steps"),
        (kind, _, Some(detail)) => format!("{kind}: {detail}"),
        (kind, ..) => kind.to_string(),
    };
    fails_at(error.name().unwrap_or_default(), error.line().unwrap_or(1), &reason)
}

fn fails_at(template: &str, line: usize, reason: &str) -> Diagnostic {
    let message = format!("The template '{template}' fails at line {line}: {reason}.");
    Diagnostic::error("TemplateFailed", message).category(Category::ParserError)
}
