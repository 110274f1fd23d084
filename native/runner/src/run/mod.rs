//! The steps of a run. Clean-up is the dropping of what they hold, however a run ends.

mod cache;
mod coordinator;
mod here;
mod one_file;
mod parallel;
mod recorder;
mod request;
mod restart;
mod retry;
mod shared_ledger;
mod watchdog;

use std::collections::BTreeSet;
use std::path::Path;

use cache::Cache;
use here::Here;
pub use one_file::one_file;
use parallel::Pool;
pub use parallel::work;
use pipeline_datum::{Build, Caller, CompiledNode, ModulePath, Repository};
use pipeline_hooks::{Home, Provenance, SignIn, Source};
use pipeline_ledger::{Batch, Mode, StartOrder};
use pipeline_model::{Arguments, Host, Map, Result, Text};
use pipeline_policy::Choice;
use pipeline_report::ExitPolicy;
use recorder::RunRecorder;
pub use request::Request;
use request::{Input, RepositoryInput};
use retry::Retry;

use crate::documents::Documents;
use crate::file::Assignment;
use crate::foreseen_secrets;
use crate::internal_error::catch_internal_error;
use crate::job::Job;
use crate::node_file::NodeFile;
use crate::planning::{Draft, show_warnings};
use crate::runner::Runner;
use crate::selection::{Chosen, Fleet, in_order};
use crate::tags::tags_of;
use crate::workers::Workers;

/// `Invoke-DscRunner` and `Invoke-DscPipelineRunner`. The recorder is opened before the request is
/// even read, so that no mistake in it leaves an earlier report looking current.
pub fn invoke(
    host: &dyn Host,
    workers: &dyn Workers,
    arguments: &Arguments,
    read_request: impl FnOnce() -> Result<Request>,
) -> Result<()> {
    let closed = RunRecorder::open(host, arguments).and_then(|mut recorder| {
        let mut lent = Lent::default();
        let outcome = catch_internal_error(|| {
            let mut request = read_request()?;
            let retry =
                recorder.earlier().map(|it| Retry::of(host, it, &mut request)).transpose()?;
            Run { host, workers, request: &request, retry, recorder: &mut recorder }
                .carry_out(&mut lent)
        });
        recorder.close(outcome)
    });
    ExitPolicy::of(arguments).apply(host, closed.as_ref().ok().map(|closed| closed.totals));
    host.output(closed?.summary);
    Ok(())
}

/// What outlasts the steps, since the last reporters may use the repository's modules.
#[derive(Default)]
struct Lent<'a> {
    module_path: Option<ModulePath<'a>>,
    source: Option<Source>,
}

struct Run<'a, 'run> {
    host: &'a dyn Host,
    workers: &'a dyn Workers,
    request: &'run Request,
    retry: Option<Retry>,
    recorder: &'run mut RunRecorder<'a>,
}

