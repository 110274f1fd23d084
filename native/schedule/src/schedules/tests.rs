//! With a scheduler that starts nothing.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::host::FakeHost;
use pipeline_model::{Map, Secret, Value, map};
use tempfile::TempDir;

use super::*;
use crate::ScheduledRun;

#[derive(Clone, Default)]
struct FakeScheduler(Rc<RefCell<Vec<String>>>);

impl Scheduler for FakeScheduler {
    fn check(&self, _: &dyn Host) -> Result<()> {
        Ok(())
    }

    fn install(&self, _: &dyn Host, command: &TimedCommand<'_>) -> Result<()> {
        self.0.replace(command.arguments.clone());
        if command.name == "refused" { Err(invalid("No.".to_owned())) } else { Ok(()) }
    }

    fn remove(&self, _: &dyn Host, _: &str) -> Result<()> {
        self.0.take();
        Ok(())
    }

    fn is_armed(&self, _: &dyn Host, _: &str) -> Result<bool> {
        Ok(true)
    }
}

struct Machine {
    scratch: TempDir,
    registered: FakeScheduler,
    schedules: Schedules,
}

impl Machine {
    fn new() -> Self {
        let (scratch, registered) = (TempDir::new().unwrap(), FakeScheduler::default());
        let is_guarded = |_: &dyn Host, path: &Path| !path.ends_with("open");
        let schedules = Schedules {
            root: scratch.path().join("all"),
            scheduler: Box::new(registered.clone()),
            is_guarded,
        };
        Self { scratch, registered, schedules }
    }

    fn file(&self, name: &str, text: &str) -> Value {
        fs::write(self.scratch.path().join(name), text).unwrap();
        self.scratch.path().join(name).to_str().into()
    }

    fn register(&self, given: &Map) -> Result<()> {
        let mut all = map! { "ConfigurationSourcePath" => "https://ops:hunter-22@git.invalid/a", "Node" => "web01" };
        given.entries().for_each(|it| all.insert(it.key.clone(), it.value.clone()));
        self.schedules.register(&FakeHost::new(), "module".as_ref(), &Arguments(all))
    }

    fn folder(&self) -> Folder {
        Folder(self.schedules.root.join("default"))
    }

    fn begin(&self, host: &dyn Host) -> ScheduledRun {
        ScheduledRun::begin(host, &Arguments(map! { "Folder" => self.folder().0.to_str() }))
            .unwrap()
    }

    fn shown(&self, field: &str, is_armed: bool, later: Duration) -> String {
        let fields =
            last_run::describe("default", &self.folder(), is_armed, SystemTime::now() + later)
                .unwrap();
        fields.get(field).and_then(Value::scalar_text).unwrap_or_default().to_string()
    }
}

#[test]
fn keys_and_tokens_reach_the_run_and_not_the_scheduler_and_go_with_the_schedule() {
    let (machine, host) = (Machine::new(), FakeHost::new());
    let given = map! {
        "Token" => Secret::secure_string("t0ken"),
        "KeyFilePath" => machine.file("key", "\u{feff}a\r\nb"),
        "Environment" => map! { "DB" => Secret::secure_string("pa55-word") },
    };
    machine.register(&given).unwrap();

    let run = machine.begin(&host);

    let context = run.arguments.get("SourceContext").and_then(Value::as_map).unwrap();
    let key = PathBuf::from(context.get("KeyFilePath").and_then(Value::as_str).unwrap());
    assert!(matches!(context.get("Token"), Some(Value::Secret(it)) if it.expose() == "t0ken"));
    assert_eq!(fs::read_to_string(&key).unwrap(), "a\nb\n");
    assert_eq!(host.environment_variable("DB").unwrap(), "pa55-word");
    assert_eq!((&host as &dyn Host).redact("pa55-word"), "[REDACTED]");
    let public = machine.registered.0.borrow().concat()
        + &machine.shown(crate::definition::SOURCE, true, Duration::ZERO);
    assert!(!["t0ken", "pa55", "hunter-22"].iter().any(|it| public.contains(it)), "{public}");

    machine.schedules.unregister(&host, &Arguments::default()).unwrap();
    assert!(
        !key.exists()
            && machine.registered.0.borrow().is_empty()
            && machine.folder().runs().len() == 1
    );
    assert_eq!(
        machine.schedules.unregister(&host, &Arguments::default()).unwrap_err().code,
        "ScheduleNotFound"
    );
}

#[test]
fn registering_again_drops_the_keys_that_are_no_longer_given() {
    let machine = Machine::new();
    machine.register(&map! { "SecretKeyPath" => machine.file("key", "a") }).unwrap();
    machine.register(&Map::new()).unwrap();
    assert_eq!(fs::read_dir(machine.folder().0.join("keys")).unwrap().count(), 0);
}

#[test]
fn what_is_refused_or_only_previewed_leaves_no_schedule() {
    let machine = Machine::new();
    for (given, part) in [
        (map! { "Name" => "../a" }, "-Name must be"),
        (map! { "Node" => "web*" }, "without wildcards"),
        (map! { "Token" => " " }, "not empty"),
        (map! { "ConfigurationSourcePath" => "http://git.invalid/a" }, "http"),
        (map! { "KeyFilePath" => "-----BEGIN PRIVATE KEY-----" }, "-KeyFilePath is a key, which"),
        (map! { "PolicyPath" => machine.file("open", "") }, "Another account could change"),
        (map! { "RunnerSettings" => map! { "A" => Secret::secure_string("a") } }, "cannot be kept"),
        (map! { "Name" => "Refused" }, "No."),
    ] {
        let message = machine.register(&given).unwrap_err().to_string();
        assert!(message.contains(part), "{message}");
    }
    machine.register(&map! { "WhatIf" => true }).unwrap();

    let is_registered =
        |name: &String| Folder(machine.schedules.root.join(name)).is_registered().unwrap();
    assert!(
        !machine.schedules.names().unwrap().iter().any(is_registered)
            && machine.registered.0.borrow().is_empty()
    );
}

#[test]
fn only_the_latest_reports_are_kept_and_a_run_without_one_is_not_green() {
    let machine = Machine::new();
    machine.register(&map! { "KeepReports" => 3 }).unwrap();
    let shown = |field| machine.shown(field, true, Duration::ZERO);
    let begin = || machine.begin(&FakeHost::new());

    let first = begin();
    assert_eq!([shown("State"), shown("LastStatus")], ["Running", ""]);
    drop(first);
    (0..4).for_each(|_| drop(begin()));

    assert_eq!(machine.folder().runs().into_keys().collect::<Vec<_>>(), [3, 4, 5]);
    assert_eq!(shown("LastStatus"), "Aborted");
}

#[test]
fn a_schedule_that_does_not_run_says_so() {
    let machine = Machine::new();
    machine.register(&Map::new()).unwrap();
    let state = |is_armed, minutes| machine.shown("State", is_armed, Duration::from_mins(minutes));
    assert_eq!(
        [state(true, 35), state(true, 41), state(false, 0)],
        ["Waiting", "Overdue", "Stopped"]
    );
}
