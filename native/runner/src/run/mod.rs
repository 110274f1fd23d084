//! The steps of a run. Clean-up is the dropping of what they hold, however a run ends.

mod books;
mod cache;
mod coordinator;
mod here;
mod one_file;
mod parallel;
mod request;
mod retry;
mod shared_ledger;
mod watchdog;

use std::collections::BTreeSet;
use std::path::Path;

use books::Books;
use cache::Cache;
use here::Here;
pub(crate) use one_file::one_file;
use parallel::Pool;
pub(crate) use parallel::work;
use pipeline_datum::{Build, Repository};
use pipeline_hooks::{Provenance, SignIn};
use pipeline_ledger::{Batch, Mode, Schedule};
use pipeline_model::{Arguments, Host, Map, Result, Text};
use pipeline_policy::Choice;
use pipeline_report::ExitPolicy;
pub(crate) use request::Request;
use request::{Input, RepositoryInput};

use crate::configuration::NodeFile;
use crate::documents::Documents;
use crate::file::Job;
use crate::internal_error::catch_internal_error;
use crate::options::Estate;
use crate::planning::{Draft, show_warnings};
use crate::runner::Runner;
use crate::selection::{Chosen, Fleet, in_order};
use crate::tags::tags_of;
use crate::workers::Workers;

/// `Invoke-DscRunner` and `Invoke-DscPipelineRunner`. The books are opened before the request is
/// even read, so that no mistake in it leaves an earlier report looking current.
pub(crate) fn invoke(
    host: &dyn Host,
    workers: &dyn Workers,
    arguments: &Arguments,
    read_request: impl FnOnce() -> Result<Request>,
) -> Result<()> {
    let closed = Books::open(host, arguments).and_then(|mut books| {
        let outcome = catch_internal_error(|| {
            Run { host, workers, request: &read_request()?, books: &mut books }.carry_out()
        });
        books.close(outcome)
    });
    ExitPolicy::of(arguments).apply(host, closed.as_ref().ok().map(|closed| closed.totals));
    host.output(closed?.summary);
    Ok(())
}

struct Run<'a, 'books> {
    host: &'a dyn Host,
    workers: &'a dyn Workers,
    request: &'a Request,
    books: &'a mut Books<'books>,
}

