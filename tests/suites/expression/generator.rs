//! Random expressions over operands of every type.

use fastrand::Rng;

use crate::operands;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Code,
    Template,
    Condition,
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) form: Form,
    pub(crate) text: String,
    /// Whether a function may have to ask the host for the text of a map or a nested list.
    pub(crate) needs_real_host: bool,
}

const LITERALS: &str = "0 1 2 7 -1 -7 007 2.5 1.10 -0.5 0.0 2147483647 -2147483648 2147483648 \
    9007199254740993 1e3 0x10 1kb 7l 1.10d $null $true $FALSE '' 'web' 'WEB' '7' '-3' '2.5' 'false' \
    'it''s' '*E*' 'w*b' '?eb' 'Port' 'Größe' ‘web’ \"web\" \"a\"\"b\" \"`t$word\" $undefined \
    $env:ORACLE $env:UNSET ${word} $script:seven $script:undefined $global:undefined";
const OPERATORS: &str = "-eq -eq -ne -ceq -INE -lt -le -gt -ge -cgt -like -notlike -clike -contains \
    -notcontains -ccontains -in -notin -cin -and -or -xor -join + + - / % –eq";
const MEMBERS: &str = ".Port .name .Off .Gone .Missing .Count .Length .Inner.Port .'Port' .($key) \
    ['port'] ['missing'] [$key] [0] [1] [-1] [9] ['0']";
const METHODS: &str = ".ToLower() .ToUpper() .tolowerinvariant() .Trim() .Contains('e') .Contains($word) \
    .StartsWith('W') .StartsWith($blank) .EndsWith('eb') .Replace('e',$digit) .Replace('7','') .Length";
const TEXTS: &str = "a|-|.| |/|é|😀|'|\"|(|)|{0}|}|[0]|.Length|#|@|\\|`$|``|`n|`q|`0|`u{41}|$|$ |\n|\r\n|\n\"@|:|?|’|–";
const SLIPS: &str =
    " | |\t|\n|\r|;|,|.|-|+|!|(|)|[|]|{|}|$|@|'|\"|`|#|:|?|=|0|1|e|_|*|’|“|–|\u{a0}|é|\0";

pub(crate) struct Generator {
    random: Rng,
    /// The names of the scalars, the lists and the structures.
    names: [Vec<String>; 3],
    form: Form,
    open_calls: usize,
    needs_real_host: bool,
}

impl Generator {
    pub(crate) fn new(seed: u64) -> Self {
        let names = [operands::scalars(), operands::lists(), operands::structures()]
            .map(|group| group.keys().map(str::to_owned).collect());
        let random = Rng::with_seed(seed);
        Self { random, names, form: Form::Code, open_calls: 0, needs_real_host: false }
    }

    pub(crate) fn case(&mut self, form: Form) -> Case {
        (self.form, self.needs_real_host) = (form, false);
        let depth = self.random.usize(1..=3);
        let text =
            if form == Form::Template { self.template(depth - 1) } else { self.statement(depth) };
        Case { form, text, needs_real_host: self.needs_real_host }
    }

    /// A case with a slip of the finger, to try the edges of the grammar.
    pub(crate) fn mistyped(&mut self, form: Form) -> Case {
        let mut case = self.case(form);
        let mut characters: Vec<_> = case.text.chars().map(String::from).collect();
        for _ in 0..self.random.usize(1..=2) {
            let place = self.random.usize(..characters.len());
            if self.random.bool() {
                characters[place].clear();
            } else {
                characters[place].push_str(self.among(SLIPS, '|'));
            }
        }
        case.text = characters.concat();
        case
    }

