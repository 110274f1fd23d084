//! Verdicts, the allow-list and what a text uses.

use pipeline_expression::ConditionKind::{Post, Pre};
use pipeline_expression::{Call, Evaluator, Function, Name, Reads, Verdict};
use pipeline_model::host::FakeHost;

use crate::{native_host, start_file};

#[test]
fn only_what_equals_false_or_says_so_is_false() {
    let host = native_host();
    for (verdict, conditions) in [
        (
            Verdict::False,
            &[
                "$false",
                "0",
                "0.0",
                "'FALSE'",
                "'0'",
                "'No'",
                "'off '",
                "$Tier -ne 'GOLD'",
                "$Port -gt '100'",
            ][..],
        ),
        (Verdict::True, &["$true", "-1", "''", "'none'", "equals nodeName() 'web01'"]),
    ] {
        for condition in conditions {
            let found = Evaluator::new().condition(&host, condition, Pre, None).unwrap();
            assert_eq!(found, verdict, "{condition}");
        }
    }
}

#[test]
fn no_value_is_no_verdict() {
    for condition in ["$Unset", "if ($false) { 1 }", "variables None", " "] {
        let error = Evaluator::new().condition(&native_host(), condition, Pre, None).unwrap_err();
        assert_eq!(error.code, "EmptyCondition", "{condition}");
    }
}

#[test]
fn a_rejection_quotes_the_text_as_written() {
    let host = FakeHost::new();
    let file = start_file(&host);
    let error =
        Evaluator::new().condition(&host, "$true -and stopProcessing()", Pre, None).unwrap_err();
    assert_eq!(
        error.message,
        "[Dsc.PipelineRunner] A 'condition' must be a side-effect-free predicate. Rejected condition \
         [$true -and stopProcessing()] because it contains a command invocation [stopProcessing]. \
         Conditions may only call variables, parameters, reference, using, nodeName, \
         configurationFile, secret, equals, not, concat, empty, coalesce, toLower, toUpper, startsWith, \
         contains, add, sub, mul, div, mod, min, max, int, float; they may not invoke other \
         commands, assign variables, or call methods."
    );
    assert_eq!(error.help.as_deref(), Some("Only a postCondition can call stopProcessing."));
    assert_eq!(file.stops.get(), 0);
}

#[test]
fn the_outermost_offender_is_named() {
    let condition = "$false -and \"$($Tier.Trim().ToLower())\"";
    let error = Evaluator::new().check_condition(&native_host(), condition, Post).unwrap_err();
    assert!(error.message.contains("a method call [$Tier.Trim().ToLower()]."), "{error}");
}

#[test]
fn stop_processing_takes_effect_only_when_reached() {
    let (host, evaluator) = (FakeHost::new(), Evaluator::new());
    let file = start_file(&host);
    evaluator
        .condition(&host, "result().InDesiredState -and stopProcessing()", Post, None)
        .unwrap();
    assert_eq!(file.stops.get(), 0);
    evaluator.condition(&host, "result().InDesiredState -or stopProcessing()", Post, None).unwrap();
    assert_eq!(file.stops.get(), 1);
    evaluator.condition(&host, "stopProcessing() -and (div 1 0)", Post, None).unwrap_err();
    assert_eq!(file.stops.get(), 2, "a later error does not undo it");
}

#[test]
fn usage_is_found_without_running_anything() {
    let template =
        "$Tier $script:tier $env:PATH $HOME $true $((reference 'Main').($Key)) $(div 1 0)";
    let usage = Evaluator::new().check_template(&FakeHost::new(), template, false).unwrap();
    let names: Vec<_> =
        usage.reads.iter().flat_map(|read| &read.name).map(Name::to_string).collect();
    assert_eq!(names, ["$Tier", "$script:tier", "$env:PATH", "$Key"]);
    assert!(usage.reads_environment());
    let call = |function, literal_argument| Call {
        function,
        literal_argument,
        further: pipeline_expression::Further::None,
        is_conditional: false,
        has_comma_for_space: false,
    };
    assert_eq!(
        usage.calls,
        [call(Function::Reference, Some("Main".into())), call(Function::Div, None)]
    );
    assert!(usage.calls_any(&[Reads::Output]));

    let usage = Evaluator::new().check_condition(&FakeHost::new(), "result()", Post).unwrap();
    assert!(usage.calls_any(&[Reads::Progress]) && !usage.calls_any(&[Reads::Output]));
}
