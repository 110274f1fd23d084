//! Ready-made documents, run with no Source action and no compile.

mod importing;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use importing::{Import, ImportRequest};
use pipeline_hooks::Home;
use pipeline_import::Format;
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, document};

use crate::node_file::NodeFile;
use crate::policy::refuse_governed;

const NOT_DOCUMENTS: [&str; 4] = ["datum.yml", "datum.yaml", "policy.yml", "policy.yaml"];
const REPORT_ENDINGS: [&str; 4] = [".report.json", ".state.json", ".rsop.json", ".provenance.json"];

/// `-ConfigurationDirectory` or `-ConfigurationFile`, with `-NodeName`.
pub(crate) struct Documents {
    directory: Option<PathBuf>,
    /// Each as it was written, and as it resolves.
    named: Vec<(Text, PathBuf)>,
    node_name: Option<Text>,
    import: ImportRequest,
}

impl Documents {
    pub(crate) fn requested(host: &dyn Host, arguments: &Arguments) -> Result<Option<Self>> {
        if arguments.get("ConfigurationFile").or(arguments.get("ConfigurationDirectory")).is_none()
        {
            return Ok(None);
        }
        let resolve = |written: Text| host.resolve_path(&written).map(|path| (written, path));
        let named = arguments.texts("ConfigurationFile").into_iter().map(resolve);
        Ok(Some(Self {
            directory: arguments.path(host, "ConfigurationDirectory")?,
            named: named.collect::<Result<_>>()?,
            node_name: arguments.text("NodeName").map(Text::from),
            import: ImportRequest::of(host, arguments)?,
        }))
    }

    /// The folder that says which commit the documents are of.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.directory.as_deref().or_else(|| self.named.first()?.1.parent())
    }

    /// That from which `files` were compiled, or else their folder's.
    pub(crate) fn home(&self, files: &[NodeFile]) -> Home {
        let compiled_from = files.first().map(|it| pipeline_datum::home_of(&it.path));
        compiled_from
            .filter(|home| home.file.is_none())
            .or_else(|| self.folder().map(Home::of))
            .unwrap_or_default()
    }

    /// Whatever of the documents can be found, checked or not.
    pub(crate) fn found(&self) -> Vec<NodeFile> {
        let listed = self.directory.iter().flat_map(|folder| list(folder).unwrap_or_default());
        let named = self.named.iter().map(|(_, path)| NodeFile::at(path.clone()));
        let rename = |file: NodeFile| NodeFile {
            name: self.node_name.clone().unwrap_or_else(|| file.name.clone()),
            ..file
        };
        listed.chain(named.map(rename)).collect()
    }

    pub(crate) fn resolve(&self, host: &dyn Host, settings: &Map) -> Result<Import> {
        let files = match &self.directory {
            Some(directory) => documents_in(directory)?,
            None => named_files(&self.named)?,
        };
        if self.node_name.is_some() && self.named.len() != 1 {
            return Err(refusal("-NodeName applies to a single -ConfigurationFile only."));
        }
        // Before any of them is run as a script.
        files.iter().try_for_each(|file| refuse_governed("Invoke-DscRunner", &file.path))?;
        let mut import = Import::of(host, files, &self.import, settings)?;
        import.require(&[])?;
        self.node_name.iter().try_for_each(|name| import.rename(name))?;
        Ok(import)
    }
}

/// The configuration documents directly in `directory`, by name.
pub fn documents_in(directory: &Path) -> Result<Vec<NodeFile>> {
    let mut files = list(directory)?;
    if files.is_empty() {
        return Err(refusal(&format!(
            "'{}' holds no .yml, .yaml or .json configuration file.",
            directory.display()
        ))
        .help("Nor does it hold a .mof. Give a Configuration script as a file."));
    }
    files.sort_by(|left, right| caseless::cmp(&left.shown_path, &right.shown_path));
    Ok(files)
}

fn list(directory: &Path) -> Result<Vec<NodeFile>> {
    let unreadable = |error| document::unreadable(directory, &error);
    let mut files = Vec::new();
    for entry in std::fs::read_dir(directory).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let file = NodeFile::at(entry.path());
        // A script is run only when it is named.
        let is_other_format = Format::of(&file.path).is_some_and(|it| it != Format::Script);
        let is_candidate = (file.has_known_extension() || is_other_format)
            && !name.starts_with('.')
            && !NOT_DOCUMENTS.contains(&name.as_str());
        if is_candidate && file.path.is_file() && !is_report(&name, &file.path) {
            files.push(file);
        }
    }
    Ok(files)
}

/// A file with a report's name is one, unless it holds resources and none of a report's marks.
fn is_report(name: &str, path: &Path) -> bool {
    let holds_resources =
        |content: &Map| content.contains_key("resources") && !content.contains_key("SchemaVersion");
    (name == "report.json" || REPORT_ENDINGS.iter().any(|ending| name.ends_with(ending)))
        && !document::read(path).is_ok_and(|content| content.as_map().is_some_and(holds_resources))
}

fn named_files(named: &[(Text, PathBuf)]) -> Result<Vec<NodeFile>> {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for (written, path) in named {
        let file = NodeFile::at(path.clone());
        if file.path.is_dir() {
            problems.push(format!("'{written}' is a directory (use -ConfigurationDirectory)"));
        } else if !file.path.exists() {
            problems.push(format!("'{written}' does not exist"));
        } else if !file.has_known_extension() && Format::of(path).is_none() {
            problems.push(format!(
                "'{written}' is not a .yml, .yaml or .json file, nor a .ps1 or a compiled .mof"
            ));
        }
        files.push(file);
    }
    if !problems.is_empty() {
        return Err(refusal(&format!(
            "[Resolve-PassthroughConfiguration] {} problem(s) with -ConfigurationFile: {}.",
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

fn refusal(reason: &str) -> Diagnostic {
    Diagnostic::error("InvalidPassthrough", reason).category(Category::InvalidArgument)
}
