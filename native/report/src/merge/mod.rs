//! `Merge-DscRunnerResult`: one summary from file results, or from the report folders of shards.

mod folders;
mod objects;

use std::path::{Path, PathBuf};

use objects::Given;
use pipeline_ledger::{Conclusion, Heading, RunSummary, Totals};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Value};

use crate::exit::ExitPolicy;
use crate::folder::{self, PAGE, RUN_REPORT};
use crate::objects::summary_object;
use crate::reporting::begin_run;
use crate::writers::json;
use crate::{fields, log, page};

const UNFINISHED: &str = "The merge did not come to its end.";

/// What came of the inputs. After a refusal it holds what may still be shown of them.
struct Merged {
    summary: RunSummary,
    totals_of_inputs: Totals,
    /// What the page says of where the results came from.
    provenance: Option<String>,
    given: Option<Given>,
}

/// Writes the summary to the output, and its files to `ReportPath`.
pub fn merge_command(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let merged = merge(host, arguments);
    // A refusal ends only the statement, so without this a lost shard could leave the step green.
    ExitPolicy::of(arguments).apply(host, merged.as_ref().ok().map(Merged::totals));
    let merged = merged?;
    let (totals, Merged { summary, given, .. }) = (merged.totals(), merged);
    log::log_totals(host, &summary, &totals);
    host.output(match given {
        Some(given) => given.into_summary_object(&summary, &totals),
        None => summary_object(host, &summary)?,
    });
    Ok(())
}

fn merge(host: &dyn Host, arguments: &Arguments) -> Result<Merged> {
    let paths = arguments.texts("Path");
    let paths = paths.iter().map(|path| host.resolve_path(path)).collect::<Result<Vec<_>>>()?;
    let report_path = take_over_report_path(host, arguments, &paths)?;
    let wants_page = arguments.switch("Html") || paths.iter().any(|it| it.join(PAGE).is_file());

    let read = match arguments.get("Path") {
        Some(_) => folders::join(host, &paths),
        None => objects::join(host, arguments.get("Result").unwrap_or(&Value::Null))
            .map(|it| (it, None)),
    };
    let (mut merged, refusal) = read.unwrap_or_else(|error| (Merged::nothing(), Some(error)));
    if let Some(refusal) = &refusal {
        merged.summary.conclude(Conclusion::Aborted(host.for_record(&refusal.message)));
    }
    if let Some(folder) = &report_path
        && let Err(error) = merged.save(host, folder, wants_page)
    {
        host.report(&error);
        merged.summary.conclude(Conclusion::Failed(host.for_record(&error.message)));
        // The file that could be written must tell of the one that could not.
        _ = merged.save(host, folder, wants_page);
    }
    refusal.map_or(Ok(merged), Err)
}

/// From here on, no earlier report in `-ReportPath` can pass for this merge's.
fn take_over_report_path(
    host: &dyn Host,
    arguments: &Arguments,
    inputs: &[PathBuf],
) -> Result<Option<PathBuf>> {
    let Some(folder) = arguments.path(host, "ReportPath")? else {
        if !arguments.switch("Html") {
            return Ok(None);
        }
        return Err(Diagnostic::error(
            "NoReportDirectory",
            "-Html needs a directory to write the page to.",
        )
        .category(Category::InvalidArgument)
        .help("Pass -ReportPath."));
    };
    let report = folder.join(RUN_REPORT);
    let holds_report = |input: &PathBuf| {
        let candidates = [input.join(RUN_REPORT), input.clone()];
        candidates.iter().any(|it| same_file::is_same_file(it, &report).unwrap_or(false))
    };
    if inputs.iter().any(holds_report) {
        let reason = format!("'{}' is both -ReportPath and among -Path.", folder.display());
        return Err(Diagnostic::error("ReportPathIsInput", reason)
            .category(Category::InvalidArgument)
            .help("Merge into a folder that -Path does not match."));
    }
    folder::prepare_folder(&folder)?;
    let mut unfinished = Merged::nothing();
    unfinished.summary.conclude(Conclusion::Aborted(UNFINISHED.into()));
    begin_run(&folder, &unfinished.summary)?;
    Ok(Some(folder))
}

impl Merged {
    fn of(summary: RunSummary) -> Self {
        Self {
            totals_of_inputs: fields::run_totals(&summary),
            summary,
            provenance: None,
            given: None,
        }
    }

    fn nothing() -> Self {
        let (heading, conclusion) = (Heading::default(), Conclusion::Finished);
        Self::of(RunSummary { heading, files: Vec::new(), not_run: Vec::new(), conclusion })
    }

    fn totals(&self) -> Totals {
        let concluded = Totals { at_best: self.summary.conclusion.at_best(), ..Totals::NONE };
        [self.totals_of_inputs, concluded].into_iter().sum()
    }

    /// Tries both files, and returns the first failure.
    fn save(&self, host: &dyn Host, folder: &Path, with_page: bool) -> Result<()> {
        let (Self { summary, provenance, given, .. }, totals) = (self, &self.totals());
        let report = folder::save(&folder.join(RUN_REPORT), |to| match given {
            Some(given) => given.write(host, to, summary, totals),
            None => json::run_report(to, summary),
        });
        if !with_page {
            return report;
        }
        let provenance = provenance.as_deref();
        report.and(folder::save(&folder.join(PAGE), |to| {
            page::write(to, summary, totals, provenance)
        }))
    }
}

/// The value that all have, if they agree.
fn shared<T: PartialEq>(values: impl IntoIterator<Item = Option<T>>) -> Option<T> {
    let mut values = values.into_iter();
    values.next()?.filter(|first| values.all(|other| other.as_ref() == Some(first)))
}
