//! The Webhook reporter's rules. Its requests are tested against a server in the report suite.

use pipeline_model::host::FakeHost;
use pipeline_model::{Map, Value};

use crate::fixtures::*;

const URI: &str = "Uri: 'https://reports.invalid/hook?sig=abc'";
const CREDENTIAL: &str = "Credential: { Token: TOKEN }";

/// The requests that were made, and the cause of the failure if there was one.
fn post(settings: &str, token: &str, status: i32) -> (Vec<Map>, Option<String>) {
    let host = FakeHost::answering(move |host, call| {
        host.output(call.named.clone());
        Ok(vec![status.into()])
    });
    let settings = settings.replace("TOKEN", &format!("{token:?}"));
    let settings = format!("{{ Reporters: [Webhook], Webhook: {{ {settings} }} }}");
    report(&reporting(&settings, None, false).unwrap(), &host, file("web", vec![passed("A/B/c")]));
    let cause = |error: String| error.split_once("[Actions/Report/Webhook] ").unwrap().1.to_owned();
    let requests = host.output.take().iter().map(|it| it.as_map().unwrap().clone()).collect();
    (requests, host.lines("error").pop().map(cause))
}

#[test]
fn the_token_goes_in_the_chosen_header() {
    for (settings, expected) in [
        ("", "Authorization: Bearer t0ken"),
        ("Scheme: Splunk", "Authorization: Splunk t0ken"),
        ("Header: X-Api-Key, Scheme: ''", "X-Api-Key: t0ken"),
    ] {
        let (requests, failure) = post(&format!("{URI}, {CREDENTIAL}, {settings}"), "t0ken\n", 204);
        assert_eq!(failure, None);
        let Some(Value::Secret(value)) = requests[0].get("HeaderValue") else { panic!("no token") };
        let name = requests[0].get("HeaderName").unwrap().as_str().unwrap();
        assert_eq!(format!("{name}: {}", value.expose()), expected);
    }
}

#[test]
fn a_bad_setting_sends_nothing() {
    let https = "The 'Uri' setting must be an absolute https address.";
    for (settings, token, cause) in [
        (String::new(), "", "The 'Uri' setting is required."),
        ("Uri: 'http://reports.invalid/'".into(), "", https),
        ("Uri: /hook".into(), "", https),
        (
            "Uri: 'https://a:b@reports.invalid/'".into(),
            "",
            "The 'Uri' setting must not hold a user name or password.",
        ),
        (
            format!("{URI}, Header: 'A: b'"),
            "",
            "The 'Header' setting must be up to 64 letters, digits and '-'.",
        ),
        (
            format!("{URI}, MaxAttempts: 11"),
            "",
            "PipelineRunnerSettings.Report.Webhook.MaxAttempts is '11'; expected a whole number from 1 to 10.",
        ),
        (
            format!("{URI}, {CREDENTIAL}"),
            "a\r\nX: b",
            "The token holds a character that an HTTP header cannot carry.",
        ),
    ] {
        assert_eq!(post(&settings, token, 200), (Vec::new(), Some(cause.to_owned())));
    }
}

#[test]
fn only_a_failure_that_may_pass_is_tried_again() {
    for (status, attempts) in [(302, 1), (404, 1), (429, 2)] {
        let (requests, failure) = post(&format!("{URI}, MaxAttempts: 2"), "", status);
        let expected = format!(
            "The report could not be delivered to 'reports.invalid' after {attempts} attempt(s): the endpoint answered HTTP {status}."
        );
        assert_eq!((requests.len(), failure), (attempts, Some(expected)));
    }
}

#[test]
fn an_event_gets_less_time_than_the_document() {
    let (requests, _) = post(&format!("{URI}, Stream: true"), "", 200);
    let seconds = requests.iter().map(|request| json(request.get("TimeoutSeconds").unwrap()));
    assert_eq!(seconds.collect::<Vec<_>>(), ["10", "30"]);
}
