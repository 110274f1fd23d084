//! The caller's side of a parallel run: keeping workers going, and passing on what they tell.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use pipeline_model::host::Record;
use pipeline_model::{Category, Diagnostic, Handle, Map, Result, Text, Value, files, map};
use pipeline_secrets::RunKey;
use tempfile::TempDir;

use super::exchange::{Exchange, Posting, unusable};
use super::ordered_log::{Due, OrderedLog};
use super::shared_secrets::SharedSecrets;
use super::{console, isolation};
use crate::file::Assignment;
use crate::foreseen_secrets;
use crate::job::SerialisedJob;
use crate::node_file::NodeFile;
use crate::run::coordinator::{AssignmentEnd, Executor};
use crate::run::here::Here;
use crate::workers::{Isolation, Loss, WorkerState, Workers};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Its workers are ended when it is dropped, and whatever they leave unfinished is reported.
pub(in crate::run) struct Pool<'a> {
    /// For what must be said of a node whose worker cannot.
    here: Here<'a>,
    workers: &'a dyn Workers,
    exchange: Exchange,
    parameters: Map,
    secrets: SharedSecrets,
    /// Whether a worker has come by a secret that others may have logged without knowing it.
    has_workers_secrets: bool,
    /// The warnings that a run shows once.
    warned_of: HashSet<Text>,
    every_node_needs_a_process: bool,
    crew: Vec<Worker>,
    workers_started: usize,
    /// Each node ends with its file and, if it lost its worker, the error that says so.
    log: OrderedLog<(NodeFile, Option<Diagnostic>)>,
    ended: VecDeque<AssignmentEnd>,
    _folder: TempDir,
}

struct Worker {
    handle: Handle,
    name: String,
    isolation: Isolation,
    /// How many nodes it has been given.
    turns: usize,
    task: Option<Task>,
}

struct Task {
    node: usize,
    file: NodeFile,
    /// Until then, what the worker writes is about its Connect action.
    has_begun: bool,
    events_applied: usize,
    /// Whether it fetches a secret that the run could not foresee.
    fetches_secrets: bool,
}

impl<'a> Pool<'a> {
    pub(in crate::run) fn new(
        here: Here<'a>,
        workers: &'a dyn Workers,
        assignments: &[Assignment],
    ) -> Result<Self> {
        let (host, runner) = (here.host, here.runner);
        let parent = host.temporary_directory();
        let folder = files::private_directory(&parent, "queue").map_err(unusable(&parent))?;
        let (exchange, key) = (Exchange::at(folder.path().to_owned()), RunKey::generate());
        let mut job = runner.job.clone();
        let plans = assignments.iter().filter_map(|it| it.draft.plan.as_ref().ok());
        for (name, value) in plans.flat_map(|it| runner.analysis(host, &it.configuration).globals())
        {
            job.given.globals.insert(name, value);
        }
        let SerialisedJob { text, objects } = job.pack()?;
        let parameters = map! {
            "Job" => text,
            "Objects" => objects,
            "Exchange" => folder.path().display().to_string(),
            "Key" => key.expose(),
            "SecretKeys" => host.secrets().withheld_keys.borrow().clone(),
        };
        let mut secrets = SharedSecrets::new(&exchange, key);
        secrets.share(host, None)?;
        Ok(Self {
            every_node_needs_a_process: isolation::runs_users_code(host, runner),
            here,
            workers,
            exchange,
            parameters,
            secrets,
            has_workers_secrets: false,
            warned_of: HashSet::new(),
            crew: Vec::new(),
            workers_started: 0,
            log: OrderedLog::new(),
            ended: VecDeque::new(),
            _folder: folder,
        })
    }

    /// The place in the crew of a worker that is free, and isolated enough.
    fn free_worker(&mut self, isolation: Isolation) -> Result<usize> {
        let suits = |worker: &Worker| {
            worker.task.is_none() && [isolation, Isolation::Process].contains(&worker.isolation)
        };
        if let Some(position) = self.crew.iter().position(suits) {
            return Ok(position);
        }
        self.workers_started += 1;
        let name = format!("worker{}", self.workers_started);
        self.parameters.insert("Worker", name.as_str());
        self.parameters.insert("OwnsProcess", isolation == Isolation::Process);
        let handle = self.workers.start(isolation, &self.parameters)?;
        self.crew.push(Worker { handle, name, isolation, turns: 0, task: None });
        Ok(self.crew.len() - 1)
    }

