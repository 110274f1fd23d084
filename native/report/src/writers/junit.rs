//! `<node>.junit.xml`: one test case for each resource.

use std::io::{self, Write};
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::totals::to_three_decimals;
use crate::{Difference, FileResult, FileStatus, ResourceResult, Status};

type Xml<'a> = Writer<&'a mut dyn Write>;

pub(crate) fn test_suites(to: &mut dyn Write, file: &FileResult) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(to, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("utf-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| test_suite(xml, file))?;
    writeln!(xml.into_inner())
}

fn test_suite(xml: &mut Xml<'_>, file: &FileResult) -> io::Result<()> {
    let (node, totals) = (allowed(&file.node_name), file.totals());
    let aborted = file.status == FileStatus::AbortedByException;
    let suite = xml.create_element("testsuite").with_attributes([
        ("name", node.as_str()),
        ("tests", &totals.resources.to_string()),
        ("failures", &totals.failed.to_string()),
        ("skipped", &totals.skipped.to_string()),
        ("errors", if aborted { "1" } else { "0" }),
        ("time", &totals.seconds.to_string()),
    ]);
    suite.write_inner_content(|xml| {
        file.results.iter().try_for_each(|result| test_case(xml, &node, result))?;
        if aborted {
            let error = allowed(file.error_message.as_deref().unwrap_or_default());
            xml.create_element("system-err").write_text_content(BytesText::new(&error))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn test_case(xml: &mut Xml<'_>, node: &str, result: &ResourceResult) -> io::Result<()> {
    let seconds = to_three_decimals(Duration::from_millis(result.duration_ms).as_secs_f64());
    let case = xml.create_element("testcase").with_attributes([
        ("classname", node),
        ("name", &allowed(&result.identity())),
        ("time", &seconds.to_string()),
    ]);
    match result.status {
        Status::Ok => case.write_empty(),
        Status::Fail => case.write_inner_content(|xml| verdict(xml, "failure", result)),
        Status::Skip => case.write_inner_content(|xml| verdict(xml, "skipped", result)),
    }?;
    Ok(())
}

fn verdict(xml: &mut Xml<'_>, name: &str, result: &ResourceResult) -> io::Result<()> {
    let message = allowed(&result.explanation());
    let element = xml.create_element(name).with_attribute(("message", message.as_str()));
    if result.differences.is_empty() {
        element.write_empty()?;
    } else {
        let lines: Vec<_> = result.differences.iter().map(Difference::to_string).collect();
        element.write_text_content(BytesText::new(&allowed(&lines.join("\n"))))?;
    }
    Ok(())
}

/// `text` without the characters that XML 1.0 has no way to write.
fn allowed(text: &str) -> String {
    text.replace(|c| !matches!(c, '\t' | '\n' | '\r' | ' '..='\u{FFFD}' | '\u{10000}'..), "")
}
