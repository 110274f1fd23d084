//! A text with what is known about it, and the cache that keeps this for a run.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use pipeline_model::{Host, Map, Result, Text, Value, caseless};

use crate::edits::{self, Edit};
use crate::fact::Fact;
use crate::native::{self, Stop};
use crate::operands::{self, Use};
use crate::read::{Name, Read, Role};
use crate::syntax::{self, Expression};
use crate::undefined::Undefined;
use crate::usage::Usage;
use crate::vocabulary::Function;
use crate::{guards, hand_over, limits, reach, rewrite, usage, variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Template,
    Code,
    Condition,
}

pub(crate) struct Parsed {
    form: Form,
    /// What is run: for a condition, the rewritten text.
    source: Text,
    /// Absent when only PowerShell can parse the source.
    ours: Option<(Expression, Findings)>,
    powershells: OnceCell<Findings>,
    /// The environment variables that it mentions whose names mark a secret.
    sensitive_variables: Vec<Text>,
}

struct Findings {
    facts: Vec<Fact>,
    inputs: OnceCell<Vec<Read>>,
}

impl Findings {
    fn new(facts: Vec<Fact>) -> Self {
        Self { facts, inputs: OnceCell::new() }
    }

    fn inputs(&self) -> &[Read] {
        self.inputs.get_or_init(|| usage::inputs(&self.facts))
    }
}

impl Parsed {
    fn new(form: Form, text: &Text) -> Self {
        let source = match form {
            Form::Condition => rewrite::empty_argument_lists(text).into(),
            Form::Template | Form::Code => text.clone(),
        };
        let parse = if form == Form::Template { syntax::template } else { syntax::code };
        let ours = parse(&source).map(|(tree, facts)| (tree, Findings::new(facts)));
        let sensitive_variables = variable::sensitive_in_environment(&source);
        Self { form, source, ours, powershells: OnceCell::new(), sensitive_variables }
    }

    /// Comes before the source runs, because it may write or throw what it reads.
    pub(crate) fn keep_secrets(&self, host: &dyn Host) {
        self.sensitive_variables.iter().for_each(|name| host.keep_variable_secret(name));
    }

    /// Fails with [`Failure::Syntax`](pipeline_model::Failure::Syntax) when the source does not parse.
    pub(crate) fn facts(&self, host: &dyn Host) -> Result<&[Fact]> {
        Ok(&self.known().map_or_else(|| self.ask_powershell(host), Ok)?.facts)
    }

    /// Fails as [`facts`](Self::facts) does.
    pub(crate) fn usage(&self, host: &dyn Host) -> Result<Usage> {
        let reads_any_name = match self.ours() {
            Some((tree, _)) => reach::Variables::of(tree).any_name,
            None => reach::may_read_any_name(&self.source),
        };
        Ok(Usage::of(self.facts(host)?, reads_any_name))
    }

    /// What our own parser made of the source.
    pub(crate) fn ours(&self) -> Option<(&Expression, &[Fact])> {
        self.ours.as_ref().map(|(tree, findings)| (tree, &*findings.facts))
    }

    /// What goes into the value of a source that only PowerShell can parse, if that may be a key.
    pub(crate) fn ingredients(&self, host: &dyn Host) -> impl Iterator<Item = &Text> {
        let facts = may_read_a_key(&self.source).then(|| self.facts(host).ok()).flatten();
        facts.into_iter().flatten().filter_map(|fact| match fact {
            Fact::Ingredient(code) => Some(code),
            _ => None,
        })
    }

    /// The undefined names in its comparisons. It must have been evaluated.
    pub(crate) fn compared_with_nothing(&self, host: &dyn Host) -> impl Iterator<Item = &Name> {
        let reads = self.known().into_iter().flat_map(Findings::inputs);
        let compared = reads.filter(|read| read.role == Role::Compared);
        compared.filter_map(move |read| read.undefined(|name| name.is_defined(host)))
    }

    pub(crate) fn evaluate(
        &self,
        host: &dyn Host,
        locals: &Map,
        undefined: Undefined,
    ) -> Result<Value> {
        self.evaluate_natively(host, locals, undefined)
            .unwrap_or_else(|| self.hand_over(host, locals, undefined))
    }