    fn poll(&mut self) -> Result<()> {
        self.here.host.cancellation().sleep(POLL_INTERVAL)?;
        for position in (0..self.crew.len()).rev() {
            self.follow(position)?;
        }
        self.write_log();
        Ok(())
    }

    fn follow(&mut self, position: usize) -> Result<()> {
        let news = self.workers.read(&self.crew[position].handle)?;
        for item in news.written {
            match (item, &mut self.crew[position].task) {
                (record @ (Value::Object(_) | Value::String(_)), Some(task)) if task.has_begun => {
                    self.log.add(task.node, record);
                }
                (Value::Object(record), _) => {
                    self.here.host.write(Record::Relayed { record: &record, text: None });
                }
                (Value::Bool(true), Some(task)) => task.has_begun = true,
                (Value::Bool(false), slot) => {
                    let task = slot.take();
                    self.end_task(task, &WorkerState::Finished);
                }
                _ => {}
            }
        }
        if !matches!(news.state, WorkerState::Running) {
            self.retire(position, &news.state);
        }
        Ok(())
    }

    fn retire(&mut self, position: usize, state: &WorkerState) {
        let worker = self.crew.remove(position);
        self.here.host.dispose(&worker.handle);
        console::show(self.here.host, &self.exchange, &worker.name);
        self.end_task(worker.task, state);
    }

    /// A node is never given out again: its Set may have been called.
    fn end_task(&mut self, task: Option<Task>, state: &WorkerState) {
        let Some(mut task) = task else { return };
        task.catch_up(&self.exchange, &self.here);
        let Task { node, file, fetches_secrets, .. } = task;
        let unreleased = fetches_secrets.then(|| self.secrets.release(node).err()).flatten();
        let (has_started, is_done) = {
            let ledger = self.here.ledger.lock();
            (ledger.node(node).has_started(), ledger.node(node).came_to_its_end())
        };
        let (fatal, loss) = match state {
            WorkerState::Threw(error) => (Some(error.clone()), None),
            // Another worker would fare no better.
            WorkerState::Lost(loss) if !has_started => {
                (Some(lost("before it took a node", loss)), None)
            }
            WorkerState::Lost(loss) if !is_done => {
                (None, Some(lost(&format!("while it ran the node '{}'", file.name), loss)))
            }
            _ => (None, None),
        };
        self.log.end(node, (file, loss));
        self.ended.push_back(AssignmentEnd { node, fatal: fatal.or(unreleased) });
    }

    fn write_log(&mut self) {
        while let Some(due) = self.log.next_due() {
            match due {
                Due::Records(node, records) => {
                    self.learn_secrets_before(node);
                    for record in &records {
                        self.relay(record);
                    }
                }
                Due::End(node, (file, loss)) => {
                    self.learn_secrets_before(node + 1);
                    console::show(self.here.host, &self.exchange, node);
                    self.report_unfinished(node, &file, loss);
                }
            }
        }
    }

    fn learn_secrets_before(&mut self, node: usize) {
        for secret in self.secrets.take_before(node) {
            self.has_workers_secrets |= !self.here.host.secrets().knows(&secret);
            self.here.host.keep_secret(&secret);
        }
    }

    fn relay(&mut self, written: &Value) {
        let host = self.here.host;
        match written {
            Value::String(warning) if self.warned_of.insert(warning.clone()) => host.warn(warning),
            Value::Object(record) => {
                let text = self.has_workers_secrets.then(|| host.text_of(written).ok()).flatten();
                let redacted = text
                    .as_deref()
                    .map(|text| host.redact(text))
                    .filter(|it| Some(&**it) != text.as_deref());
                host.write(Record::Relayed { record, text: redacted.as_deref() });
            }
            _ => {}
        }
    }

