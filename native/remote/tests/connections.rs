//! The session cache and the restart, against a fake host.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use pipeline_model::actions::Catalog;
use pipeline_model::host::{Contents, FakeHost, Invocation, Script};
use pipeline_model::{Handle, Host, Map, Result, Secret, Value, map};
use pipeline_plan::{Address, Target};
use pipeline_remote::{Connection, Connections, EngineName, FarEnd, check_target_action};

/// Answers for the Target action and the private scripts.
#[derive(Default)]
struct FarSide {
    /// The context of each call of the action.
    contexts: Vec<Map>,
    /// What each next call of the action finds: a boot, or no answer. After these, the boot `old`.
    attempts: VecDeque<Option<&'static str>>,
    boot: &'static str,
    is_broken: bool,
    refusal: Option<&'static str>,
    closed: usize,
}

impl FarSide {
    fn answer(&mut self, invocation: &Invocation<'_>) -> Result<Value> {
        match invocation.script {
            Script::File(_) => self.connect(invocation.named.get("Context").unwrap()),
            Script::Private("Start-SessionPipeline") => Ok("pipeline".into()),
            Script::Private("Send-SessionRequest") => {
                Ok(self.reply(&invocation.named.get("Requests").unwrap().items()[0]).into())
            }
            Script::Private("Close-TargetSession") => {
                self.closed += 1;
                Ok(Value::Null)
            }
            other => panic!("unexpected {other:?}"),
        }
    }

    fn reply(&self, request: &Value) -> Map {
        let script = request.as_map().and_then(|it| it.get("Script")?.as_str());
        match (script, self.refusal) {
            (Some("Remote/Get-Boot.ps1"), _) => map! { "Kind" => "Output", "Value" => self.boot },
            (Some("Remote/Restart-Machine.ps1"), Some(refusal)) => {
                map! { "Kind" => "Output", "Value" => refusal }
            }
            (Some("Remote/Restart-Machine.ps1"), None) => {
                map! { "Kind" => "Lost", "Value" => "It went down." }
            }
            other => panic!("unexpected {other:?}"),
        }
    }

    fn connect(&mut self, context: &Value) -> Result<Value> {
        self.contexts.push(context.as_map().unwrap().clone());
        let attempt = self.attempts.pop_front().unwrap_or(Some("old"));
        self.boot = attempt.ok_or_else(|| FakeHost::thrown("No route."))?;
        let state = if self.is_broken { "Broken" } else { "Opened" };
        let session = Handle::new(Contents::Dictionary(
            map! { "State" => state, "Runspace" => Handle::new(()), "InstanceId" => self.contexts.len() },
        ));
        Ok(map! { "ComputerName" => "web01", "IsRemote" => true, "PSSession" => session }.into())
    }
}

struct Fixture {
    far: Rc<RefCell<FarSide>>,
    host: FakeHost,
    connections: Connections,
}

impl Fixture {
    fn new(far: FarSide) -> Self {
        let far = Rc::new(RefCell::new(far));
        let answering = far.clone();
        let host =
            FakeHost::answering(move |_, call| Ok(vec![answering.borrow_mut().answer(call)?]));
        Self { far, host, connections: connections() }
    }

    fn open(&mut self, extra: &Map) -> Result<Connection> {
        let credential = extra.get("credential").map(|_| Secret::credential("ops", "pass"));
        self.connections.open(&self.host, &address(extra)?, FarEnd::PowerShell, &credential.into())
    }

    fn restart(&mut self, timeout: Duration) -> Result<Connection> {
        let connection = self.open(&Map::new())?;
        self.connections.restart(&self.host, &connection, timeout)
    }

    fn opened_and_closed(&self) -> (usize, usize) {
        let far = self.far.borrow();
        (far.contexts.len(), far.closed)
    }
}