    pub(crate) fn evaluate_natively(
        &self,
        host: &dyn Host,
        locals: &Map,
        undefined: Undefined,
    ) -> Option<Result<Value>> {
        self.natively(host, |tree| native::evaluate(host, tree, locals, undefined))
    }

    pub(crate) fn natively(
        &self,
        host: &dyn Host,
        evaluate: impl FnOnce(&Expression) -> Result<Value, Stop>,
    ) -> Option<Result<Value>> {
        self.keep_secrets(host);
        let (tree, facts) = self.ours()?;
        if facts.iter().any(compares_version) {
            return None;
        }
        match evaluate(tree) {
            Ok(value) => Some(Ok(value)),
            Err(Stop::Failed(error)) => Some(Err(error)),
            Err(Stop::Unsure) => None,
        }
    }

    fn hand_over(&self, host: &dyn Host, locals: &Map, undefined: Undefined) -> Result<Value> {
        let script = self.guarded(host, undefined)?;
        hand_over::run(host, &script, locals).or_else(|error| {
            // Where the cause is the syntax, the parser's own words say it best.
            self.facts(host)?;
            Err(error)
        })
    }

    /// The script that PowerShell is given for a handler.
    pub(crate) fn handler_script(&self, host: &dyn Host) -> Result<String> {
        let script = self.script()?;
        let mut edits = self.edits_for(host, &script, |usage| usage == Use::Result)?;
        edits.extend(self.operand_edits(host, &script, true)?);
        Ok(edits::apply(&script, edits))
    }

    /// The script that PowerShell is given.
    fn guarded(&self, host: &dyn Host, undefined: Undefined) -> Result<String> {
        let script = self.script()?;
        let mut edits = self.operand_edits(host, &script, true)?;
        if let Undefined::Fails { is_secret } = undefined
            && self.may_lack_a_name(host)
        {
            let reads = self.ask_powershell(host)?.inputs();
            edits.extend(guards::for_undefined_names(host, &script, reads, is_secret)?);
        }
        Ok(edits::apply(&script, edits))
    }

    /// An execution script, which is plain PowerShell but for the fact `Version` and lists as arrays.
    pub(crate) fn execution_script(&self, host: &dyn Host) -> Result<String> {
        let script = self.script()?;
        Ok(edits::apply(&script, self.operand_edits(host, &script, false)?))
    }