impl<'a> Run<'a, '_> {
    fn carry_out(mut self) -> Result<()> {
        self.books.select(&self.request.selection, &self.request.options.tags)?;
        match &self.request.input {
            Input::Repository(input) => self.run_repository(input),
            Input::Documents { documents, settings } => self.run_documents(documents, settings),
        }
    }

    fn run_repository(&mut self, input: &RepositoryInput) -> Result<()> {
        let source = input.fetch(self.host, &self.request.options.catalog)?;
        self.books.attribute_to(&source.provenance);
        let is_governed = input.policy.load(&source.directory)?.is_some();
        let mut runner = self.runner(pipeline_datum::read_settings(&source.directory)?)?;
        runner.options.estate = Some(Estate::new(&source.provenance, &source.directory));
        let cache =
            Cache::choose(self.host, input.cache.as_deref(), input.keeps_temporary_folders)?;
        // A configuration that its policy refuses never sees a sign-in.
        let compiles_first = input.compiles_before_connecting || is_governed;
        let _early = if compiles_first { None } else { self.connect()? };
        let policy = if is_governed {
            runner.policy_choice(self.host, &input.policy)
        } else {
            Choice::default()
        };
        let repository = Repository::open_under(self.host, &source.directory, &policy)?;
        let chosen = self.choose(&repository)?;
        let files = self.compile(&repository, &chosen, cache.path(), input.is_remote())?;
        self.check_tags(&runner, &files, || {
            let others = repository.compile(self.host, &chosen.passed_over).nodes.into_iter();
            others.map(|node| NodeFile::compiled(cache.path(), node)).collect()
        })?;
        let _late = if compiles_first { self.connect()? } else { None };
        self.execute(&runner, files, chosen.batches)
    }

    fn run_documents(&mut self, documents: &Documents, settings: &Map) -> Result<()> {
        let all = documents.resolve()?;
        let chosen = self.choose(&all)?;
        let files = in_order(all.clone(), &chosen.nodes);
        if let Some(folder) = documents.folder() {
            self.books.attribute_to(&Provenance::of(self.host, folder));
        }
        let runner = self.runner(settings.clone())?;
        self.books.list(&files)?;
        if runner.options.policy_bypassed {
            self.host.warn("[Invoke-DscRunner] -BypassDatumPolicy: the capability policy is BYPASSED for this run. The switch is not needed.");
        }
        self.check_tags(&runner, &files, || in_order(all, &chosen.passed_over))?;
        let _signed_in = self.connect()?;
        self.execute(&runner, files, chosen.batches)
    }

    fn runner(&mut self, settings: Map) -> Result<Runner> {
        let runner = Runner::new(self.request.options.clone(), settings)?;
        runner.setting_warnings().iter().for_each(|warning| self.host.report(warning));
        self.books.report_by(runner.reporting.clone());
        Ok(runner)
    }

    /// In a parallel run each worker connects instead.
    fn connect(&self) -> Result<Option<SignIn<'a>>> {
        let Request { connect, options, .. } = self.request;
        if self.request.is_parallel() { Ok(None) } else { connect.sign_in(self.host, options) }
    }

    fn choose(&self, fleet: &dyn Fleet) -> Result<Chosen> {
        let earlier = self.books.earlier();
        let chosen = self.request.selection.choose(self.host, fleet, earlier.as_deref())?;
        self.books.note_sharded_nodes(chosen.sharded_nodes.clone());
        if let Some(earlier) = earlier {
            let (retried, unproven) = (chosen.nodes.len(), earlier.unproven().count());
            self.host.info(&format!(
                "Retrying {retried} of the {unproven} node(s) that failed or did not run."
            ));
        }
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
        self.books.list(&nodes.iter().map(expected).collect::<Vec<_>>())?;
        if nodes.is_empty() && !passed_over.is_empty() {
            return Ok(Vec::new());
        }
        let build = Build { output, allowed_root: output, source_is_remote, nodes };
        let compiled = pipeline_datum::build(self.host, repository, &build)?.into_iter();
        Ok(in_order(compiled.map(|node| NodeFile::compiled(output, node)).collect(), nodes))
    }

    /// A tag is also known when only another shard, or a node that needs no retry, has it.
    fn check_tags(
        &self,
        runner: &Runner,
        files: &[NodeFile],
        passed_over: impl FnOnce() -> Vec<NodeFile>,
    ) -> Result<()> {
        let tags = &self.request.options.tags;
        let mut known = BTreeSet::new();
        let mut explains = |file: &NodeFile| {
            let draft = Draft::of(file, runner);
            // A file that cannot be read may have it, and fails the run in its own turn.
            let Some(resources) = draft.resources() else { return true };
            known.extend(tags_of(resources));
            tags.check_against(&known).is_ok()
        };
        if tags.is_empty() || files.iter().any(&mut explains) || passed_over().iter().any(explains)
        {
            return Ok(());
        }
        tags.check_against(&known)
    }

    fn execute(&self, runner: &Runner, files: Vec<NodeFile>, batches: Vec<Batch>) -> Result<()> {
        let (host, ledger) = (self.host, self.books.ledger());
        ledger.list(&files, runner.options.mode);
        let mut here = Here::new(host, runner, ledger);
        let jobs = self.plan(runner, &here, files)?;
        let _watchdog = ledger.watched(host, runner.reporting.last_resort(host, true))?;
        let schedule = Schedule { throttle_limit: self.request.throttle_limit, batches };
        if self.request.is_parallel() {
            let mut pool = Pool::new(here, self.workers, &self.request.connect)?;
            coordinator::coordinate(host, ledger, &schedule, jobs, &mut pool)
        } else {
            coordinator::coordinate(host, ledger, &schedule, jobs, &mut here)
        }
    }

    /// Under `-Mode Set` every node is planned before the first change.
    fn plan(&self, runner: &Runner, here: &Here<'_>, files: Vec<NodeFile>) -> Result<Vec<Job>> {
        let plan = |(node, file): (usize, NodeFile)| {
            if runner.options.mode.as_asked() != Mode::Set {
                return Ok(Job { file, draft: None });
            }
            self.host.cancellation().check()?;
            let draft = Draft::of(&file, runner);
            let checked = draft.check_before_any_change(runner);
            if let Err(fault) = checked.and_then(|()| draft.open_secrets(self.host, runner)) {
                show_warnings(self.host, &draft.findings);
                here.at(node, |workplace| workplace.refuse(&file, fault))?;
            }
            Ok(Job { file, draft: Some(draft) })
        };
        files.into_iter().enumerate().map(plan).collect()
    }
}