impl<'a> Run<'a, '_> {
    fn carry_out(mut self, lent: &mut Lent<'a>) -> Result<()> {
        self.recorder.select(self.request);
        match &self.request.input {
            Input::Repository(input) => self.run_repository(input, lent),
            Input::Documents { documents, settings } => {
                lent.module_path = Some(ModulePath::as_it_is(self.host)?);
                self.run_documents(documents, settings)
            }
        }
    }

    fn run_repository(&mut self, input: &RepositoryInput, lent: &mut Lent<'a>) -> Result<()> {
        let source = lent.source.insert(input.fetch(self.host, &self.request.job.options.catalog)?);
        let root = pipeline_datum::data_folder(&source.directory);
        let home = Home::of(&root.join("Datum.yml"));
        let job = self.job_for(&source.provenance, &home)?;
        let is_governed = input.caller.policy.load(&root)?.is_some();
        let mut job =
            job.with_settings(input.caller.settings_over(&pipeline_datum::read_settings(&root)?));
        job.options.home = Some(home);
        let runner = self.runner(&job)?;
        let cache =
            Cache::choose(self.host, input.cache.as_deref(), input.keeps_temporary_folders)?;
        let module_path =
            lent.module_path.insert(ModulePath::of_repository(self.host, &root, &input.caller)?);
        // A configuration that its policy refuses never sees a sign-in.
        let compiles_first = input.compiles_before_connecting || is_governed;
        let _early = if compiles_first { None } else { self.connect()? };
        let policy = if is_governed {
            runner.policy_choice(self.host, &input.caller)
        } else {
            Choice::default()
        };
        let caller = Caller { policy, ..input.caller.clone() };
        let repository = Repository::open_under(self.host, &root, &caller, module_path)?;
        let files_of = |nodes: &[Text]| {
            let compiled = repository.compile(self.host, nodes).nodes.into_iter();
            compiled.map(|node| NodeFile::compiled(cache.path(), node)).collect()
        };
        let chosen = self.choose(&runner, &repository, files_of)?;
        let files = self.compile(&repository, &chosen, cache.path(), input.is_remote())?;
        self.check_tags(&runner, &chosen, &files, files_of)?;
        let _late = if compiles_first { self.connect()? } else { None };
        self.execute(&runner, files, chosen.batches)
    }

    fn run_documents(&mut self, documents: &Documents, settings: &Map) -> Result<()> {
        let import = documents.resolve(self.host, settings)?;
        let all = &import.files;
        let provenance = documents.folder().map(|folder| Provenance::of(self.host, folder));
        let job = self.job_for(&provenance.unwrap_or_default(), &documents.home(all))?;
        let runner = self.runner(&job.with_settings(settings.clone()))?;
        let files_of = |nodes: &[Text]| in_order(all.clone(), nodes);
        let chosen = self.choose(&runner, all, files_of)?;
        let files = files_of(&chosen.nodes);
        self.recorder.list(&files)?;
        import.show_warnings(self.host);
        import.require(&chosen.nodes)?;
        if runner.job.options.policy_bypassed {
            self.host.warn("[Invoke-DscRunner] -BypassDatumPolicy: the capability policy is BYPASSED for this run. The switch is not needed.");
        }
        self.check_tags(&runner, &chosen, &files, files_of)?;
        let _signed_in = self.connect()?;
        self.execute(&runner, files, chosen.batches)
    }

    /// The request's job, for the configuration that has been found.
    fn job_for(&self, provenance: &Provenance, home: &Home) -> Result<Job> {
        self.retry.as_ref().map_or(Ok(()), |retry| retry.check_origin(provenance, home))?;
        self.recorder.attribute_to(provenance, home);
        let mut job = self.request.job.clone();
        job.options.commit = provenance.commit.as_deref().map(Text::from);
        Ok(job)
    }

    /// It has the job just as a worker would.
    fn runner(&mut self, job: &Job) -> Result<Runner> {
        let runner = Runner::new(job.pack()?.open()?)?;
        runner.setting_warnings().iter().for_each(|warning| self.host.report(warning));
        self.recorder.report_by(runner.reporting.clone());
        Ok(runner)
    }

    /// In a parallel run each worker connects instead.
    fn connect(&self) -> Result<Option<SignIn<'a>>> {
        if self.request.is_parallel() { Ok(None) } else { self.request.job.sign_in(self.host) }
    }

    /// `files_of` gives the configuration of some nodes, and writes nothing.
    fn choose(
        &self,
        runner: &Runner,
        fleet: &dyn Fleet,
        files_of: impl FnOnce(&[Text]) -> Vec<NodeFile>,
    ) -> Result<Chosen> {
        let selection = &self.request.selection;
        let chosen = match &self.retry {
            Some(retry) => {
                let (chosen, earlier) =
                    retry.choose(self.host, runner, (selection, fleet), files_of)?;
                self.recorder.carry(earlier);
                chosen
            }
            None => selection.choose(self.host, fleet)?,
        };
        self.recorder.note_sharding(self.host, chosen.sharded_nodes.clone());
        Ok(chosen)
    }

    /// Writes the chosen nodes' files into `output`, and returns exactly those.
    fn compile(
        &self,
        repository: &Repository,
        Chosen { nodes, passed_over, .. }: &Chosen,
        output: &Path,
        source_is_remote: bool,
    ) -> Result<Vec<NodeFile>> {
        let expected = |name: &Text| NodeFile::at(output.join(format!("{name}.yml")));
        self.recorder.list(&nodes.iter().map(expected).collect::<Vec<_>>())?;
        if nodes.is_empty() && !passed_over.is_empty() {
            return Ok(Vec::new());
        }
        let build = Build { output, allowed_root: output, source_is_remote, nodes };
        let compiled = pipeline_datum::build(self.host, repository, &build)?.into_iter();
        // Their sources come from the copies that were just written, as in a worker.
        let compiled = compiled.map(|node| CompiledNode { sources: Vec::new(), ..node });
        Ok(in_order(compiled.map(|node| NodeFile::compiled(output, node)).collect(), nodes))
    }

    /// A tag is also known when only another shard, or a node that needs no retry, has it.
    fn check_tags(
        &self,
        runner: &Runner,
        chosen: &Chosen,
        files: &[NodeFile],
        files_of: impl FnOnce(&[Text]) -> Vec<NodeFile>,
    ) -> Result<()> {
        let tags = &self.request.job.options.tags;
        if tags.is_empty() {
            return Ok(());
        }
        let mut known = BTreeSet::new();
        let mut explains = |file: &NodeFile| {
            let draft = Draft::of(file, runner);
            // A file that cannot be read may have it, and fails the run in its own turn.
            let Some(resources) = draft.resources() else { return true };
            known.extend(tags_of(resources));
            tags.check_against(&known).is_ok()
        };
        if !files.iter().any(&mut explains) && !files_of(&chosen.passed_over).iter().any(explains) {
            tags.check_against(&known)?;
        }
        let mut canaries = files.iter().take(chosen.canary_count());
        canaries.try_for_each(|file| tags.check_canary(&file.name, &Draft::of(file, runner)))
    }

    fn execute(&self, runner: &Runner, files: Vec<NodeFile>, batches: Vec<Batch>) -> Result<()> {
        let (host, ledger) = (self.host, self.recorder.ledger());
        ledger.list(&files, runner.job.options.mode);
        let mut here = Here::new(host, runner, ledger);
        let assignments = self.plan(runner, &here, files)?;
        let _watchdog = ledger.watched(host, runner.reporting.last_resort(host, true))?;
        let start_order = StartOrder { throttle_limit: self.request.throttle_limit, batches };
        if self.request.is_parallel() {
            let mut pool = Pool::new(here, self.workers, &assignments)?;
            coordinator::coordinate(host, ledger, &start_order, assignments, &mut pool)
        } else {
            coordinator::coordinate(host, ledger, &start_order, assignments, &mut here)
        }
    }

    /// Under `-Mode Set` a mistake in any node is found before the first change. In every mode, the
    /// nodes' secrets are known before the first of them runs.
    fn plan(
        &self,
        runner: &Runner,
        here: &Here<'_>,
        files: Vec<NodeFile>,
    ) -> Result<Vec<Assignment>> {
        let host = self.host;
        let plan = |(node, file): (usize, NodeFile)| {
            host.cancellation().check()?;
            let draft = Draft::of(&file, runner);
            if runner.job.options.mode.as_asked() == Mode::Set
                && let Err(fault) = draft
                    .check_before_any_change(runner)
                    .and_then(|()| draft.open_secrets(host, runner))
            {
                show_warnings(host, &draft.findings);
                here.at(node, |file_runner| file_runner.refuse(&file, &draft, fault))?;
            }
            if let Ok(plan) = &draft.plan {
                foreseen_secrets::learn(host, runner, &plan.configuration);
            }
            Ok(Assignment { file, draft })
        };
        files.into_iter().enumerate().map(plan).collect()
    }
}
