//! `<node>.junit.xml`: one test case for each resource, and one for a node that did not end well.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use pipeline_ledger::{FileResult, FileStatus, Outcome, ResourceResult};
use pipeline_model::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::fields::seconds;
use crate::{folder, wording};

type Xml<'a> = Writer<&'a mut dyn Write>;

/// No resource has this name, which holds no `/`.
const NODE_CASE: &str = "(node)";
const RUN_SUITE: &str = "(run)";

struct Case<'a> {
    name: Cow<'a, str>,
    time: Duration,
    verdict: Option<Verdict>,
    /// Tells drift from an error among the failures.
    outcome: Option<Outcome>,
    message: Cow<'a, str>,
    /// GitLab shows this alone, so it gives the whole reason.
    body: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Failure,
    Error,
    Skipped,
}

pub(crate) fn save_file(folder: &Path, file: &FileResult) -> Result<()> {
    let resources = file.results.iter().map(Case::of);
    let unreached = file.not_run.iter().map(|identity| {
        Case::plain(identity, Verdict::Skipped, "Not run, because the node was aborted.".into())
    });
    let message = file.error_message.as_deref().unwrap_or(file.status.as_str());
    let own = file.status.for_run().is_failure();
    let own = own.then(|| Case::plain(NODE_CASE, Verdict::Error, message.into()));
    let cases: Vec<_> = resources.chain(unreached).chain(own).collect();
    let abort = (file.status == FileStatus::AbortedByException).then_some(message);
    folder::save(&folder::node_file(folder, &file.node_name, folder::JUNIT), |to| {
        suite(to, &file.node_name, file.duration, &cases, abort)
    })
}

pub(crate) fn unstarted_node(to: &mut dyn Write, node: &str, why: Option<&str>) -> io::Result<()> {
    let message = ["The node was not run."].into_iter().chain(why).collect::<Vec<_>>().join(" ");
    let case = Case::plain(NODE_CASE, Verdict::Error, message.into());
    suite(to, node, Duration::ZERO, &[case], None)
}

pub(crate) fn failed_run(to: &mut dyn Write, reason: &str) -> io::Result<()> {
    let case = Case::plain(RUN_SUITE, Verdict::Error, reason.into());
    suite(to, RUN_SUITE, Duration::ZERO, &[case], None)
}

fn suite(
    to: &mut dyn Write,
    name: &str,
    time: Duration,
    cases: &[Case<'_>],
    abort: Option<&str>,
) -> io::Result<()> {
    let name = allowed(name);
    let count = |verdict| cases.iter().filter(|it| it.verdict == Some(verdict)).count().to_string();
    let mut xml = Writer::new_with_indent(to, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes([
            ("name", name.as_str()),
            ("tests", &cases.len().to_string()),
            ("failures", &count(Verdict::Failure)),
            ("skipped", &count(Verdict::Skipped)),
            ("errors", &count(Verdict::Error)),
            ("time", &seconds(time).to_string()),
        ]);
        suite.write_inner_content(|xml| {
            cases.iter().try_for_each(|case| case.write(xml, &name))?;
            if let Some(error) = abort.map(allowed) {
                xml.create_element("system-err").write_text_content(BytesText::new(&error))?;
            }
            Ok(())
        })?;
        Ok(())
    })?;
    writeln!(xml.into_inner())
}

impl<'a> Case<'a> {
    fn of(result: &'a ResourceResult) -> Self {
        let message = wording::beside_differences(result).map(str::to_owned);
        let lines: Vec<_> = message.into_iter().chain(wording::differences(result)).collect();
        Self {
            name: result.identity().into(),
            time: Duration::from_millis(result.duration_ms),
            verdict: match result.outcome {
                Outcome::Unchanged | Outcome::Changed => None,
                Outcome::Skipped => Some(Verdict::Skipped),
                Outcome::Drifted | Outcome::Error => Some(Verdict::Failure),
                Outcome::Interrupted | Outcome::Unreachable => Some(Verdict::Error),
            },
            outcome: Some(result.outcome),
            message: wording::explanation(result),
            body: lines.join("\n"),
        }
    }

    fn plain(name: &'a str, verdict: Verdict, message: Cow<'a, str>) -> Self {
        let (time, body) = (Duration::ZERO, message.to_string());
        Self { name: name.into(), time, verdict: Some(verdict), outcome: None, message, body }
    }

    fn write(&self, xml: &mut Xml<'_>, suite: &str) -> io::Result<()> {
        let case = xml.create_element("testcase").with_attributes([
            ("classname", suite),
            ("name", &allowed(&self.name)),
            ("time", &seconds(self.time).to_string()),
        ]);
        match self.verdict {
            None if self.outcome != Some(Outcome::Changed) => case.write_empty(),
            None => case.write_inner_content(|xml| {
                let change = allowed(&format!("Changed. {}", self.message));
                xml.create_element("system-out")
                    .write_text_content(BytesText::new(&change))
                    .map(drop)
            }),
            Some(verdict) => case.write_inner_content(|xml| self.write_verdict(xml, verdict)),
        }?;
        Ok(())
    }

    fn write_verdict(&self, xml: &mut Xml<'_>, verdict: Verdict) -> io::Result<()> {
        let name = match verdict {
            Verdict::Failure => "failure",
            Verdict::Error => "error",
            Verdict::Skipped => "skipped",
        };
        let message = allowed(&self.message);
        let element = xml.create_element(name).with_attribute(("message", message.as_str()));
        let kind = self.outcome.filter(|_| verdict != Verdict::Skipped);
        let element = element.with_attributes(kind.map(|outcome| ("type", outcome.as_str())));
        if self.body.is_empty() {
            element.write_empty()?;
        } else {
            element.write_text_content(BytesText::new(&allowed(&self.body)))?;
        }
        Ok(())
    }
}

/// `text` without the characters that XML 1.0 has no way to write.
fn allowed(text: &str) -> String {
    text.replace(|c| !matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..), "")
}
