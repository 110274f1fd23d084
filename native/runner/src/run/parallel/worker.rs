//! `Invoke-RunnerWorker`: a worker's side of a parallel run.

use std::cell::RefCell;
use std::time::Duration;

use pipeline_ledger::Event;
use pipeline_model::host::Script;
use pipeline_model::{Arguments, Host, Result, Text, Value, map};
use pipeline_remote::Catalogue;
use pipeline_secrets::RunKey;

use super::console;
use super::exchange::{Exchange, Posting};
use super::shared_secrets::SharedSecrets;
use crate::file::{Assignment, Environment, FileRunner, Journal};
use crate::internal_error::internal_error;
use crate::job::SerialisedJob;
use crate::planning::Draft;
use crate::runner::Runner;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// Runs the nodes that it is given until the exchange closes. It writes `true` as each begins and
/// `false` as it ends, which tells whose log the records between them are. A text that it writes is a
/// warning that the run shows once.
pub fn work(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let exchange = Exchange::at(arguments.required_path(host, "Exchange")?);
    let name = arguments.required_text("Worker")?;
    let owns_process = arguments.switch("OwnsProcess");
    let (environment, catalogue) = if owns_process {
        (Environment::Exported, Catalogue::default())
    } else {
        (Environment::Untouched, Catalogue::shared_in(exchange.folder().to_owned()))
    };
    let objects = arguments.get("Objects").map_or(&[][..], Value::items).to_vec();
    let job = SerialisedJob { text: arguments.required_text("Job")?.to_owned(), objects }.open()?;
    if !job.given.globals.is_empty() {
        host.call(
            Script::Private("Set-GlobalVariable"),
            &map! { "Variable" => job.given.globals.clone() },
        )?;
    }
    let runner = Runner::with(job, catalogue, |host, text| host.output(text))?;
    let key = RunKey::parse(arguments.required_text("Key")?)
        .ok_or_else(|| internal_error("a worker has no key"))?;
    host.secrets().withheld_keys.replace(arguments.text("SecretKeys").map(Text::from));
    let secrets = RefCell::new(SharedSecrets::new(&exchange, key));
    let capture =
        |topic: &str| owns_process.then(|| console::capture(&exchange, topic)).transpose();

    let _console = capture(name)?;
    learn_before(host, &mut secrets.borrow_mut(), 0);
    let _signed_in = runner.job.sign_in(host)?;
    let mut turn = 0;
    while let Some(posting) = next_posting(host, &exchange, name, turn)? {
        let Posting { node, file, waits_for, .. } = posting.opened(&secrets.borrow().key)?;
        let journal = NodeJournal {
            host,
            node,
            waits_for,
            secrets: &secrets,
            append: exchange.open_journal(node)?,
        };
        let _console = capture(&node.to_string())?;
        learn_before(host, &mut secrets.borrow_mut(), node);
        host.output(true);
        let draft = Draft::of(&file, &runner);
        FileRunner { host, runner: &runner, environment, journal: &journal }
            .run(Assignment { file, draft })?;
        host.output(false);
        turn += 1;
    }
    Ok(())
}

struct NodeJournal<'a, Append> {
    host: &'a dyn Host,
    node: usize,
    waits_for: Vec<usize>,
    secrets: &'a RefCell<SharedSecrets>,
    append: Append,
}

impl<Append: Fn(&Event) -> Result<()>> Journal for NodeJournal<'_, Append> {
    fn tell(&self, event: &Event) -> Result<()> {
        (self.append)(event)
    }

    fn share_secrets(&self) -> Result<()> {
        self.secrets.borrow_mut().share(self.host, Some(self.node))
    }

    fn await_earlier_secrets(&self) {
        let secrets = &mut *self.secrets.borrow_mut();
        loop {
            learn_before(self.host, secrets, self.node);
            let has_all = self.waits_for.iter().all(|&node| secrets.has_heard_from(node));
            if has_all || self.host.cancellation().sleep(10 * POLL_INTERVAL).is_err() {
                return;
            }
        }
    }
}

/// The caller has told the CI agent of these, or will.
fn learn_before(host: &dyn Host, secrets: &mut SharedSecrets, node: usize) {
    for secret in secrets.take_before(node) {
        host.secrets().learn(&secret);
    }
}

fn next_posting(
    host: &dyn Host,
    exchange: &Exchange,
    name: &str,
    turn: usize,
) -> Result<Option<Posting>> {
    loop {
        // In this order, so that a node that was posted before the closing is not missed.
        let is_closed = exchange.is_closed();
        match exchange.collect(name, turn)? {
            None if !is_closed => host.cancellation().sleep(POLL_INTERVAL)?,
            posting => return Ok(posting),
        }
    }
}