    fn among(&mut self, choices: &'static str, separator: char) -> &'static str {
        self.random.choice(choices.split(separator).collect::<Vec<_>>()).unwrap()
    }

    fn word(&mut self, choices: &'static str) -> &'static str {
        self.among(choices, ' ')
    }

    fn variable(&mut self, group: usize) -> String {
        self.needs_real_host |= group == 2 && self.open_calls > 0;
        format!("${}", self.random.choice(&self.names[group]).unwrap())
    }

    fn template(&mut self, depth: usize) -> String {
        let part = |this: &mut Self| match this.random.u8(..8) {
            0..3 => this.among(TEXTS, '|').to_owned(),
            3 => this.variable(0),
            4 => {
                this.word("$names $mixed $nothing $site ${word} $env:ORACLE $script:one").to_owned()
            }
            _ => format!("$({})", this.statement(depth)),
        };
        (0..self.random.usize(1..=3)).map(|_| part(self)).collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 10 } else { 13 }) {
            0..4 => self.call(inner),
            4..10 => self.expression(inner),
            10 => format!("{}; {}", self.statement(inner), self.statement(inner)),
            11 => format!("if ({}) {{ {} }}", self.expression(inner), self.statement(inner)),
            _ => {
                let [first, second] = [(); 2].map(|()| self.operand(inner));
                let [a, b, c] = [(); 3].map(|()| self.operand(0));
                format!("if({first}){{{a}}}\nElseIf ({second}) {{ {b} }} else {{ {c} }}")
            }
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        let first = self.operand(depth);
        match self.random.u8(..16) {
            0 | 1 => first,
            2 => format!("{}{first}", self.among("-not |!|-not -not |-", '|')),
            // A large factor would repeat a string until memory ran out.
            3 => format!("{first} * {}", self.word("0 2 -3 2.5 $short '2'")),
            4 => {
                let [left, right] =
                    [(); 2].map(|()| self.word("7 -2 0 2.5 $most $least $short $longest $price"));
                format!("{left} {} {right}", self.word("+ - * / % -eq -lt -ge"))
            }
            5 => {
                let [one, other] = [(); 2].map(|()| self.word(OPERATORS));
                format!("{first} {one} {} {other} {}", self.operand(0), self.operand(0))
            }
            6 => format!(
                "{} {} {first}",
                self.variable(1),
                self.word("-contains -cnotcontains -join +")
            ),
            _ => format!("{first} {} {}", self.word(OPERATORS), self.operand(depth)),
        }
    }

    fn operand(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match self.random.u8(..if depth == 0 { 17 } else { 28 }) {
            0..5 => self.word(LITERALS).to_owned(),
            5..12 => self.variable(0),
            12 => self.variable(1),
            13 => self.variable(2),
            14 => self.variable(2) + self.word(MEMBERS),
            15 => {
                let group = self.random.usize(..2);
                self.variable(group) + self.word(MEMBERS)
            }
            16 if self.random.u8(..3) == 0 => {
                let key = self
                    .word("$('Count') \"Length\" \"$('Name')\" $key $($key).Length $key.Length");
                format!("{}.{key}", self.variable(2))
            }
            16 if self.form == Form::Condition => self.variable(0),
            16 => self.variable(0) + self.word(METHODS),
            17..20 => format!("({})", self.expression(inner)),
            20..23 => format!("({})", self.call(inner)),
            23 => format!("{}({})", self.word("$ @"), self.statement(inner)),
            24 => format!("({}){}", self.call(inner), self.word(MEMBERS)),
            25 => format!("({}, {})", self.variable(0), self.word(LITERALS)),
            26 if self.form != Form::Condition => {
                let test = self.word("[string]::IsNullOrEmpty [System.String]::isnullorwhitespace");
                format!("({test}({}))", self.operand(inner))
            }
            _ => format!("\"<{}/$({})>\"", self.variable(0), self.statement(inner)),
        }
    }

    fn call(&mut self, depth: usize) -> String {
        let (name, usual_count) = match self.random.u8(..10) {
            0 | 1 => {
                let name = self.word("none yes blank word DIGIT nothing lone names missing");
                let function = self.word("variables Parameters");
                return [format!("{function} {name}"), format!("{function}('{name}')")]
                    [self.random.usize(..2)]
                .clone();
            }
            2..5 => (self.word("not empty toLower toUpper int float"), 1),
            5..8 => (self.word("equals startsWith contains contains sub div mod"), 2),
            _ => (self.word("concat coalesce min max add mul"), self.random.usize(..4)),
        };
        let count = if self.random.u8(..12) == 0 { self.random.usize(..4) } else { usual_count };
        self.open_calls += 1;
        let mut words = vec![name.to_owned()];
        words.extend((0..count).map(|_| match self.random.u8(..10) {
            0 => self.word("web a-b/c.d -5 -2.5 9 4 0").to_owned(),
            _ => self.operand(depth),
        }));
        self.open_calls -= 1;
        if matches!(name, "startsWith" | "contains") && self.random.bool() {
            words.insert(self.random.usize(1..=words.len()), "-CaseSensitive".into());
        }
        words.join(" ")
    }
}
