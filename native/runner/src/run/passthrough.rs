//! Ready-made documents, run with no Source action and no compile.

use std::collections::HashMap;
use std::path::Path;

use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, document};

use crate::configuration::NodeFile;

const NOT_DOCUMENTS: [&str; 5] =
    ["datum.yml", "datum.yaml", "policy.yml", "policy.yaml", "report.json"];
const REPORT_ENDINGS: [&str; 4] = [".report.json", ".state.json", ".rsop.json", ".provenance.json"];

pub(super) fn is_requested(arguments: &Arguments) -> bool {
    arguments.get("ConfigurationFile").or(arguments.get("ConfigurationDirectory")).is_some()
}

pub(super) fn resolve(host: &dyn Host, arguments: &Arguments) -> Result<Vec<NodeFile>> {
    let mut files = match arguments.path(host, "ConfigurationDirectory")? {
        Some(directory) => documents_in(&directory)?,
        None => named_files(host, arguments)?,
    };
    if let Some(name) = arguments.text("NodeName") {
        let ([only], None) = (files.as_mut_slice(), arguments.get("ConfigurationDirectory")) else {
            return Err(refusal("-NodeName applies to a single -ConfigurationFile only."));
        };
        only.rename(name)?;
    }
    check_unique_names(&files)?;
    files.iter().try_for_each(|file| refuse_governed(&file.path))?;
    Ok(files)
}

/// The configuration documents directly in `directory`, by name.
pub(crate) fn documents_in(directory: &Path) -> Result<Vec<NodeFile>> {
    let mut files = Vec::new();
    for entry in
        std::fs::read_dir(directory).map_err(|error| document::unreadable(directory, &error))?
    {
        let entry = entry.map_err(|error| document::unreadable(directory, &error))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_other = name.starts_with('.')
            || NOT_DOCUMENTS.contains(&name.as_str())
            || REPORT_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let file = NodeFile::at(entry.path());
        if !is_other && file.has_known_extension() && file.path.is_file() {
            files.push(file);
        }
    }
    if files.is_empty() {
        return Err(refusal(&format!(
            "'{}' holds no .yml, .yaml or .json configuration file.",
            directory.display()
        )));
    }
    files.sort_by(|left, right| caseless::cmp(&left.shown_path, &right.shown_path));
    Ok(files)
}

fn named_files(host: &dyn Host, arguments: &Arguments) -> Result<Vec<NodeFile>> {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for written in arguments.texts("ConfigurationFile") {
        let file = NodeFile::at(host.resolve_path(&written)?);
        if file.path.is_dir() {
            problems.push(format!("'{written}' is a directory (use -ConfigurationDirectory)"));
        } else if !file.path.exists() {
            problems.push(format!("'{written}' does not exist"));
        } else if !file.has_known_extension() {
            problems.push(format!("'{written}' is not a .yml, .yaml or .json file"));
        }
        files.push(file);
    }
    if !problems.is_empty() {
        return Err(refusal(&format!(
            "{} problem(s) with -ConfigurationFile: {}.",
            problems.len(),
            problems.join("; ")
        )));
    }
    Ok(files)
}

/// Two nodes of one name would overwrite each other's reports.
fn check_unique_names(files: &[NodeFile]) -> Result<()> {
    let mut seen = HashMap::new();
    for file in files {
        if let Some(first) = seen.insert(Caseless(&*file.name), &file.shown_path) {
            let reason = format!(
                "'{first}' and '{}' have the same node name '{}'.",
                file.shown_path, file.name
            );
            return Err(refusal(&reason)
                .help("A node name must be unique in a run: rename one of the files."));
        }
    }
    Ok(())
}

/// A document must not escape the policy of the repository that it lies in.
fn refuse_governed(file: &Path) -> Result<()> {
    let real = std::fs::canonicalize(file).map_err(|error| document::unreadable(file, &error))?;
    let repositories = [file, &real]
        .map(|path| path.ancestors().find(|folder| folder.join("Datum.yml").is_file()));
    repositories.into_iter().flatten().try_for_each(pipeline_datum::refuse_policy).map_err(|mut error| {
        error.message = format!(
            "[Invoke-DscRunner] This passthrough run is refused: the configuration behind these documents is \
             governed by a capability policy. {error}"
        );
        error
    })
}

fn refusal(reason: &str) -> Diagnostic {
    Diagnostic::error("InvalidPassthrough", format!("[Resolve-PassthroughConfiguration] {reason}"))
        .category(Category::InvalidArgument)
}
