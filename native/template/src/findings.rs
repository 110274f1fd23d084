//! What the outlines of a template and of those that it includes come to.

use std::collections::{BTreeMap, BTreeSet};

use pipeline_model::{Diagnostic, Text, caseless};

use crate::fault::{Fault, Place};
use crate::library;
use crate::outline::{Need, Outline, Read};
use crate::render::{Documents, FUNCTIONS, without_context};
use crate::syntax::{Document, Name};

/// The methods of `loop` and of a cycler.
const METHODS_OF_OBJECTS: [&str; 3] = ["cycle", "changed", "next"];

#[derive(Clone, Debug)]
pub struct NameUse {
    /// Where it is needed most.
    pub need: Need,
    place: Place,
    /// The keys of it that are named.
    pub keys: BTreeSet<Text>,
    /// Whether others may be read too.
    is_read_whole: bool,
}

impl NameUse {
    pub fn may_read(&self, key: &str) -> bool {
        self.is_read_whole || self.names(key)
    }

    pub fn names(&self, key: &str) -> bool {
        self.keys.iter().any(|it| caseless::eq(it, key))
    }

    /// What a render says when it finds no `name` there.
    pub fn undefined(&self, name: &str) -> Diagnostic {
        Fault::undefined(name).at(self.place.clone()).into()
    }

    /// The same as a warning, for a line that a render may never come to.
    pub fn perhaps_undefined(&self, name: &str) -> Diagnostic {
        let Place { path, line } = &self.place;
        let message =
            format!("The template '{path}' may fail at line {line}: '{name}' is not defined.");
        Diagnostic::warning("TemplateFailed", message)
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    names: BTreeMap<String, NameUse>,
    pub faults: Vec<Fault>,
    pub has_effects: bool,
    assigned: BTreeSet<String>,
    /// The names of which some place asks whether they are defined.
    asked_for: BTreeSet<Name>,
    /// Names, each with what is wrong unless some template gives it a value.
    unless_assigned: Vec<(Name, Fault)>,
}

impl Findings {
    pub(crate) fn note(&mut self, document: &Document, outline: Outline<'_>, has_context: bool) {
        for Read { name, key, line, need } in outline.reads {
            let place = document.place(line);
            if !has_context {
                self.unless_assigned.push((name.clone(), without_context(name).at(place)));
                continue;
            }
            self.asked_for.extend((need == Need::Optional).then(|| name.clone()));
            let first = || NameUse {
                need,
                place: place.clone(),
                keys: BTreeSet::new(),
                is_read_whole: false,
            };
            let known = self.names.entry(name.to_string()).or_insert_with(first);
            if known.need < need {
                (known.need, known.place) = (need, place);
            }
            known.keys.extend(key.map(Text::from));
            known.is_read_whole |= key.is_none();
        }
        let unknown = |noun, known: &[&str], (name, line): (&Name, usize)| {
            let fault =
                || library::unknown(noun, name, known.iter().copied()).at(document.place(line));
            (!known.contains(&&**name)).then(|| (name.clone(), fault()))
        };
        let functions =
            outline.calls.into_iter().filter_map(|it| unknown("function", &FUNCTIONS, it));
        let methods = outline
            .other_methods
            .into_iter()
            .filter_map(|it| unknown("method", &METHODS_OF_OBJECTS, it));
        self.unless_assigned.extend(functions.chain(methods));
        self.faults
            .extend(outline.faults.into_iter().map(|(fault, line)| fault.at(document.place(line))));
        self.assigned.extend(outline.assigned.into_iter().map(String::from));
        self.has_effects |= outline.has_effects;
    }

    /// The names that may be looked up, and what is wrong whatever their values.
    pub(crate) fn settle(
        mut self,
        documents: &Documents,
    ) -> (BTreeMap<String, NameUse>, Vec<Diagnostic>) {
        for (name, used) in &mut self.names {
            // A name that is asked for in one place is provided for in the branches.
            if self.assigned.contains(name)
                || (used.need == Need::InBranch && self.asked_for.contains(&**name))
            {
                used.need = Need::Optional;
            }
        }
        let is_block = |name: &Name| {
            &**name == "self" || documents.values().flatten().any(|it| it.blocks.contains_key(name))
        };
        let unassigned = self
            .unless_assigned
            .into_iter()
            .filter(|(name, _)| !self.assigned.contains(&**name) && !is_block(name));
        let mut told = BTreeSet::new();
        let faults =
            self.faults.into_iter().chain(unassigned.map(|(_, fault)| fault)).map(Diagnostic::from);
        (self.names, faults.filter(|it| told.insert(it.message.clone())).collect())
    }
}
