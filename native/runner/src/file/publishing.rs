//! A file's variables in PowerShell and in the environment, for as long as the file runs.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
use pipeline_expression::{PARAMETERS_TABLE, VARIABLES_TABLE};
use pipeline_model::caseless::{self, Caseless};
use pipeline_model::host::Script;
use pipeline_model::{Host, Map, Result, Text, Value};
use pipeline_plan::{MODE_VARIABLE, check_names, fail_on_any, published_name};
use pipeline_policy::ExportLimit;
use pipeline_secrets::{Vault, uses_secret};

pub(crate) const CURRENT_RESOURCE_VARIABLE: &str = "currentResourceKey";

/// Names that control how child processes load code or authenticate.
const BLOCKED_NAMES: [&str; 30] = [
    "PATH",
    "PATHEXT",
    "PSModulePath",
    "HOME",
    "USERPROFILE",
    "TEMP",
    "TMP",
    "TMPDIR",
    "COMSPEC",
    "SHELL",
    "IFS",
    "ENV",
    "BASH_ENV",
    "SSH_ASKPASS",
    "SSH_AUTH_SOCK",
    "SYSTEM_ACCESSTOKEN",
    "NODE_OPTIONS",
    "PYTHONPATH",
    "PERL5LIB",
    "RUBYLIB",
    "CLASSPATH",
    "JAVA_TOOL_OPTIONS",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "CURL_CA_BUNDLE",
    "REQUESTS_CA_BUNDLE",
];

const BLOCKED_PREFIXES: [&str; 6] = ["GIT_", "LD_", "DYLD_", "DSC_", "PIPELINERUNNER_", "AZDODSC_"];

/// Windows allows no more, and on Linux a much longer one keeps every child process from starting.
const LONGEST_EXPORT: usize = 32_766;

/// The system searches the whole environment for each variable that is set or removed.
const MOST_EXPORTS: usize = 2_000;

/// A process has one environment, so the files of its runspaces take turns to export to it.
static TURN: ReentrantMutex<()> = ReentrantMutex::new(());

/// Whether a file's variables also become environment variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Environment {
    Exported,
    /// For a file in which nothing can read them, so that it can run beside others.
    Untouched,
}

/// Takes back everything that it published when it is dropped.
pub(crate) struct Published<'a> {
    host: &'a dyn Host,
    environment: Environment,
    /// Each published name, with the value to put back for a file that is running this one.
    variables: HashMap<Caseless<Text>, Option<Value>>,
    /// As the system compares the names.
    exported: HashSet<String>,
    /// The names past [`MOST_EXPORTS`].
    left_out: Vec<String>,
    /// Why each other name was not exported.
    warnings: Vec<String>,
    turn: Option<ReentrantMutexGuard<'static, ()>>,
    lent: Option<&'static str>,
    is_nested: bool,
    /// The module's variables before any execution script ran.
    before_scripts: Option<HashSet<Text>>,
}

impl<'a> Published<'a> {
    /// Call it before the file becomes the host's running file.
    pub(crate) fn new(host: &'a dyn Host, environment: Environment) -> Self {
        let mut published = Self {
            host,
            environment,
            variables: HashMap::new(),
            exported: HashSet::new(),
            left_out: Vec::new(),
            warnings: Vec::new(),
            turn: None,
            lent: None,
            is_nested: host.running_file().is_some(),
            before_scripts: None,
        };
        published.remember(CURRENT_RESOURCE_VARIABLE);
        // The module has its own, which a script may change.
        published.variables.insert(Caseless("OFS".into()), host.variable("script:OFS"));
        published
    }

