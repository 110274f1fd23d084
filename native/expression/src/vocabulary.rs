//! The one table of the functions: each one's name, its arguments, and what it reads.

/// What a function reaches beyond its arguments. A policy decides by this what a call needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    Nothing,
    Variable,
    Parameter,
    /// What an earlier resource's Get returned.
    Output,
    /// How the resource that is running has fared.
    Progress,
    Secret,
    File,
    /// A file, and the values that it names.
    Template,
    /// The other nodes' keys and variables.
    Nodes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    Zero,
    One,
    OneOrTwo,
    Two,
    Any,
}

macro_rules! functions {
    ($($variant:ident $name:literal $arity:ident $reads:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Function { $($variant),* }

        impl Function {
            /// In the order that messages list them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Spelt as the manual spells it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub(crate) fn arity(self) -> Arity {
                match self { $(Self::$variant => Arity::$arity),* }
            }

            pub fn reads(self) -> Reads {
                match self { $(Self::$variant => Reads::$reads),* }
            }
        }
    };
}

functions! {
    Variables         "variables"         One  Variable,
    Parameters        "parameters"        One  Parameter,
    Reference         "reference"         One  Output,
    Using             "using"             One  Output,
    NodeName          "nodeName"          Zero Nothing,
    ConfigurationFile "configurationFile" Zero Nothing,
    Secret            "secret"            One  Secret,
    Equals            "equals"            Two  Nothing,
    Not               "not"               One  Nothing,
    Concat            "concat"            Any  Nothing,
    Empty             "empty"             One  Nothing,
    Coalesce          "coalesce"          Any  Nothing,
    ToLower           "toLower"           One  Nothing,
    ToUpper           "toUpper"           One  Nothing,
    StartsWith        "startsWith"        Two  Nothing,
    Contains          "contains"          Two  Nothing,
    Add               "add"               Any  Nothing,
    Sub               "sub"               Two  Nothing,
    Mul               "mul"               Any  Nothing,
    Div               "div"               Two  Nothing,
    Mod               "mod"               Two  Nothing,
    Min               "min"               Any  Nothing,
    Max               "max"               Any  Nothing,
    Int               "int"               One  Nothing,
    Float             "float"             One  Nothing,
    FileText          "fileText"          One  File,
    Template          "template"          OneOrTwo Template,
    Nodes             "nodes"             Zero Nodes,
    Result            "result"            Zero Progress,
    StopProcessing    "stopProcessing"    Zero Progress,
}

impl Function {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.name().eq_ignore_ascii_case(name))
    }

    /// Whether it makes text of them, in which a null no longer shows.
    pub(crate) fn writes_out_its_arguments(self) -> bool {
        matches!(self, Self::Concat | Self::ToLower | Self::ToUpper | Self::Template)
    }
}

impl Reads {
    pub const FILES: [Self; 2] = [Self::File, Self::Template];
    /// What the compile must provide for a node that reads it.
    pub const EMBEDDED: [Self; 3] = [Self::File, Self::Template, Self::Nodes];
}

/// Whether `text` could call a function that reads one of `these`. It is far quicker than parsing.
pub fn may_read(text: &str, these: &[Reads]) -> bool {
    let mut readers = Function::ALL.iter().filter(|function| these.contains(&function.reads()));
    readers.any(|function| mentions(text, function.name()))
}

/// Whether `text` holds `word`, which is ASCII, in any case.
pub fn mentions(text: &str, word: &str) -> bool {
    text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
}
