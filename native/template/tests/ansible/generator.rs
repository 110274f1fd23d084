//! Makes cases from `grammar.txt`.

use std::collections::BTreeMap;

use crate::case::Case;

const FILES: [(&str, &str); 3] = [
    ("item.j2", "  {% if T %}\n{{ x | default('no x') }}{% set y = 0 %}\n  {% endif %}\n{{ N }}\n"),
    ("macros.j2", "{% set version = 2 %}\n{% macro line(v) %}\n{{ v }} {{ N }}\n{% endmacro %}\n"),
    ("base.j2", "<{{ title }}>\n{% block body %}\nbase {{ T }}\n{% endblock %}\nend\n"),
];

const EXPRESSIONS: [&str; 10] =
    ["text", "whole", "number", "bool", "texts", "numbers", "records", "list", "map", "any"];

#[derive(Default)]
struct Choices {
    all: Vec<&'static str>,
    /// How many of them hold no further expression.
    simple: Option<usize>,
}

pub(crate) struct Generator {
    random: fastrand::Rng,
    kinds: BTreeMap<&'static str, Choices>,
    /// Whether an expression is at times undefined, or of another kind than its place wants.
    makes_mistakes: bool,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        let (mut kinds, mut kind) = (BTreeMap::<_, Choices>::new(), "");
        for line in
            include_str!("grammar.txt").lines().filter(|it| !it.is_empty() && !it.starts_with("# "))
        {
            kind = line.strip_prefix("== ").unwrap_or(kind);
            let choices = kinds.entry(kind).or_default();
            match line {
                "--" => choices.simple = Some(choices.all.len()),
                _ if line.starts_with("== ") => {}
                _ => choices.all.push(line),
            }
        }
        Self { random: fastrand::Rng::with_seed(seed), kinds, makes_mistakes: false }
    }

    pub(crate) fn case(&mut self, makes_mistakes: bool) -> Case {
        self.makes_mistakes = makes_mistakes;
        let depth = self.random.usize(2..=5);
        let (template, values) = (self.expand("«template»", depth), self.expand("«values»", 4));
        Case { template, values, files: files(), ..Case::default() }
    }

    /// A case with one sign of its template left out or doubled.
    pub(crate) fn mistyped_case(&mut self) -> Case {
        let mut case = self.case(false);
        let signs: Vec<_> = case
            .template
            .char_indices()
            .filter(|(_, it)| it.is_ascii_punctuation() || it.is_whitespace())
            .collect();
        let (at, sign) = self.random.choice(signs).unwrap();
        if self.random.bool() {
            case.template.insert(at, sign);
        } else {
            case.template.remove(at);
        }
        case
    }

    /// A case of a value whose spelling we keep.
    pub(crate) fn spelt_case(&mut self) -> Case {
        let (values, is_text) = (self.expand("«spelt-values»", 0), self.random.bool());
        Case {
            template: self.expand(if is_text { "«as-written»" } else { "«as-meant»" }, 0),
            values_in_ansible: is_text.then(|| values.replace(['⟨', '⟩'], "'")),
            values: values.replace(['⟨', '⟩'], ""),
            ..Case::default()
        }
    }

    /// Each expression and statement of the grammar, as a template that is still to be expanded.
    pub(crate) fn constructs(&self) -> Vec<String> {
        let lines = |kind: &&str| &self.kinds[*kind].all;
        let printed = EXPRESSIONS
            .iter()
            .chain(&["bare"])
            .flat_map(lines)
            .map(|it| format!("<{{{{ {it} }}}}>"));
        printed
            .chain(["statement", "template"].iter().flat_map(lines).map(|&it| it.to_owned()))
            .collect()
    }

    pub(crate) fn expand(&mut self, text: &str, depth: usize) -> String {
        let mut parts = text.split(['«', '»']);
        let mut expanded = parts.next().unwrap().to_owned();
        while let (Some(kind), Some(after)) = (parts.next(), parts.next()) {
            let choice = self.choose(kind, depth);
            expanded.extend([&self.expand(choice, depth.saturating_sub(1)), after]);
        }
        expanded.replace('⏎', "\n").replace('␣', " ")
    }

    fn choose(&mut self, mut kind: &str, depth: usize) -> &'static str {
        if self.makes_mistakes && EXPRESSIONS.contains(&kind) && self.random.u8(..5) == 0 {
            kind = self
                .random
                .choice(EXPRESSIONS.into_iter().chain(["missing"]).collect::<Vec<_>>())
                .unwrap();
        }
        let Choices { all, simple } = &self.kinds[kind];
        all[self.random.usize(..simple.filter(|_| depth == 0).unwrap_or(all.len()))]
    }
}

pub(crate) fn files() -> BTreeMap<String, String> {
    FILES.map(|(name, text)| (name.to_owned(), text.to_owned())).into()
}
