//! Documents in other formats, and those that use a module's composite, as documents of our own.

use std::path::{Path, PathBuf};

use pipeline_import::{Format, Importer, Node, Options, Request};
use pipeline_model::{Arguments, Diagnostic, Host, Map, Origin, Result, Text, Value, document};
use pipeline_plan::{Imported, Settings, fail_on_any};

use super::{check_unique_names, refusal};
use crate::node_file::NodeFile;

const DATA: &str = "ConfigurationData";

/// The nodes of some files. One that could not be read is among them, and has its errors.
pub struct Import {
    pub files: Vec<NodeFile>,
    /// An error with no node concerns them all.
    diagnostics: Vec<Diagnostic>,
}

/// What the caller has said beside the files.
pub struct ImportRequest {
    request: Request,
    /// As in [`Options::steady`].
    pub compared_in: Option<PathBuf>,
}

impl ImportRequest {
    pub fn of(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        let request = Request {
            data: data(host, arguments)?,
            parameters: arguments.table(host, "ConfigurationParameter")?,
            name: arguments.text("ConfigurationName").map(Text::from),
        };
        Ok(Self { request, compared_in: None })
    }

    /// The file that `-ConfigurationData` names, as a text or as what `Get-Item` gives.
    pub fn data_file(host: &dyn Host, arguments: &Arguments) -> Result<Option<PathBuf>> {
        let given = arguments.get(DATA).unwrap_or(&Value::Null);
        let [full_name, provider_path] = host.members_of(given, ["FullName", "ProviderPath"])?;
        let path = full_name.or(provider_path);
        path.as_ref().unwrap_or(given).as_str().map(|it| host.resolve_path(it)).transpose()
    }

    /// Fails if the caller has given something that none of the files takes.
    pub fn check_use(&self, has_script: bool, has_dsc_document: bool) -> Result<()> {
        let Request { data, parameters, name } = &self.request;
        let unused = [
            (data.is_some(), "-ConfigurationData applies to a Configuration script only."),
            (name.is_some(), "-ConfigurationName applies to a Configuration script only."),
            (
                !parameters.is_empty() && !has_dsc_document,
                "-ConfigurationParameter applies to a Configuration script or a dsc document only.",
            ),
        ];
        let unused = unused.into_iter().find(|(is_given, _)| *is_given && !has_script);
        unused.map_or(Ok(()), |(_, reason)| Err(refusal(reason)))
    }
}

impl Import {
    pub fn of(
        host: &dyn Host,
        files: Vec<NodeFile>,
        asked: &ImportRequest,
        settings: &Map,
    ) -> Result<Self> {
        let options = Options {
            folder: files
                .first()
                .and_then(|it| it.path.parent())
                .map(Path::to_owned)
                .unwrap_or_default(),
            pins: Settings::sound_among(settings).modules.pins().clone(),
            steady: asked.compared_in.clone(),
            ..Options::default()
        };
        let importer = Importer::new(host, options);
        let has_script = files.iter().any(|it| Format::of(&it.path) == Some(Format::Script));
        let mut import = Self { files: Vec::new(), diagnostics: Vec::new() };
        for file in files {
            match nodes_of(&importer, &file, &asked.request) {
                Ok(nodes) => import.files.extend(nodes),
                Err(error) => import.add_unreadable(file, error),
            }
            host.cancellation().check()?;
        }
        import.diagnostics.extend(importer.warnings());
        if !import.diagnostics.iter().any(Diagnostic::is_error) {
            let is_dsc =
                |it: &NodeFile| it.is_imported && Format::of(&it.path) != Some(Format::Mof);
            asked.check_use(has_script, import.files.iter().any(is_dsc))?;
            if import.files.is_empty() {
                return Err(refusal(
                    "A .meta.mof holds settings of the Local Configuration Manager, and no resources.",
                ));
            }
        }
        check_unique_names(&import.files)?;
        Ok(import)
    }

