//! What `-Path` stands for in the commands that read configurations without running them.

use std::collections::HashMap;
use std::path::Path;

use pipeline_datum::{Caller, Compilation, ModulePath, OwnModules, Repository, data_folder};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, caseless};
use pipeline_plan::Settings;
use pipeline_runner::{
    Import, ImportRequest, Job, NodeFile, Runner, Selection, documents_in, in_order,
    refuse_for_documents, refuse_governed,
};

#[derive(Default)]
pub(crate) struct InspectedNodes {
    pub settings: Map,
    /// The nodes that could be compiled.
    pub files: Vec<NodeFile>,
    /// The batch of each node, counted from 1.
    pub batches: HashMap<Text, usize>,
    /// What the compile found.
    pub diagnostics: Vec<Diagnostic>,
    /// For whoever goes on to run code of its nodes, or to look at their resources.
    pub modules: OwnModules,
}

impl InspectedNodes {
    /// Opens a Datum repository, a folder of documents, or one document or script.
    pub(crate) fn open(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        Self::open_under(host, arguments, Caller::of(host, arguments)?)
    }

    pub(crate) fn open_under(
        host: &dyn Host,
        arguments: &Arguments,
        mut caller: Caller,
    ) -> Result<Self> {
        let path = arguments.required_path(host, "Path")?;
        let selection = Selection::of(host, arguments)?;
        let mut import = ImportRequest::of(host, arguments)?;
        let root = data_folder(if path.ends_with("Datum.yml") {
            path.parent().unwrap_or(&path)
        } else {
            &path
        });
        if root.join("Datum.yml").is_file() || root.join("Projects").is_dir() {
            import.check_use(false, false)?;
            caller.policy.caller_chose_engine = caller.settings.contains_key("Engine");
            let settings =
                caller.settings_over(&pipeline_datum::read_settings(&root).unwrap_or_default());
            let engine = Settings::sound_among(&settings).engine();
            // What `Auto` stands for depends on the machine of the run.
            caller.policy.engine = engine.ok().filter(|name| !caseless::eq(name, "Auto"));
            return Ok(Self { settings, ..Self::compile(host, &root, &selection, &caller)? });
        }
        refuse_for_documents("Dsc.PipelineRunner", &caller.policy)?;
        let files = if path.is_dir() {
            documents_in(&path)?
        } else if path.is_file() {
            vec![NodeFile::at(path)]
        } else {
            let message = format!("The path '{}' does not exist.", path.display());
            return Err(Diagnostic::error("PathNotFound", message)
                .category(Category::ObjectNotFound)
                .help("Give the folder that holds Datum.yml, a compiled file or a script."));
        };
        files.iter().try_for_each(|file| refuse_governed("Dsc.PipelineRunner", &file.path))?;
        import.compared_in = caller.compared_in;
        let _module_path = ModulePath::as_it_is(host)?;
        let import = Import::of(host, files, &import, &caller.settings)?;
        Ok(Self { settings: caller.settings, ..Self::of_documents(host, import, &selection)? })
    }

    /// For a command that depends on no setting but those of targets, so that a mistake in another does not stop it.
    pub(crate) fn runner(job: Job, settings: &Map) -> Result<Runner> {
        let of_targets =
            ["Target", "DefaultTarget"].into_iter().filter_map(|key| settings.entry(key));
        Runner::for_reading(job.with_settings(of_targets.cloned().collect()))
    }

    fn of_documents(host: &dyn Host, import: Import, selection: &Selection) -> Result<Self> {
        if import.lacks_nodes() {
            return Ok(Self { diagnostics: import.diagnostics_of(&[]), ..Self::default() });
        }
        let chosen = selection.choose(host, &import.files)?;
        let diagnostics = import.diagnostics_of(&chosen.nodes);
        let mut files = in_order(import.files, &chosen.nodes);
        files.retain(|file| !diagnostics.iter().any(|it| it.node.as_ref() == Some(&file.name)));
        Ok(Self { files, batches: chosen.batch_numbers(), diagnostics, ..Self::default() })
    }

    fn compile(
        host: &dyn Host,
        root: &Path,
        selection: &Selection,
        caller: &Caller,
    ) -> Result<Self> {
        let modules = OwnModules::of(host, root, caller)?;
        let module_path = ModulePath::with(host, &modules)?;
        let opened = Repository::open_under(host, root, caller, &module_path);
        let mut batches = HashMap::new();
        let compilation = match opened {
            Ok(repository) => {
                let chosen = selection.choose(host, &repository)?;
                batches = chosen.batch_numbers();
                repository.compile(host, &chosen.nodes)
            }
            Err(error) => Compilation { nodes: Vec::new(), diagnostics: error.into_parts() },
        };
        host.cancellation().check()?;
        // No compiled file exists, so a problem with a whole node points at the repository.
        let files = compilation.nodes.into_iter().map(|node| {
            let shown_path = format!("{}.yml", node.name).into();
            NodeFile::of(node, shown_path, root.join("Datum.yml"))
        });
        let diagnostics = compilation.diagnostics;
        Ok(Self { settings: Map::new(), files: files.collect(), batches, diagnostics, modules })
    }
}
