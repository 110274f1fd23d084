//! What our parser, or PowerShell's, finds in a text.

use pipeline_model::Text;

use crate::further::Further;
use crate::operands::Operand;
use crate::read::Read;
use crate::usage::NodeKey;
use crate::vocabulary::Function;

/// Apart from reads, facts come in source order, outermost first.
#[derive(Debug)]
pub(crate) enum Fact {
    Read(Read),
    /// A variable that is assigned, or bound by `param` or `foreach`.
    Write {
        path: Text,
        text: Text,
    },
    /// `function` is `None` for any other command, and for a computed name.
    Command {
        function: Option<Function>,
        literal_argument: Option<Text>,
        further: Further,
        is_conditional: bool,
        text: Text,
    },
    /// `[string]::IsNullOrEmpty(…)` or `[string]::IsNullOrWhiteSpace(…)`.
    BlankTest(Text),
    /// Known only from PowerShell's parser.
    Operand(Operand),
    /// An expression whose value goes into the text's. Known only from PowerShell's parser.
    Ingredient(Text),
    NodeKey(NodeKey),
    /// Anything else that can have a side effect, with the words for it.
    Effect {
        kind: Text,
        text: Text,
    },
}

impl Fact {
    pub(crate) const METHOD_CALL: &str = "method call";
}
