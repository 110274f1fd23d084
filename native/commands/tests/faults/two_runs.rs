//! Two runs of different releases at once, one of which is killed at each of its calls. Then a third
//! tidies up. No two Sets overlap on a node, no restart is lost, and green means what it says.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{fs, thread};

use pipeline_model::host::{Contents, ExitCode};
use pipeline_model::{Arguments, Handle, Map, Result, map};
use serde_json::json;
use tempfile::TempDir;

use crate::faulty_host::{FaultyHost, Surroundings, text_of};
use crate::threads::Threads;

const NODES: [&str; 2] = ["a", "b"];

/// Long enough for the other run to come in between, if nothing keeps it out.
const SET_TIME: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Server {
    on_disk: u8,
    running: u8,
    is_drained: bool,
}

struct Fleet {
    folder: TempDir,
    servers: Mutex<BTreeMap<String, Server>>,
    being_set: Mutex<Vec<String>>,
    /// For each node, the latest to start of the runs that have set it.
    set_by: Mutex<BTreeMap<String, usize>>,
    /// A panic in the engine would only abort its file.
    offences: Mutex<Vec<String>>,
}

struct Run {
    fleet: Arc<Fleet>,
    /// In the order in which the runs start.
    number: usize,
    release: u8,
    steps: AtomicUsize,
    killed_at: Option<usize>,
    /// A step at which to let the next run start, and how long then to stand still.
    cue: Option<(usize, mpsc::Sender<()>, Duration)>,
    /// Each server as this run's last call left it.
    left: Mutex<BTreeMap<String, Server>>,
}

impl Server {
    fn serving(release: u8) -> Self {
        Self { on_disk: release, running: release, is_drained: false }
    }
}

impl Fleet {
    fn new() -> Arc<Self> {
        let (servers, being_set, set_by, offences) = Default::default();
        let fleet = Self { folder: TempDir::new().unwrap(), servers, being_set, set_by, offences };
        let resource = |name: &str, key: &str, value: serde_json::Value| json!({ "type": "T/Step", "name": name, "properties": { "Step": name, "Node": "$(nodeName)" }, key: value });
        let resources = [
            resource("Out", "stage", json!("BeforeChange")),
            resource("File", "notify", json!("T/Step/Restart")),
            resource("Restart", "refreshOnly", json!(true)),
            resource("In", "stage", json!("AfterChange")),
        ];
        for node in NODES {
            let path = fleet.folder.path().join(format!("{node}.json"));
            fs::write(path, json!({ "resources": resources }).to_string()).unwrap();
        }
        fleet.into()
    }

    fn demand(&self, holds: bool, offence: &str) {
        self.offences.lock().unwrap().extend((!holds).then(|| offence.to_owned()));
    }
}

impl Run {
    fn new(fleet: &Arc<Fleet>, number: usize, release: u8) -> Self {
        let (steps, left) = Default::default();
        Self { fleet: fleet.clone(), number, release, steps, killed_at: None, cue: None, left }
    }

    /// Returns whether it was green, and how many steps it took.
    fn carry_out(self) -> (bool, usize) {
        let arguments = Arguments(map! {
            "ConfigurationDirectory" => self.fleet.folder.path().display().to_string(),
            "Mode" => "Set",
            "DetailedExitCode" => true,
            "LockTimeoutSeconds" => 30,
            "EngineAction" => Handle::new(Contents::ScriptBlock("engine".into())),
        });
        let run = Arc::new(self);
        let host = FaultyHost::of_caller(run.clone());
        let workers = Threads { world: run.clone(), caller: &host };
        let command = || {
            pipeline_commands::run_command(
                &host,
                &workers,
                "".as_ref(),
                "Invoke-DscRunner",
                &arguments,
            )
        };
        _ = catch_unwind(AssertUnwindSafe(command));

        let is_green =
            matches!(host.fake.exit_code.get(), Some(ExitCode::Clean | ExitCode::Changes));
        let expected = NODES.map(|node| (node.to_owned(), Server::serving(run.release))).into();
        run.fleet
            .demand(!is_green || *run.left.lock().unwrap() == expected, "green was not earned");
        (is_green, run.steps.load(Ordering::SeqCst))
    }

