//! `report.html`: one page for the whole run, with nothing to fetch.
//!
//! The verdict is plain HTML. The rest travels as JSON, and the page's script puts only as much of
//! it into the document as is being looked at, always as text.

mod data;

use std::io::{self, BufWriter, Write};

use indexmap::IndexSet;
use pipeline_ledger::{RunSummary, Totals};
use quick_xml::escape::escape;

use crate::SCHEMA_VERSION;
use crate::verdict::{findings, heading_word, headline, partial_run};

/// One script, in which each file may use those before it.
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("script/run.js"),
    include_str!("script/memory.js"),
    include_str!("script/parts.js"),
    include_str!("script/search.js"),
    include_str!("script/view.js"),
    include_str!("script/differences.js"),
    include_str!("script/message.js"),
    include_str!("script/results.js"),
    include_str!("script/paper.js"),
    include_str!("script/filters.js"),
    include_str!("script/nodes.js"),
    include_str!("script/time.js"),
    include_str!("script/main.js"),
);

/// `provenance` says what a merged run was made of.
pub(crate) fn write(
    to: &mut dyn Write,
    summary: &RunSummary,
    totals: &Totals,
    provenance: Option<&str>,
) -> io::Result<()> {
    let reason = summary.conclusion.reason().map_or("", |reason| reason);
    write!(
        to,
        include_str!("page.html"),
        version = SCHEMA_VERSION,
        style = include_str!("page.css"),
        status = heading_word(summary, totals),
        headline = headline(summary, totals),
        findings = findings(summary),
        reason = escape(reason),
        facts = escape(facts(summary, provenance)),
    )?;
    to.write_all(br#"<script id="run" type="application/json">"#)?;
    let mut json = BufWriter::new(InScript(to));
    serde_json::to_writer(&mut json, &data::Run::of(summary))?;
    let to = json.into_inner().map_err(io::IntoInnerError::into_error)?.0;
    writeln!(to, "</script>\n<script>\n{SCRIPT}</script>\n</body>\n</html>")
}

/// How the run was made, as far as that is known.
fn facts(summary: &RunSummary, provenance: Option<&str>) -> String {
    let RunSummary { heading, files, .. } = summary;
    let modes = files.iter().map(|file| file.mode).chain([heading.mode]).flatten();
    let engines = files.iter().map(|file| &file.engine).filter(|name| !name.is_empty());
    let mut facts: IndexSet<_> = modes.map(|mode| format!("{mode} mode")).collect();
    facts.extend(engines.map(|name| format!("{name} engine")));
    facts.extend(heading.commit.as_ref().map(|commit| format!("commit {commit:.10}")));
    let filter = heading.filter.as_deref().filter(|it| !it.is_empty()).map(str::to_owned);
    facts.extend(partial_run(heading).or(filter));
    facts.extend(heading.shard.map(|shard| format!("shard {shard}")));
    facts.extend(provenance.map(str::to_owned));
    Vec::from_iter(facts).join(" · ")
}

/// Writes JSON that cannot end the `script` element around it. JSON has `<` only within strings.
struct InScript<'a>(&'a mut dyn Write);

impl Write for InScript<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for (place, piece) in bytes.split(|byte| *byte == b'<').enumerate() {
            if place > 0 {
                self.0.write_all(br"\u003c")?;
            }
            self.0.write_all(piece)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