    /// Returns the variables and the parameters, with each map and list as the object that scripts see.
    pub(crate) fn publish(
        &mut self,
        mode: &str,
        variables: &Map,
        parameters: &Map,
        vault: Option<&Vault>,
        limit: &ExportLimit<'_>,
    ) -> Result<(Map, Map)> {
        self.define(MODE_VARIABLE, &mode.into())?;
        let variables = self.publish_section(VARIABLES_TABLE, variables, vault, limit)?;
        let parameters = self.publish_section(PARAMETERS_TABLE, parameters, vault, limit)?;
        if let [first, others @ ..] = &self.left_out[..] {
            self.warnings.push(format!(
                "Not exporting '{first}' and the {} after it to the environment: \
                 a file exports at most {MOST_EXPORTS} variables.",
                others.len()
            ));
        }
        Ok((variables, parameters))
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Publishes a variable for one resource only.
    pub(crate) fn lend(&mut self, name: &'static str, value: &Value) -> Result<()> {
        self.lent = Some(name);
        self.define(name, value)
    }

    pub(crate) fn take_back_lent(&mut self) -> Result<()> {
        self.lent.take().map_or(Ok(()), |name| self.host.set_variable(name, None))
    }

    /// Makes a variable that a script creates with `$script:` end with the file too.
    pub(crate) fn watch_script_variables(&mut self) -> Result<()> {
        self.before_scripts = Some(self.module_variables()?);
        Ok(())
    }

    fn publish_section(
        &mut self,
        table: &str,
        section: &Map,
        vault: Option<&Vault>,
        limit: &ExportLimit<'_>,
    ) -> Result<Map> {
        fail_on_any(check_names(section).collect())?;
        let pinned = section.try_map_values(|entry| -> Result<Value> {
            let secret = vault
                .filter(|_| uses_secret(&entry.value))
                .map(|vault| vault.reveal(self.host, &entry.value, entry.origin.as_ref()));
            let secret = secret.transpose()?;
            let value = self.host.pin(secret.as_ref().unwrap_or(&entry.value))?;
            if let Some(name) = published_name(&entry.key) {
                self.define(&name, &value)?;
                // Every program that any resource starts would inherit a secret.
                if self.environment == Environment::Exported
                    && secret.is_none()
                    && limit.allows(&name)
                {
                    self.export(&name, &value)?;
                }
            }
            Ok(value)
        })?;
        self.define(table, &pinned.clone().into())?;
        Ok(pinned)
    }

    fn define(&mut self, name: &str, value: &Value) -> Result<()> {
        self.remember(name);
        self.host.set_variable(name, Some(value))
    }

    fn remember(&mut self, name: &str) {
        let outer = || self.is_nested.then(|| self.host.variable(&format!("script:{name}")))?;
        self.variables.entry(Caseless(name.into())).or_insert_with(outer);
    }

    fn wait_for_turn(&mut self) -> Result<()> {
        self.turn = self.turn.take().or_else(|| TURN.try_lock());
        if self.turn.is_none() {
            self.host.info(
                "Waiting for another run in this process, whose variables are in the environment. \
                 To run nodes side by side, use -ThrottleLimit.",
            );
        }
        while self.turn.is_none() {
            self.host.cancellation().check()?;
            self.turn = TURN.try_lock_for(Duration::from_millis(25));
        }
        Ok(())
    }

    fn export(&mut self, name: &str, value: &Value) -> Result<()> {
        self.wait_for_turn()?;
        let key = if cfg!(windows) { caseless::fold(name) } else { name.to_owned() };
        let is_ours = self.exported.contains(&key);
        if !is_ours && self.exported.len() == MOST_EXPORTS {
            self.left_out.push(name.to_owned());
            return Ok(());
        }
        let text = || value.written_text().map_or_else(|| self.host.text_of(value), Ok);
        let text = (!value.is_null()).then(text).transpose()?;
        let reason = if is_blocked(name) {
            "that name controls how child processes load code or authenticate."
        } else if !is_ours && self.host.environment_variable(name).is_some() {
            "a variable of that name already exists."
        } else if text
            .as_ref()
            .is_some_and(|text| text.len() > LONGEST_EXPORT || text.contains('\0'))
        {
            "its value is too long, or holds a NUL character."
        } else {
            self.host.set_environment_variable(name, text.as_deref())?;
            self.exported.insert(key);
            return Ok(());
        };
        self.warnings
            .push(format!("[Set-Variables] Not exporting '{name}' to the environment: {reason}"));
        Ok(())
    }

    fn module_variables(&self) -> Result<HashSet<Text>> {
        let names = self.host.call(Script::Private("Get-ModuleVariableName"), &Map::new())?;
        Ok(names.iter().filter_map(Value::scalar_text).collect())
    }
}

impl Drop for Published<'_> {
    // Each step is tried whatever became of the others, and the file already has its outcome.
    fn drop(&mut self) {
        if let Some(before) = &self.before_scripts {
            for name in self.module_variables().unwrap_or_default().difference(before) {
                _ = self.host.set_variable(name, None);
            }
        }
        for (name, outer) in &self.variables {
            _ = self.host.set_variable(&name.0, outer.as_ref());
        }
        for name in &self.exported {
            _ = self.host.set_environment_variable(name, None);
        }
    }
}

fn is_blocked(name: &str) -> bool {
    BLOCKED_NAMES.iter().any(|blocked| caseless::eq(blocked, name))
        || BLOCKED_PREFIXES.iter().any(|prefix| caseless::strip_prefix(name, prefix).is_some())
}
