//! What a call's text says of the further values that it gives a template.

use pipeline_model::{Text, Value};

use crate::read::{Name, Source};
use crate::syntax::Expression;
use crate::vocabulary::Function;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Further {
    #[default]
    None,
    /// `@{ Port = 80 }`
    Keys(Vec<Text>),
    /// `$Sites.shop`: a name, and the keys that lead into it.
    At(Name, Vec<Text>),
    Unknown,
}

impl Further {
    pub(crate) fn of(function: Function, arguments: &[Expression]) -> Self {
        match arguments.get(1).filter(|_| function == Function::Template) {
            None => Self::None,
            Some(Expression::Table(keys, _)) => Self::Keys(keys.clone()),
            Some(other) => {
                place_of(other).map_or(Self::Unknown, |(name, keys)| Self::At(name, keys))
            }
        }
    }
}

fn place_of(expression: &Expression) -> Option<(Name, Vec<Text>)> {
    let (start, keys) = expression.constant_path()?;
    let name = match start {
        Expression::Variable(name) => Name::new(Source::Session, name),
        Expression::Call { function: Function::Variables, arguments, .. } => {
            Name::new(Source::Variables, &arguments.first()?.constant()?.scalar_text()?)
        }
        _ => return None,
    };
    Some((name, keys.iter().map(Value::scalar_text).collect::<Option<_>>()?))
}