    /// Gives the only node `name`, which for another format is that of its computer too.
    pub(crate) fn rename(&mut self, name: &str) -> Result<()> {
        let [only] = &mut self.files[..] else {
            return Err(refusal("-NodeName applies to a single node only.")
                .help("Choose among several with -Node."));
        };
        for finding in self.diagnostics.iter_mut().filter(|it| it.node.is_some()) {
            finding.node = Some(name.into());
        }
        if let Some(Value::Map(document)) =
            only.source.compiled.as_mut().filter(|_| only.is_imported)
        {
            Imported::set_computer_name(document, name);
        }
        only.rename(name)
    }

    /// Whether a script has failed, so that there is no telling which nodes there are.
    pub fn lacks_nodes(&self) -> bool {
        self.diagnostics_of(&[]).iter().any(Diagnostic::is_error)
    }

    pub fn diagnostics_of(&self, nodes: &[Text]) -> Vec<Diagnostic> {
        let concerns = |it: &&Diagnostic| it.node.as_ref().is_none_or(|node| nodes.contains(node));
        self.diagnostics.iter().filter(concerns).cloned().collect()
    }

    /// Fails unless all `nodes` could be read.
    pub(crate) fn require(&self, nodes: &[Text]) -> Result<()> {
        fail_on_any(self.diagnostics_of(nodes).into_iter().filter(Diagnostic::is_error).collect())
    }

    pub(crate) fn show_warnings(&self, host: &dyn Host) {
        crate::planning::show_warnings(host, &self.diagnostics);
    }

    fn add_unreadable(&mut self, mut file: NodeFile, error: Diagnostic) {
        let whole_file = Origin::whole_file(file.path.as_path());
        let errors = error.into_parts().into_iter().map(|it| it.at(Some(&whole_file)));
        if matches!(Format::of(&file.path), Some(Format::Script | Format::MetaMof)) {
            self.diagnostics.extend(errors);
        } else {
            self.diagnostics.extend(errors.map(|it| it.on_node(file.name.clone())));
            file.source.compiled = Some(Map::new().into());
            self.files.push(file);
        }
    }
}

fn nodes_of(importer: &Importer<'_>, file: &NodeFile, request: &Request) -> Result<Vec<NodeFile>> {
    let as_file = |Node { name, document, keys }: Node| {
        let mut node = NodeFile { is_imported: true, keys, ..file.clone() };
        node.source.compiled = Some(document.into());
        node.rename(&name).map(|()| node)
    };
    if let Some(format) = Format::of(&file.path) {
        return importer.read(&file.path, format, request)?.into_iter().map(as_file).collect();
    }
    // What is wrong with a document of our own fails its node, in that node's turn.
    let text = document::read_text(&file.path).unwrap_or_default();
    let is_worth_parsing =
        Importer::may_be_dsc_document(&text) || importer.may_use_composite(&text);
    let content = is_worth_parsing.then(|| file.read().ok()).flatten().unwrap_or_default();
    if let Some(node) = importer.read_dsc_document(&file.path, (&text, &content), request)? {
        return Ok(vec![as_file(node)?]);
    }
    let mut own = file.clone();
    own.source.compiled =
        pipeline_datum::expand_installed(importer, &file.name, &content)?.map(Value::from);
    Ok(vec![own])
}

/// `-ConfigurationData`: a hashtable, or a `.psd1` that holds one.
fn data(host: &dyn Host, arguments: &Arguments) -> Result<Option<Value>> {
    let data = match (ImportRequest::data_file(host, arguments)?, arguments.get(DATA)) {
        (Some(path), _) => pipeline_datum::psd1::parse(&document::read_text(&path)?, &path)?,
        (None, Some(given)) => host.copy_collections(given)?,
        (None, None) => return Ok(None),
    };
    match data {
        Value::Map(_) => Ok(Some(data)),
        _ => {
            Err(refusal("-ConfigurationData must be a hashtable, or a .psd1 file that holds one."))
        }
    }
}