    fn set(&self, node: &str, step: &str) {
        let fleet = &self.fleet;
        let is_alone = !fleet.being_set.lock().unwrap().iter().any(|other| other == node);
        fleet.being_set.lock().unwrap().push(node.to_owned());
        fleet.demand(is_alone, "two Sets overlapped");
        let before = fleet.set_by.lock().unwrap().insert(node.to_owned(), self.number);
        fleet.demand(before <= Some(self.number), "a later run was overwritten");
        thread::sleep(SET_TIME);

        let mut servers = fleet.servers.lock().unwrap();
        let server = servers.entry(node.to_owned()).or_default();
        fleet.demand(server.is_drained || step == "Out", "a server was changed in the pool");
        match step {
            "Out" => server.is_drained = true,
            "File" => server.on_disk = self.release,
            "Restart" => server.running = server.on_disk,
            _ => server.is_drained = false,
        }
        fleet.being_set.lock().unwrap().retain(|other| other != node);
    }
}

impl Surroundings for Run {
    /// Once it is killed, no call returns. All that then happens is the closing of its files, as after a real kill.
    fn step(&self, _: &FaultyHost) -> Result<()> {
        let step = self.steps.fetch_add(1, Ordering::SeqCst);
        if let Some((_, next, pause)) = self.cue.as_ref().filter(|(at, ..)| *at == step) {
            next.send(()).unwrap();
            thread::sleep(*pause);
        }
        if self.killed_at.is_some_and(|at| at <= step) && !thread::panicking() {
            resume_unwind(Box::new("killed"));
        }
        Ok(())
    }

    fn call_engine(&self, host: &FaultyHost, method: &str, properties: &Map) -> Result<bool> {
        let (node, step) = (text_of(properties, "Node"), text_of(properties, "Step"));
        if method == "Set" {
            self.set(node, step);
        }
        let server = self.fleet.servers.lock().unwrap().get(node).copied().unwrap_or_default();
        self.left.lock().unwrap().insert(node.to_owned(), server);
        host.step()?;
        Ok(match step {
            "Out" => server.is_drained,
            "File" => server.on_disk == self.release,
            _ => !server.is_drained,
        })
    }

    fn state_folder(&self) -> PathBuf {
        self.fleet.folder.path().join("state")
    }
}

/// Returns which of the two were green. `victim` is 0 or 1.
fn race(victim: usize, killed_at: usize, cue: usize, pause: Duration) -> [bool; 2] {
    let (fleet, (go, wait)) = (Fleet::new(), mpsc::channel());
    let mut runs =
        [Run { cue: Some((cue, go, pause)), ..Run::new(&fleet, 0, 1) }, Run::new(&fleet, 1, 2)];
    runs[victim].killed_at = Some(killed_at);
    let (release, [first, second]) = (runs[victim].release, runs);
    let second = thread::spawn(move || {
        // The first may be killed before its cue.
        _ = wait.recv();
        thread::sleep(2 * SET_TIME);
        second.carry_out().0
    });
    let greens = [first.carry_out().0, second.join().unwrap()];

    let all_serve =
        |release| fleet.servers.lock().unwrap().values().all(|it| *it == Server::serving(release));
    assert!(!greens[1] || all_serve(2), "the later run is green, and was undone");
    // Where the victim has written its file, only the record says that a restart is due.
    assert!(
        Run::new(&fleet, 2, release).carry_out().0 && all_serve(release),
        "the third run did not converge"
    );
    assert_eq!(*fleet.offences.lock().unwrap(), [""; 0]);
    greens
}

#[test]
#[ignore = "slow: repeats three runs for each call of two"]
fn whichever_is_killed_and_whenever() {
    let (is_green, steps) = Run::new(&Fleet::new(), 0, 1).carry_out();
    assert!(is_green);
    // Before this step, the first run may not have noted its start.
    let (mut random, started) = (fastrand::Rng::with_seed(1), steps / 8);
    let mut superseded = 0;
    for (victim, killed_at) in (0..steps + steps / 4).flat_map(|step| [(0, step), (1, step)]) {
        let (cue, pause) = (random.usize(started..steps), Duration::from_millis(random.u64(..40)));
        println!(
            "run {victim} killed at step {killed_at}; the second starts at step {cue}, with {pause:?}"
        );
        let [first, second] = race(victim, killed_at, cue, pause);
        assert!(second || victim == 1, "a killed run kept the later one out");
        superseded += usize::from(!first && victim == 1);
    }
    assert!(superseded > 0, "the second run never overtook the first");
}
