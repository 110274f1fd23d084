//! Operands that PowerShell would misread: it takes the text `no` for true, and `'12'` for less than 9.
//!
//! Each is wrapped in a call before PowerShell gets the text. The native evaluator leaves them to it.

use std::fmt::Write;

use pipeline_model::{Category, Diagnostic, DottedVersion, Host, Result, Value, boolean_word};

use crate::edits::Edit;
use crate::read::{Extent, FACTS_VARIABLE};
use crate::syntax::is_double_quote;
use crate::vocabulary::mentions;

/// The fact that is compared part by part.
pub(crate) const VERSION_FACT: &str = "Version";

/// What an operator does with an operand. `Read-Syntax.ps1` knows them by their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    /// It asks whether it is true.
    Truth,
    /// It compares its text with `True` or `False`.
    Flag,
    /// It compares it with a text such as `'no'`, which beside a boolean would count as true.
    BesideNo,
    /// It asks whether it equals the fact, or it is the fact.
    SameVersion,
    OrderedVersion,
    /// A number in one of those, whose spelling counts: `22.10` is not `22.1`.
    Numeral,
    /// It is all of a handler's code. As output, a list of one would become its item.
    Result,
    /// It stands in a string, or is joined into one.
    Text,
    /// It stands in a string, before what looks like an index.
    TextBeforeIndex,
    /// It is asked what only an array answers. A variable's list is none, so that scripts can add to it.
    Array,
    /// Its items are asked for a key, such as `Address`, that an array would answer itself.
    Items,
}

#[derive(Debug)]
pub(crate) struct Operand {
    pub usage: Use,
    pub extent: Extent,
}

impl Use {
    const ALL: [Self; 11] = [
        Self::Truth,
        Self::Flag,
        Self::BesideNo,
        Self::SameVersion,
        Self::OrderedVersion,
        Self::Numeral,
        Self::Result,
        Self::Text,
        Self::TextBeforeIndex,
        Self::Array,
        Self::Items,
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|usage| format!("{usage:?}") == name)
    }

    /// Whether PowerShell would take `value` for the opposite of what it says, or for neither.
    pub(crate) fn misreads(self, value: &Value) -> bool {
        let Some(text) = value.as_str().map(str::trim) else { return false };
        match (self, boolean_word(text)) {
            (Self::Truth, _) => says_no(text),
            (Self::Flag, Some(meaning)) => !text.eq_ignore_ascii_case(&meaning.to_string()),
            _ => false,
        }
    }

    /// What the operator gets in the place of `value`, which is a text or, beside `'no'`, a boolean.
    pub(crate) fn guard(self, value: &Value) -> Result<Value> {
        let text = value.as_str().unwrap_or_default();
        match (self, DottedVersion::parse(text)) {
            (Self::SameVersion | Self::OrderedVersion, Some(version)) => Ok(sort_key(&version)),
            (Self::OrderedVersion, None) => Err(no_version(text)),
            (Self::BesideNo, _) => Err(beside_text()),
            _ if self.misreads(value) => Err(no_boolean(text)),
            _ => Ok(value.clone()),
        }
    }
}

impl Operand {
    pub(crate) fn edits(&self) -> [Edit<'_>; 2] {
        let (opening, closing) = match self.usage {
            Use::Numeral => ("'".to_owned(), "'"),
            // The inner $( ) unrolls an enumerator, which a look at it would use up.
            Use::Text => ("$(ConvertTo-RunnerText Text $(".to_owned(), "))"),
            Use::TextBeforeIndex => ("$(ConvertTo-RunnerText TextBeforeIndex (".to_owned(), "))"),
            Use::Array => ("(ConvertTo-RunnerArray (".to_owned(), "))"),
            Use::Items => ("(ConvertTo-RunnerList (".to_owned(), "))"),
            Use::Result => ("Protect-List (".to_owned(), ")"),
            usage @ (Use::SameVersion | Use::OrderedVersion) => {
                (format!("(Resolve-Version {usage:?} ("), "))")
            }
            usage => (format!("(Assert-Boolean {usage:?} ("), "))"),
        };
        Edit::around(&self.extent, opening, closing)
    }
}

pub(crate) fn says_no(text: &str) -> bool {
    text == "0" || boolean_word(text) == Some(false)
}

/// `equals`, which gets a boolean as its text.
pub(crate) fn equal_texts(left: &str, right: &str) -> Result<bool> {
    for (word, other) in [(left, right), (right, left)] {
        if ["True", "False"].contains(&other) && Use::Flag.misreads(&word.into()) {
            return Err(no_boolean(word));
        }
        if ["True", "False"].contains(&other) && word == other.to_lowercase() {
            let message = format!(
                "To equals a boolean is the text '{other}', and case matters. Write ${word} for '{word}'."
            );
            return Err(Diagnostic::error("TextAsBoolean", message).category(Category::InvalidData));
        }
    }
    Ok(left == right)
}

/// Spares a text without one a reading by PowerShell's parser.
pub(crate) fn may_ask_for_truth(source: &str) -> bool {
    let operators = ["if", "-and", "-or", "-xor", "-not", "!", "?", "bool", "$true", "$false"];
    operators.into_iter().any(|operator| mentions(source, operator))
        || source.split(['\'', '"']).any(says_no)
}

pub(crate) fn may_want_array(source: &str) -> bool {
    [".ForEach", "-f ", "-f$", "-is", ".Address", ".Rank"]
        .into_iter()
        .any(|word| mentions(source, word))
}

pub(crate) fn may_make_text(script: &str) -> bool {
    script.contains(is_double_quote) || mentions(script, "-join")
}

pub(crate) fn may_compare_versions(host: &dyn Host, source: &str) -> bool {
    let are_users_own = || {
        let file = host.running_file();
        file.is_none_or(|it| it.variable(FACTS_VARIABLE).or(it.parameter(FACTS_VARIABLE)).is_some())
    };
    mentions(source, FACTS_VARIABLE) && mentions(source, VERSION_FACT) && !are_users_own()
}

/// A text that orders as the version does.
fn sort_key(version: &DottedVersion) -> Value {
    let mut key = "v".to_owned();
    version.parts().iter().for_each(|part| _ = write!(key, "{part:020}"));
    key.into()
}

fn no_version(text: &str) -> Diagnostic {
    let message = format!("'{text}' is no version, so it is neither above nor below one.");
    Diagnostic::error("InvalidVersion", message).category(Category::InvalidData)
}

/// The advice is part of the message, which is all that survives PowerShell.
fn no_boolean(text: &str) -> Diagnostic {
    let message = format!(
        "The text '{text}' stands where true or false is needed. Write true or false without \
         quotes where the value is defined, or compare it with a text, as in -eq '{text}'."
    );
    Diagnostic::error("TextAsBoolean", message).category(Category::InvalidData)
}

fn beside_text() -> Diagnostic {
    let message = "A boolean is compared with a text that says no, and PowerShell would take that \
                   text for true. Compare it with $false.";
    Diagnostic::error("TextAsBoolean", message).category(Category::InvalidData)
}
