//! All that says how each file of a run is run.
//!
//! Every executor, the caller's own runspace too, gets the job from one [`SerialisedJob`]. So an option that
//! reaches one of them reaches all, and one that cannot be serialised does not compile.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use pipeline_hooks::{Home, SignIn};
use pipeline_ledger::Mode;
use pipeline_model::actions::Catalog;
use pipeline_model::host::Script;
use pipeline_model::transfer::Packed;
use pipeline_model::{Arguments, Handle, Host, Map, Result, Text, Value, caseless};
use serde::{Deserialize, Serialize};

use crate::internal_error::internal_error;
use crate::selection::Rollout;
use crate::tags::TagFilter;

const LOCK_TIMEOUT_SECONDS: usize = 300;

#[derive(Clone)]
pub struct Job {
    pub options: Options,
    pub given: Given,
}

#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of its own")]
pub struct Options {
    /// Tells this run from any other.
    pub(crate) run_id: Text,
    pub(crate) started_at: SystemTime,
    pub mode: Mode,
    /// Under `-Mode Test` too, it keeps execution scripts from running.
    pub(crate) what_if: bool,
    pub(crate) catalog: Catalog,
    pub(crate) engine: EngineChoice,
    /// The name of the Connect action.
    pub(crate) connect: Text,
    pub tags: TagFilter,
    /// Whether the run has a canary or batches.
    pub(crate) is_rollout: bool,
    /// Whether this machine is the node, so that the way to that is not taken.
    pub(crate) is_on_node: bool,
    /// How long a node waits for another run's lock.
    pub(crate) lock_timeout: Duration,
    pub(crate) report_path: Option<PathBuf>,
    pub(crate) policy_bypassed: bool,
    pub(crate) secret_keys: Vec<PathBuf>,
    /// Known once a source has been fetched.
    pub(crate) commit: Option<Text>,
    /// Known once a source has been fetched. A ready-made file speaks for itself.
    pub(crate) home: Option<Home>,
    /// The state folder of the Pester test that is running, if one is.
    pub(crate) test_state: Option<PathBuf>,
}

/// The part of a job that may hold the caller's own objects.
#[derive(Clone, Default)]
pub struct Given {
    /// `PipelineRunnerSettings`.
    pub settings: Map,
    pub(crate) engine_action: Option<Handle>,
    pub(crate) report_action: Option<Handle>,
    pub(crate) connect_action: Option<Handle>,
    pub(crate) connect_context: Value,
    /// The caller's global variables that the nodes read, which a worker would not have.
    pub(crate) globals: Map,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EngineChoice {
    /// A name or `Auto`. With an inline engine, it is only what logs and reports show.
    pub name: Option<Text>,
    pub version: Option<Text>,
    /// Whether the settings choose what the caller has not.
    pub follows_settings: bool,
}

/// A job on its way to an executor.
pub(crate) struct SerialisedJob {
    pub text: String,
    /// The script blocks, secrets and other objects that the text refers to, which PowerShell carries.
    pub objects: Vec<Value>,
}

impl Job {
    /// Its settings are still empty. Paths are resolved, because a worker lacks the caller's drives.
    pub fn read(host: &dyn Host, catalog: Catalog, arguments: &Arguments) -> Result<Self> {
        let options = Options {
            run_id: format!("{:016x}", fastrand::u64(..)).into(),
            started_at: SystemTime::now(),
            mode: mode_of(arguments),
            what_if: arguments.is_preview()?,
            catalog,
            engine: EngineChoice {
                name: arguments.text("Engine").map(Text::from),
                version: arguments.text("EngineVersion").map(Text::from),
                follows_settings: true,
            },
            connect: arguments.text("Connect").unwrap_or("None").into(),
            tags: TagFilter::of(arguments),
            is_rollout: Rollout::is_asked_for(arguments),
            is_on_node: false,
            lock_timeout: Duration::from_secs(
                arguments.count("LockTimeoutSeconds").unwrap_or(LOCK_TIMEOUT_SECONDS) as u64,
            ),
            secret_keys: pipeline_secrets::commands::key_paths(host, arguments)?,
            report_path: arguments.path(host, "ReportPath")?,
            policy_bypassed: arguments.switch("BypassDatumPolicy"),
            commit: None,
            home: None,
            test_state: state_of_running_test(host)?,
        };
        // A program that prints its environment would show it.
        host.keep_variable_secret("SYSTEM_ACCESSTOKEN");
        let given = Given {
            settings: Map::new(),
            engine_action: arguments.object("EngineAction").cloned(),
            report_action: arguments.object("ReportAction").cloned(),
            connect_action: arguments.object("ConnectAction").cloned(),
            connect_context: arguments.get("ConnectContext").cloned().unwrap_or_default(),
            globals: Map::new(),
        };
        Ok(Self { options, given })
    }

