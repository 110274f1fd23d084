//! The expressions in a template that come to nothing, which its text no longer shows.

use pipeline_model::{Host, Map};

use crate::evaluator::{Evaluator, is_plain};
use crate::native::Absent;
use crate::syntax::{Piece, embedded_expressions, pieces};

impl Evaluator {
    /// The keys that `template` would write into its text, and that are not there.
    pub fn absent_in(&self, host: &dyn Host, template: &str) -> Vec<Absent> {
        let paths = embedded_expressions(template).filter(|code| code.contains(['.', '[']));
        paths.flat_map(|code| self.absent_keys(host, code, &Map::new())).collect()
    }

    /// Whether `template` is one variable or key, and that is null. An empty list is not.
    pub fn copies_null(&self, host: &dyn Host, template: &str) -> bool {
        // `$( )` would make null of that list.
        let code = template.strip_prefix('$').filter(|it| it.starts_with('(')).unwrap_or(template);
        let is_null = || self.run(host, &format!("$null -eq {code}"), &Map::new());
        self.only_copies(template)
            && self.comes_to_nothing(host, template)
            && is_null().is_ok_and(|it| it == true.into())
    }

    /// Whether a whole name in the path `template` comes to nothing. Its expressions are evaluated anew.
    /// An empty text at the start is only a prefix that is not in use, as in `$Root/etc`.
    pub fn drops_a_name(&self, host: &dyn Host, template: &str) -> bool {
        let names = names_in(template);
        let [first, others @ ..] = &names[..] else { return false };
        self.copies_null(host, first) || others.iter().any(|name| self.comes_to_nothing(host, name))
    }

    fn comes_to_nothing(&self, host: &dyn Host, template: &str) -> bool {
        !is_plain(template)
            && self.expand(host, &template.into(), &Map::new()).is_ok_and(|it| it.is_empty())
    }
}

/// What stands between the slashes outside `$( )`, each a template of its own.
fn names_in(template: &str) -> Vec<String> {
    let (mut names, mut name) = (Vec::new(), String::new());
    for piece in pieces(template) {
        match piece {
            Piece::Plain('/' | '\\') => names.push(std::mem::take(&mut name)),
            Piece::Plain(character) => name.push(character),
            Piece::Escaped(character) => name.extend(['`', character]),
            Piece::Code(code) => name.push_str(code),
        }
    }
    names.push(name);
    names
}