    fn report_unfinished(&self, node: usize, file: &NodeFile, loss: Option<Diagnostic>) {
        let unreported = {
            let ledger = self.here.ledger.lock();
            Some(ledger.node(node)).filter(|it| it.has_started() && !it.has_ended()).cloned()
        };
        if let Some(account) = unreported {
            let cause = loss.unwrap_or_else(|| lost("without reporting its node", &Loss::Stopped));
            // The ledger has the node as aborted whatever becomes of this.
            _ = self.here.at(node, |file_runner| file_runner.abandon(file, account, cause));
        } else if let Some(loss) = loss {
            self.here.host.report(&loss.on_node(file.name.clone()));
        }
    }
}

impl Executor for Pool<'_> {
    fn start(&mut self, node: usize, Assignment { file, draft }: Assignment) -> Result<()> {
        let (host, runner) = (self.here.host, self.here.runner);
        let configuration = draft.plan.as_ref().ok().map(|plan| &plan.configuration);
        let isolation = match configuration {
            _ if self.every_node_needs_a_process => Isolation::Process,
            Some(configuration) => isolation::needed_by(host, runner, configuration),
            None => Isolation::Runspace,
        };
        let fetches_secrets = configuration
            .is_some_and(|it| !foreseen_secrets::fetched_by_scripts(host, runner, it).is_empty());
        let tasks = self.crew.iter().filter_map(|worker| worker.task.as_ref());
        let waits_for = tasks.filter(|task| task.fetches_secrets).map(|task| task.node).collect();
        let position = self.free_worker(isolation)?;
        let posting = Posting::new(node, file, waits_for, &self.secrets.key);
        let worker = &mut self.crew[position];
        self.exchange.post(&worker.name, worker.turns, &posting)?;
        worker.turns += 1;
        let mut file = posting.file;
        file.source.compiled = None;
        worker.task =
            Some(Task { node, file, has_begun: false, events_applied: 0, fetches_secrets });
        Ok(())
    }

    fn wait(&mut self) -> Result<AssignmentEnd> {
        loop {
            if let Some(end) = self.ended.pop_front() {
                return Ok(end);
            }
            self.poll()?;
        }
    }

    fn withdraw(&mut self, node: usize) {
        let has_later_task =
            |worker: &&Worker| worker.task.as_ref().is_some_and(|it| it.node >= node);
        for worker in self.crew.iter().filter(has_later_task) {
            self.exchange.revoke(&worker.name, worker.turns - 1);
        }
        self.exchange.close();
    }
}

impl Drop for Pool<'_> {
    fn drop(&mut self) {
        self.withdraw(0);
        // Free workers end by themselves now, and so clean up after their Connect action.
        let is_free = |worker: &Worker| worker.task.is_none();
        while !self.crew.is_empty() && self.crew.iter().all(is_free) && self.poll().is_ok() {}

        // Stopping a worker can take seconds, during which the watchdog may need what is known.
        for task in self.crew.iter_mut().filter_map(|worker| worker.task.as_mut()) {
            task.catch_up(&self.exchange, &self.here);
        }
        while !self.crew.is_empty() {
            self.retire(0, &WorkerState::Lost(Loss::Stopped));
        }
        self.write_log();
    }
}

impl Task {
    /// Passes the ledger what the worker has journalled since the last time.
    fn catch_up(&mut self, exchange: &Exchange, here: &Here<'_>) {
        let events = exchange.events(self.node);
        let mut ledger = here.ledger.lock();
        for event in events.into_iter().skip(self.events_applied) {
            ledger.apply(self.node, event);
            self.events_applied += 1;
        }
    }
}

fn lost(when: &str, loss: &Loss) -> Diagnostic {
    let cause = match loss {
        Loss::Exited => "It exited, or was killed.",
        Loss::Stopped => "It was stopped.",
        Loss::Broken(explanation) => explanation,
    };
    Diagnostic::error("WorkerLost", format!("A worker process ended {when}. {cause}"))
        .category(Category::OperationStopped)
        .help("Look for code that ends its process, and for a lack of memory.")
}
