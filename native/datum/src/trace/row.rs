//! One layer's line in a trace.

use std::path::Path;

use pipeline_model::{Origin, Shape, Value, map};

use super::inline::inline;
use super::locate::Located;
use crate::merge::{Decision, Fate, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Won,
    Merged,
    Overridden,
    KnockedOut,
    /// The layer holds the marker.
    KnocksOut,
    Separate,
    /// A composite made the value from what the layers gave.
    Expanded,
    NotSet,
    NoLayer,
}

pub(super) struct Row<'a> {
    pub(super) layer: String,
    pub(super) outcome: Outcome,
    pub(super) origin: Option<Origin>,
    pub(super) offered: Option<Value>,
    pub(super) decision: Option<Decision<'a>>,
    pub(super) reason: Option<String>,
}

impl<'a> Row<'a> {
    /// `origin` is the layer's own, and `offered` is what it has at the traced path.
    pub(super) fn new(
        layer: &str,
        origin: Option<Origin>,
        offered: Option<Located>,
        verdict: Verdict<'a>,
        root: &Path,
    ) -> Self {
        let outcome = if origin.is_some() { Outcome::NotSet } else { Outcome::NoLayer };
        let silent = Self {
            layer: layer.to_owned(),
            outcome,
            origin,
            offered: None,
            decision: None,
            reason: None,
        };
        match (offered, verdict.fate, verdict.marker) {
            (Some(offered), Some((fate, decision)), _) => {
                let (outcome, reason) = judge(&fate, &decision, &verdict.lost, root);
                Self {
                    outcome,
                    origin: offered.origin,
                    offered: Some(offered.value),
                    decision: Some(decision),
                    reason,
                    ..silent
                }
            }
            (_, _, Some((marker, origin, decision))) => Self {
                outcome: Outcome::KnocksOut,
                origin,
                offered: Some(marker.into()),
                decision: Some(decision),
                ..silent
            },
            _ => silent,
        }
    }

    pub(super) fn to_value(&self, root: &Path) -> Value {
        let origin = self.origin.as_ref();
        let fields = map! {
            "Layer" => self.layer.as_str(),
            "Outcome" => format!("{:?}", self.outcome),
            "File" => origin.map(|origin| origin.file.display().to_string()),
            "Line" => origin.and_then(Origin::known_line),
            "Source" => origin.map_or_else(|| self.layer.clone(), |origin| short(origin, root)),
            "Offered" => self.offered.clone(),
            "OfferedText" => self.offered.as_ref().map(inline),
            "Rule" => self.decision.as_ref().map(|decision| decision.strategy),
            "RuleSource" => self.decision.as_ref().map(|decision| rule_source(decision, root)),
            "Reason" => self.reason.clone(),
        };
        fields.with_shape(Shape::Class("ValueTraceLayer")).into()
    }
}

fn judge(
    fate: &Fate,
    decision: &Decision<'_>,
    lost: &[pipeline_model::Text],
    root: &Path,
) -> (Outcome, Option<String>) {
    let place = |by: &Option<Origin>| {
        by.as_ref().map_or_else(|| "a higher layer".into(), |by| short(by, root))
    };
    match fate {
        Fate::Kept => (
            Outcome::Merged,
            (!lost.is_empty()).then(|| format!("without {}: knocked out", lost.join(", "))),
        ),
        Fate::Overridden { by } => (
            Outcome::Overridden,
            Some(format!("by {}, at {} ({})", place(by), decision.path, decision.strategy)),
        ),
        Fate::KnockedOut { by } => {
            (Outcome::KnockedOut, Some(format!("by the marker at {}", place(by))))
        }
        Fate::Separate => (Outcome::Separate, Some("stays as another item of this name".into())),
    }
}

pub(super) fn rule_source(decision: &Decision<'_>, root: &Path) -> String {
    match &decision.rule.origin {
        Some(origin) => format!("{} at {}", decision.rule.source, short(origin, root)),
        None => decision.rule.source.to_string(),
    }
}

/// `origin` relative to the repository, spelt the same on every platform.
fn short(origin: &Origin, root: &Path) -> String {
    let file = origin.file.strip_prefix(root).unwrap_or(&origin.file);
    Origin { file: file.into(), line: origin.line }
        .to_string()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