fn catalog() -> Catalog {
    Catalog::new(Vec::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../module"))
}

fn connections() -> Connections {
    Connections::new(
        catalog(),
        EngineName { name: "Direct".into(), is_inline: false, uses_session: false },
        Rc::default(),
    )
}

/// The action counts as a team's own, so that it takes every key.
fn address(extra: &Map) -> Result<Address> {
    let block =
        map! { "computerName" => "web01" }.entries().chain(extra.entries()).cloned().collect();
    Target::of_setting("winrm".into(), ["WinRM".into()].into()).address(&block)
}

fn login(user: &str, password: &str) -> Map {
    map! { "credential" => map! { "action" => "Static", "UserName" => user, "Password" => password } }
}

#[test]
fn only_what_changes_the_connection_opens_another() {
    for (first, second, opened) in [
        (map! {}, map! { "computerName" => "WEB01", "note" => "ignored" }, 1),
        (map! { "port" => 22 }, map! { "port" => "22" }, 1),
        (login("ops", "one"), login("OPS", "two"), 1),
        (login("ops", "one"), login("dba", "one"), 2),
        (map! {}, map! { "computerName" => "web02" }, 2),
        (map! {}, map! { "configurationName" => "PowerShell.7" }, 2),
        (map! {}, map! { "port" => 2222 }, 2),
        (map! { "userName" => "ops" }, map! { "userName" => "Ops" }, 2),
        (map! {}, map! { "sudo" => "false", "connectTimeoutSeconds" => 5 }, 1),
        (map! {}, map! { "sudo" => true }, 2),
        (map! {}, map! { "powershellPath" => "/opt/pwsh" }, 2),
        (map! {}, map! { "keyFilePath" => "key" }, 2),
        (map! {}, map! { "options" => map! { "ProxyJump" => "gate" } }, 2),
    ] {
        let mut fixture = Fixture::new(FarSide::default());
        fixture.open(&first).unwrap();
        fixture.open(&second).unwrap();
        fixture.connections.close(&fixture.host);
        assert_eq!(fixture.opened_and_closed(), (opened, opened), "{second:?}");
    }
}

#[test]
fn the_action_gets_the_documented_context() {
    let mut fixture = Fixture::new(FarSide::default());
    fixture.open(&login("ops", "pass")).unwrap();
    fixture.open(&map! { "port" => "22", "options" => map! { "Compression" => true, "ConnectTimeout" => 5 } }).unwrap();

    let contexts = &fixture.far.borrow().contexts;
    let credential = Secret::credential("ops", "pass");
    assert_eq!(
        contexts[0],
        map! { "ComputerName" => "web01", "ConfigurationName" => "", "Engine" => "Direct", "Credential" => credential }
    );
    assert_eq!(contexts[1].get("Port"), Some(&22.into()));
    assert_eq!(
        contexts[1].get("Options"),
        Some(&map! { "Compression" => "yes", "ConnectTimeout" => "5" }.into())
    );
}

#[test]
fn a_malformed_block_is_refused_before_connecting() {
    for (block, end) in [
        (map! { "port" => 0 }, "target.port is '0'; expected a whole number from 1 to 65535."),
        (
            map! { "computerName" => vec!["a".into(), "b".into()] },
            "target.computerName is a List; expected a single value.",
        ),
        (map! { "options" => "-v" }, "target.options is '-v'; expected a mapping."),
        (map! { "credential" => "hunter2" }, "target.credential must be a mapping, not a String."),
    ] {
        let mut fixture = Fixture::new(FarSide::default());
        let error = fixture.open(&block).err().unwrap();
        assert!(error.message.ends_with(end), "{error}");
        assert_eq!(fixture.opened_and_closed(), (0, 0));
    }
}

#[test]
fn an_action_that_returns_nothing_is_not_taken_for_this_machine() {
    let host = FakeHost::answering(|_, _| Ok(Vec::new()));
    let error = connections()
        .open(&host, &address(&Map::new()).unwrap(), FarEnd::PowerShell, &Value::Null)
        .err()
        .unwrap();
    assert_eq!(error.message, "The Target action 'WinRM' returned nothing, not a connection.");
}

#[test]
fn neither_a_failed_nor_a_broken_connection_is_reused() {
    let mut fixture =
        Fixture::new(FarSide { attempts: [None].into(), is_broken: true, ..FarSide::default() });
    let outcomes = [(); 3].map(|()| fixture.open(&Map::new()).is_ok());
    assert_eq!(outcomes, [false, true, true]);
    assert_eq!(fixture.opened_and_closed(), (3, 1));
}

#[test]
fn sessions_are_disposed_when_no_script_can_run() {
    let mut fixture = Fixture::new(FarSide::default());
    fixture.open(&Map::new()).unwrap();
    fixture.host.cancellation().cancel();
    fixture.connections.close(&fixture.host);
    assert_eq!(fixture.host.disposed.borrow().len(), 1);
}

#[test]
fn a_restart_waits_for_a_new_boot_and_caches_the_new_session() {
    let attempts = [Some("old"), Some("old"), None, Some("new")].into();
    let mut fixture = Fixture::new(FarSide { attempts, ..FarSide::default() });
    let fresh = fixture.restart(Duration::from_secs(10)).unwrap();
    assert_eq!(fixture.open(&Map::new()).unwrap().session, fresh.session);
    assert_eq!(fixture.opened_and_closed(), (4, 2));
}

#[test]
fn a_target_that_stays_up_or_stays_down_times_out_with_the_cause() {
    for (attempt, cause) in [
        (Some("old"), "It answers, but has not gone down."),
        (None, "The last attempt to connect failed: No route."),
    ] {
        let attempts = [Some("old")].into_iter().chain([attempt; 20]).collect();
        let mut fixture = Fixture::new(FarSide { attempts, ..FarSide::default() });
        let error = fixture.restart(Duration::from_millis(50)).err().unwrap();
        assert_eq!(
            error.message,
            format!("The target [web01] did not restart within 0.05 seconds. {cause}")
        );
    }
}

#[test]
fn a_refused_restart_fails_at_once_and_keeps_the_session() {
    let mut fixture =
        Fixture::new(FarSide { refusal: Some("Access denied."), ..FarSide::default() });
    let error = fixture.restart(Duration::from_secs(1)).err().unwrap();
    assert_eq!(error.message, "The target [web01] could not be restarted: Access denied.");
    assert_eq!(fixture.opened_and_closed(), (1, 0));
}

#[test]
fn an_action_is_checked_without_running_it() {
    let exists =
        ["Local", "winrm", "Telnet"].map(|name| check_target_action(&catalog(), name).is_ok());
    assert_eq!(exists, [true, true, false]);
}