    /// Each kind is looked for only where the source may have it, which spares PowerShell's parser.
    fn operand_edits(
        &self,
        host: &dyn Host,
        script: &str,
        is_expression: bool,
    ) -> Result<Vec<Edit<'_>>> {
        let of_truth = is_expression && operands::may_ask_for_truth(&self.source);
        let of_text = is_expression && operands::may_make_text(script);
        let of_versions = operands::may_compare_versions(host, &self.source);
        let of_arrays = operands::may_want_array(&self.source);
        if !of_truth && !of_text && !of_versions && !of_arrays {
            return Ok(Vec::new());
        }
        self.edits_for(host, script, |usage| match usage {
            Use::Truth | Use::Flag | Use::BesideNo => of_truth,
            Use::SameVersion | Use::OrderedVersion | Use::Numeral => of_versions,
            Use::Text | Use::TextBeforeIndex => of_text,
            Use::Array | Use::Items => of_arrays,
            Use::Result => false,
        })
    }

    fn edits_for(
        &self,
        host: &dyn Host,
        script: &str,
        is_wanted: impl Fn(Use) -> bool,
    ) -> Result<Vec<Edit<'_>>> {
        let edits = self.ask_powershell(host)?.facts.iter().filter_map(|fact| match fact {
            Fact::Operand(operand) if is_wanted(operand.usage) => Some(operand.edits()),
            _ => None,
        });
        Ok(edits.filter(|[opening, _]| opening.can_be_made_in(script)).flatten().collect())
    }

    /// Spares most texts a reading by PowerShell's parser, which costs more than running them.
    fn may_lack_a_name(&self, host: &dyn Host) -> bool {
        let is_usable = |name: &Name, in_text: bool| {
            name.is_defined(host) && !(in_text && name.lacks_text(host))
        };
        if let Some(findings) = self.known() {
            let mut needed = findings.inputs().iter().filter(|read| read.role == Role::Value);
            return !needed
                .all(|read| read.name.as_ref().is_some_and(|name| is_usable(name, read.in_text)));
        }
        let is_defined = |after_dollar: &str| {
            let ends = |next: char| !next.is_alphanumeric() && !"_:?".contains(next);
            let path = after_dollar.split(ends).next().unwrap_or_default();
            after_dollar.starts_with('(')
                || Name::of_variable(path, None, true).is_none_or(|name| is_usable(&name, true))
        };
        caseless::contains(&self.source, Function::Variables.name())
            || !self.source.split('$').skip(1).all(is_defined)
    }

    fn known(&self) -> Option<&Findings> {
        self.ours.as_ref().map(|(_, findings)| findings).or(self.powershells.get())
    }

    fn ask_powershell(&self, host: &dyn Host) -> Result<&Findings> {
        if let Some(findings) = self.powershells.get() {
            return Ok(findings);
        }
        let facts = hand_over::read_syntax(host, &self.script()?, self.form == Form::Template)?;
        Ok(self.powershells.get_or_init(|| Findings::new(facts)))
    }

    /// The source as a script that PowerShell can safely be given.
    fn script(&self) -> Result<String> {
        if self.form == Form::Template {
            limits::check(syntax::embedded_expressions(&self.source).flat_map(str::chars))?;
            hand_over::here_string(&self.source)
        } else {
            limits::check(self.source.chars())?;
            Ok(self.source.to_string())
        }
    }
}

/// Spares a text without `$Name.` or `$Name[` a reading by PowerShell's parser.
fn may_read_a_key(source: &str) -> bool {
    let is_of_name = |next: char| next.is_alphanumeric() || "_{}".contains(next);
    source.split('$').skip(1).any(|it| it.trim_start_matches(is_of_name).starts_with(['.', '[']))
}

fn compares_version(fact: &Fact) -> bool {
    let Fact::Read(Read { name: Some(name), role: Role::Compared, .. }) = fact else {
        return false;
    };
    name.fact.as_ref().is_some_and(|fact| caseless::eq(fact, operands::VERSION_FACT))
}

#[derive(Default)]
pub(crate) struct Cache(RefCell<Entries>);

#[derive(Default)]
struct Entries {
    by_form: [HashMap<Text, Rc<Parsed>>; 3],
    weight: usize,
}

impl Cache {
    /// In bytes of source. A full cache starts again, because parsing is cheap.
    const CAPACITY: usize = 2 * 1024 * 1024;
    const WEIGHT_OF_AN_ENTRY: usize = 64;

    pub(crate) fn parsed(&self, form: Form, text: &str) -> Rc<Parsed> {
        let mut entries = self.0.borrow_mut();
        if let Some(parsed) = entries.by_form[form as usize].get(text) {
            return Rc::clone(parsed);
        }
        if entries.weight > Self::CAPACITY {
            *entries = Entries::default();
        }
        let text = Text::from(text);
        let parsed = Rc::new(Parsed::new(form, &text));
        entries.weight += text.len() + Self::WEIGHT_OF_AN_ENTRY;
        entries.by_form[form as usize].insert(text, Rc::clone(&parsed));
        parsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_keeps_a_parse_until_it_is_full() {
        let cache = Cache::default();
        let first = cache.parsed(Form::Template, "$a");
        assert!(Rc::ptr_eq(&first, &cache.parsed(Form::Template, "$a")));
        assert!(!Rc::ptr_eq(&first, &cache.parsed(Form::Code, "$a")));
        for number in 0..Cache::CAPACITY / Cache::WEIGHT_OF_AN_ENTRY {
            cache.parsed(Form::Template, &number.to_string());
        }
        assert_eq!(Rc::strong_count(&first), 1);
    }
}
