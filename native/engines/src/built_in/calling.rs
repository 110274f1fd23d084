//! Calling a built-in resource. The methods that are sure to follow go along, so that a target costs one
//! round trip for a resource that is as it should be, and two for one that is not.

use std::borrow::Cow;

use pipeline_model::{Category, Diagnostic, Fault, Host, Map, Result, Text, Value, map};
use pipeline_resources::{Answers, Definition, Difference, Methods, Nature};

use super::{definition, parse, properties};
use crate::call::{Call, Method};
use crate::result::MethodResult;

pub(crate) fn invoke(host: &dyn Host, call: &Call<'_>) -> Result<MethodResult> {
    let (definition, surroundings) = (definition(call.resource_type())?, call.surroundings);
    let properties = properties::read(host, definition, call.properties)?;
    let resource = parse(definition, properties.clone(), surroundings.is_triggered)?;
    let purged = resource.purges().filter(|_| call.method != Method::Get);
    let request = pipeline_resources::Call {
        module: definition.module.to_owned(),
        name: definition.name.clone(),
        properties,
        methods: methods(call, definition, resource.nature()),
        timeout: call.timeout,
        is_notified: surroundings.is_notified,
        follows_failure: surroundings.follows_failure,
        holds_secret: host.secrets().of_resource().holds_one(),
        source: surroundings.source.map(Cow::Borrowed),
        neighbours: purged.map(surroundings.neighbours).transpose()?.unwrap_or_default(),
    };
    let answers = call.machine.call_built_in(host, request, surroundings.lacking);
    let result =
        read(call, definition, resource.nature(), answers.map_err(|it| call.explain_timeout(it))?)?;
    Ok(MethodResult { nature: resource.nature(), ..result })
}

fn methods(call: &Call<'_>, definition: &Definition, nature: Nature) -> Methods {
    let set = call.method == Method::Set;
    let restart_follows = set && definition.restarts;
    let is_verified = call.test_follows && nature == Nature::State;
    Methods {
        set,
        test: call.method == Method::Test || (is_verified && !restart_follows),
        get: call.method == Method::Get || (call.get_follows && !restart_follows),
    }
}

fn read(
    call: &Call<'_>,
    definition: &Definition,
    nature: Nature,
    answers: Answers,
) -> Result<MethodResult> {
    let failure = |method, fault: Fault| Call { method, ..*call }.explain_timeout(fault.into());
    let set = answers.set.map(|it| it.map_err(|fault| failure(Method::Set, fault)));
    let test = answers
        .test
        .map(|it| verdict(call, it.map_err(|fault| failure(Method::Test, fault))?, nature));
    let get = answers.get.map(|it| Ok((&it.map_err(|fault| failure(Method::Get, fault))?).into()));
    let missing = || {
        Diagnostic::error("NoAnswer", format!("The target gave no answer for {}.", call.method))
            .category(Category::InvalidResult)
    };
    Ok(match call.method {
        Method::Get => MethodResult::of(get.ok_or_else(missing)??),
        Method::Test => MethodResult { following_get: get, ..test.ok_or_else(missing)?? },
        Method::Set => {
            set.ok_or_else(missing)??;
            let reboot_required = definition.restarts;
            MethodResult {
                reboot_required,
                following_test: test.map(Box::new),
                following_get: get,
                ..MethodResult::of(map! { "RebootRequired" => reboot_required })
            }
        }
    })
}

fn verdict(call: &Call<'_>, differences: Vec<Difference>, nature: Nature) -> Result<MethodResult> {
    let in_words = differences.into_iter().map(|it| it.in_words(call.surroundings.source));
    let differences = in_words.collect::<Result<Vec<_>>>()?;
    let side = |pick: fn(&Difference) -> &serde_json::Value| -> Map {
        differences.iter().map(|it| (it.name.as_str(), Value::from(pick(it)))).collect()
    };
    let names: Vec<Text> = differences.iter().map(|it| it.name.as_str().into()).collect();
    let mut result = MethodResult {
        in_desired_state: Some(differences.is_empty()),
        desired: side(|it| &it.desired),
        actual: Some(side(|it| &it.actual).into()),
        lacking: differences.iter().flat_map(|it| it.lacking.iter().cloned()).collect(),
        ..MethodResult::of(map! { "InDesiredState" => differences.is_empty() })
    };
    result.list_differences(&names);
    // It becomes the error of a check, and the reason for a retry.
    if let (Nature::Check, Some(first)) = (nature, differences.first()) {
        result.message = Some(first.to_string().into());
    }
    Ok(MethodResult { differing: Some(names), ..result })
}
