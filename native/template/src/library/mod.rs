//! The filters, tests and methods. Their names, arguments and results are Ansible's.

mod arguments;
mod comments;
mod encodings;
mod filters;
mod formats;
mod json;
mod lists;
mod maps;
mod methods;
mod numbers;
mod ordering;
mod paths;
mod patterns;
mod selection;
mod tests;
mod text_methods;
mod texts;
mod versions;
mod yaml;

pub(crate) use arguments::Arguments;
pub(crate) use formats::percent_format;
pub(crate) use maps::map_of;
pub(crate) use methods::{is_changing_method, is_method, method};
use pipeline_model::suggest;

use crate::fault::{Fault, Outcome};
use crate::value::Value;

/// How far a callee looks into what it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Looks {
    /// It asks whether a value is defined, or only hands it on.
    Nowhere,
    /// At the value, but not into its items.
    Top,
    Within,
}

type Body<T> = fn(&Value, &mut Arguments<'_>) -> Outcome<T>;

/// Names with blanks between them, and what they stand for.
type Row<T> = (&'static str, Looks, Body<T>);

#[derive(Clone, Copy)]
pub(crate) struct Callee<T> {
    name: &'static str,
    looks: Looks,
    body: Body<T>,
}

pub(crate) struct Filter(Callee<Value>);

pub(crate) fn filter(name: &str) -> Outcome<Filter> {
    find_or_fail(filters::ALL, "filter", name).map(Filter)
}

pub(crate) fn test(name: &str) -> Outcome<Callee<bool>> {
    find_or_fail(tests::ALL, "test", name)
}

pub(crate) fn unknown<'a>(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Fault {
    Fault::new(format!("the {noun} '{name}' is unknown")).help(suggest::did_you_mean(name, known))
}

impl<T> Callee<T> {
    pub(crate) fn apply(&self, subject: &Value, mut arguments: Arguments<'_>) -> Outcome<T> {
        let budget = arguments.budget;
        budget.spend(1)?;
        for value in arguments.values().chain([subject]) {
            match self.looks {
                Looks::Nowhere => {}
                Looks::Top => {
                    budget.spend_on_text(value.defined()?.as_text().map_or(0, str::len))?;
                }
                Looks::Within => budget.read_whole(value)?,
            }
        }
        let result = (self.body)(subject, &mut arguments);
        result
            .and_then(|it| arguments.finish().map(|()| it))
            .map_err(|fault| fault.within(self.name))
    }

    pub(crate) fn takes_undefined(&self) -> bool {
        self.looks == Looks::Nowhere
    }
}

impl Filter {
    /// Of an undefined value it makes that same one, so that a later `default` can replace it.
    pub(crate) fn apply(&self, subject: Value, arguments: Arguments<'_>) -> Outcome<Value> {
        let (budget, subject) = (arguments.budget, subject.passed(arguments.budget)?);
        let undefined =
            std::iter::once(&subject).chain(arguments.values()).find(|it| it.is_undefined());
        match undefined.filter(|_| !self.0.takes_undefined()) {
            Some(undefined) => Ok(undefined.clone()),
            None => budget.admit(self.0.apply(&subject, arguments)?),
        }
    }
}

fn find<T>(table: &[Row<T>], name: &str) -> Option<Callee<T>> {
    let mut rows = table.iter().filter(|(names, ..)| names.contains(name));
    rows.find_map(|&(names, looks, body)| {
        Some(Callee { name: names.split(' ').find(|it| *it == name)?, looks, body })
    })
}

fn find_or_fail<T>(table: &[Row<T>], noun: &str, name: &str) -> Outcome<Callee<T>> {
    find(table, name.strip_prefix("ansible.builtin.").unwrap_or(name))
        .ok_or_else(|| unknown(noun, name, table.iter().flat_map(|(names, ..)| names.split(' '))))
}
