//! Whether anything in a file can read what Get returns. When in doubt, it can.

use pipeline_expression::{ConditionKind, Evaluator, Usage};
use pipeline_model::{Host, Map, Result};

use crate::check::templates;
use crate::configuration::{Condition, Resource};

pub(super) fn any(
    host: &dyn Host,
    evaluator: &Evaluator,
    resources: &[Resource],
    parameters: &Map,
) -> bool {
    let in_condition = |condition: Condition<'_>| {
        reads(
            condition
                .expression()
                .and_then(|text| evaluator.check_condition(host, &text, condition.kind)),
        )
    };
    let in_values = |values: &Map| {
        templates::of(values)
            .iter()
            .any(|template| reads(evaluator.check_template(host, template.text, false)))
    };
    let in_resource = |resource: &Resource| {
        resource.has_scripts()
            || resource.condition(ConditionKind::Pre).is_some_and(in_condition)
            || resource.condition(ConditionKind::Post).is_some_and(in_condition)
            || resource.properties().is_ok_and(|properties| in_values(&properties))
    };
    // A `<params=…>` token brings a parameter's text in to be expanded.
    in_values(parameters) || resources.iter().any(in_resource)
}

fn reads(usage: Result<Usage>) -> bool {
    usage.map_or(true, |usage| usage.reads_get_output())
}