    #[must_use]
    pub fn with_settings(mut self, settings: Map) -> Self {
        self.given.settings = settings;
        self
    }

    #[must_use]
    pub fn on_the_node_itself(mut self) -> Self {
        self.options.is_on_node = true;
        self
    }

    pub(crate) fn pack(&self) -> Result<SerialisedJob> {
        let Given {
            settings,
            engine_action,
            report_action,
            connect_action,
            connect_context,
            globals,
        } = self.given.clone();
        let given = vec![
            settings.into(),
            engine_action.into(),
            report_action.into(),
            connect_action.into(),
            connect_context,
            globals.into(),
        ];
        let (given, objects) = Packed::of(&given.into());
        let text = serde_json::to_string(&(&self.options, given));
        Ok(SerialisedJob {
            text: text.map_err(|error| internal_error(&error.to_string()))?,
            objects,
        })
    }

    pub(crate) fn connects(&self) -> bool {
        self.given.connect_action.is_some() || !caseless::eq(&self.options.connect, "None")
    }

    /// What it returns must be held for as long as resources run. A dry run does not connect.
    pub(crate) fn sign_in<'a>(&self, host: &'a dyn Host) -> Result<Option<SignIn<'a>>> {
        let (Options { mode, catalog, connect, .. }, given) = (&self.options, &self.given);
        let sign_in = || {
            pipeline_hooks::sign_in(
                host,
                catalog,
                connect,
                given.connect_action.as_ref(),
                &given.connect_context,
            )
        };
        (*mode != Mode::DryRun).then(sign_in).transpose()
    }
}

impl SerialisedJob {
    pub(crate) fn open(&self) -> Result<Job> {
        let damaged = || internal_error("a job did not arrive whole");
        let (options, given): (Options, Packed) =
            serde_json::from_str(&self.text).map_err(|_| damaged())?;
        let given = given.unpack(&self.objects).unwrap_or_default();
        let [Value::Map(settings), engine, report, connect, context, Value::Map(globals)] =
            given.items()
        else {
            return Err(damaged());
        };
        let action = |value: &Value| match value {
            Value::Null => Ok(None),
            block => block.as_object().cloned().map(Some).ok_or_else(damaged),
        };
        let given = Given {
            settings: settings.clone(),
            engine_action: action(engine)?,
            report_action: action(report)?,
            connect_action: action(connect)?,
            connect_context: context.clone(),
            globals: globals.clone(),
        };
        Ok(Job { options, given })
    }
}

pub(crate) fn mode_of(arguments: &Arguments) -> Mode {
    match arguments.text("Mode").and_then(Mode::named) {
        Some(Mode::Set) if arguments.switch("WhatIf") => Mode::WhatIf,
        mode => mode.unwrap_or(Mode::Test),
    }
}

fn state_of_running_test(host: &dyn Host) -> Result<Option<PathBuf>> {
    // Outside Pester there is seldom such a variable, which spares the call.
    if host.variable("global:TestDrive").is_none() {
        return Ok(None);
    }
    let folder = host.call(Script::Private("Get-PesterStateFolder"), &Map::new())?;
    Ok(folder.first().and_then(Value::as_str).map(PathBuf::from))
}
