//! A file's variables in PowerShell and in the environment, for as long as the file runs.

use pipeline_model::host::Script;
use pipeline_model::{Entry, Host, Map, Result, Value, caseless};

use crate::configuration::{check_names, published_name};
use crate::rules::fail_on_any;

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

/// Takes back everything that it published when it is dropped.
pub(super) struct Published<'a> {
    host: &'a dyn Host,
    /// Each published name, with the value to put back for a file that is running this one.
    variables: Map,
    exported: Vec<String>,
    is_nested: bool,
    /// The module's variables before any execution script ran.
    before_scripts: Option<Vec<Value>>,
}

impl<'a> Published<'a> {
    pub(super) fn new(host: &'a dyn Host) -> Self {
        let is_nested = host.running_file().is_some();
        let mut published = Self {
            host,
            variables: Map::new(),
            exported: Vec::new(),
            is_nested,
            before_scripts: None,
        };
        published.remember(CURRENT_RESOURCE_VARIABLE);
        published
    }

    /// Publishes `section`, and returns it with each map and list as the object that scripts see.
    pub(super) fn publish(&mut self, section: &Map) -> Result<Map> {
        fail_on_any(check_names(section).collect())?;
        section.try_map_values(|entry| {
            let value = self.host.pin(&entry.value)?;
            if let Some(name) = published_name(&entry.key) {
                self.remember(&name);
                self.host.set_variable(&name, Some(&value))?;
                self.export(name, &value)?;
            }
            Ok(value)
        })
    }

    /// Makes a variable that a script creates with `$script:` end with the file too.
    pub(super) fn watch_script_variables(&mut self) -> Result<()> {
        self.before_scripts = Some(self.module_variables()?);
        Ok(())
    }

    fn remember(&mut self, name: &str) {
        if !self.variables.contains_key(name) {
            self.variables.insert(name, self.is_nested.then(|| self.host.variable(name)));
        }
    }

    fn export(&mut self, name: String, value: &Value) -> Result<()> {
        let same_variable = |other: &String| {
            if cfg!(windows) { caseless::eq(other, &name) } else { *other == name }
        };
        let is_ours = self.exported.iter().any(same_variable);
        let text = (!value.is_null()).then(|| self.host.text_of(value)).transpose()?;
        let reason = if is_blocked(&name) {
            "that name controls how child processes load code or authenticate."
        } else if !is_ours && self.host.environment_variable(&name).is_some() {
            "a variable of that name already exists."
        } else if text
            .as_ref()
            .is_some_and(|text| text.len() > LONGEST_EXPORT || text.contains('\0'))
        {
            "its value is too long, or holds a NUL character."
        } else {
            self.host.set_environment_variable(&name, text.as_deref())?;
            self.exported.push(name);
            return Ok(());
        };
        self.host
            .warn(&format!("[Set-Variables] Not exporting '{name}' to the environment: {reason}"));
        Ok(())
    }

    fn module_variables(&self) -> Result<Vec<Value>> {
        self.host.call(Script::Private("Get-ModuleVariableName"), &Map::new())
    }
}

impl Drop for Published<'_> {
    // Each step is tried whatever became of the others, and the file already has its outcome.
    fn drop(&mut self) {
        if let Some(before) = &self.before_scripts {
            let now = self.module_variables().unwrap_or_default();
            for name in now.iter().filter(|name| !before.contains(name)).filter_map(Value::as_str) {
                _ = self.host.set_variable(name, None);
            }
        }
        for Entry { key, value, .. } in self.variables.entries() {
            _ = self.host.set_variable(key, Some(value).filter(|outer| !outer.is_null()));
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
