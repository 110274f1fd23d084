//! What `-Path` stands for in the commands that read configurations without running them.

use std::collections::HashMap;
use std::path::Path;

use pipeline_datum::{Compilation, Repository};
use pipeline_model::{Arguments, Category, Diagnostic, Host, Map, Result, Text, caseless};
use pipeline_plan::Settings;
use pipeline_policy::Choice;
use pipeline_runner::{
    Job, NodeFile, Runner, Selection, documents_in, in_order, refuse_for_documents, refuse_governed,
};

pub(crate) struct Estate {
    pub settings: Map,
    /// The nodes that could be compiled.
    pub files: Vec<NodeFile>,
    /// The batch of each node, counted from 1.
    pub batches: HashMap<Text, usize>,
    /// What the compile found.
    pub diagnostics: Vec<Diagnostic>,
}

impl Estate {
    /// Opens a Datum repository, a folder of compiled files, or one such file.
    pub(crate) fn open(host: &dyn Host, arguments: &Arguments) -> Result<Self> {
        Self::open_under(host, arguments, Choice::of(host, arguments)?)
    }

    pub(crate) fn open_under(
        host: &dyn Host,
        arguments: &Arguments,
        mut policy: Choice,
    ) -> Result<Self> {
        let path = arguments.required_path(host, "Path")?;
        let selection = Selection::of(host, arguments)?;
        let settings = arguments.table(host, "RunnerSettings")?;
        let root = if path.ends_with("Datum.yml") { path.parent().unwrap_or(&path) } else { &path };
        if root.join("Datum.yml").is_file() || root.join("Projects").is_dir() {
            policy.caller_chose_engine = settings.contains_key("Engine");
            let written = pipeline_datum::read_settings(root).unwrap_or_default();
            let settings: Map = written.entries().chain(settings.entries()).cloned().collect();
            let engine = Settings::sound_among(&settings).engine();
            // What `Auto` stands for depends on the machine of the run.
            policy.engine = engine.ok().filter(|name| !caseless::eq(name, "Auto"));
            return Ok(Self { settings, ..Self::compile(host, root, &selection, &policy)? });
        }
        refuse_for_documents("Dsc.PipelineRunner", &policy)?;
        let files = if path.is_dir() {
            documents_in(&path)?
        } else if path.is_file() {
            vec![NodeFile::at(path)]
        } else {
            let message = format!("The path '{}' does not exist.", path.display());
            return Err(Diagnostic::error("PathNotFound", message)
                .category(Category::ObjectNotFound)
                .help("Give the folder that holds Datum.yml, or a compiled file."));
        };
        files.iter().try_for_each(|file| refuse_governed("Dsc.PipelineRunner", &file.path))?;
        let chosen = selection.choose(host, &files)?;
        let (files, batches) = (in_order(files, &chosen.nodes), chosen.batch_numbers());
        Ok(Self { settings, files, batches, diagnostics: Vec::new() })
    }

    /// For a command that depends on no setting but `Target`, so that a mistake in another does not stop it.
    pub(crate) fn runner(job: Job, settings: &Map) -> Result<Runner> {
        Runner::for_reading(
            job.with_settings(settings.entry("Target").cloned().into_iter().collect()),
        )
    }

    fn compile(
        host: &dyn Host,
        root: &Path,
        selection: &Selection,
        policy: &Choice,
    ) -> Result<Self> {
        let opened = Repository::open_under(host, root, policy);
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
        Ok(Self { settings: Map::new(), files: files.collect(), batches, diagnostics })
    }
}
