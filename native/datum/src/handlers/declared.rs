//! `DatumHandlers`, and the handlers that come from PowerShell modules.

use std::cell::RefCell;

use foldhash::HashMap;
use pipeline_model::host::Script;
use pipeline_model::{Category, Diagnostic, Entry, Host, Map, Result, Text, Value, caseless, map};

use crate::definition;
use crate::own_modules::OwnModules;
use crate::problems::Problems;

const INVOKE_COMMAND: &str = "Datum.InvokeCommand::InvokeCommand";

#[derive(Default)]
pub(crate) struct Declared {
    /// The warning for whoever uses `[x= =]`, unless it is declared.
    pub(super) undeclared_code: Option<Diagnostic>,
    /// Whether `[x= =]` is declared without `SkipDuringLoad`.
    pub(super) code_runs_on_load: bool,
    pub(super) external: Vec<External>,
}

/// A handler `Module::Name`, which is that module's `Test-NameFilter` and `Invoke-NameAction`.
pub(super) struct External {
    pub(super) runs_on_load: bool,
    pub(super) action: Value,
    /// The names of the action's parameters.
    pub(super) parameters: Vec<Text>,
    pub(super) options: Map,
    filter: Value,
    verdicts: RefCell<HashMap<Text, bool>>,
}

impl Declared {
    pub(crate) fn read(
        host: &dyn Host,
        definition: &Map,
        modules: &OwnModules,
        problems: &Problems,
    ) -> Self {
        // A handler that fails is an error either way, since its text must not become a value.
        problems.ok(definition::flag(definition, "DatumHandlersThrowOnError"));
        let mut declared =
            Self { undeclared_code: Some(undeclared_code(definition)), ..Self::default() };
        let handlers =
            problems.ok(definition::block(definition, "DatumHandlers")).unwrap_or_default();
        for entry in handlers.entries() {
            let module = entry.key.split("::").next().unwrap_or_default();
            // A module that the policy refuses is not missing, and installing it is not the way out.
            let explain = |error| modules.refusal_of(module).cloned().unwrap_or(error);
            let added = declared.add(host, entry).map_err(explain);
            problems.ok(added.map_err(|error| error.at(entry.origin.as_ref())));
        }
        declared
    }

    fn add(&mut self, host: &dyn Host, entry: &Entry) -> Result<()> {
        let settings = entry.value.as_map().cloned().unwrap_or_default();
        let runs_on_load = !definition::flag(&settings, "SkipDuringLoad")?;
        if caseless::eq(&entry.key, INVOKE_COMMAND) {
            (self.code_runs_on_load, self.undeclared_code) = (runs_on_load, None);
            return Ok(());
        }
        if caseless::eq(&entry.key, definition::PROTECTED_DATA) {
            // Its values stay encrypted until the run.
            return Ok(());
        }
        let [filter, action, parameters] = import(host, &entry.key)?.map(Option::unwrap_or_default);
        self.external.push(External {
            runs_on_load,
            action,
            parameters: host
                .copy_collections(&parameters)?
                .items()
                .iter()
                .filter_map(Value::scalar_text)
                .collect(),
            options: definition::block(&settings, "CommandOptions")?,
            filter,
            verdicts: RefCell::default(),
        });
        Ok(())
    }
}

fn undeclared_code(definition: &Map) -> Diagnostic {
    let message = "[x= =] handlers are run, but Datum itself would leave them as text, because DatumHandlers does not declare them.";
    Diagnostic::warning("UndeclaredHandler", message)
        .help(format!("Add DatumHandlers: {{ '{INVOKE_COMMAND}': {{ SkipDuringLoad: true }} }}."))
        .at(definition.origin_of("DatumHandlers"))
}

fn import(host: &dyn Host, handler: &str) -> Result<[Option<Value>; 3]> {
    let Some((module, name)) = handler.split_once("::") else {
        let message = format!("The Datum handler '{handler}' is not named as 'Module::Name'.");
        return Err(
            definition::invalid(message, None).help(format!("For [x= =], write {INVOKE_COMMAND}."))
        );
    };
    let arguments = map! { "Module" => module, "Name" => name };
    match host.call(Script::Private("Import-DatumHandler"), &arguments) {
        Ok(output) => {
            host.members_of(&Value::from_output(output), ["Filter", "Action", "Parameters"])
        }
        Err(error) if error.is_cancellation() => Err(error),
        Err(error) => {
            let message = format!("The Datum handler '{handler}' cannot be loaded: {error}");
            Err(Diagnostic::error("HandlerNotInstalled", message)
                .category(Category::NotInstalled)
                .help(format!(
                    "Install the module '{module}', or remove the handler from DatumHandlers."
                )))
        }
    }
}

impl External {
    /// Asks the handler's filter, once for each distinct text.
    pub(super) fn accepts(&self, host: &dyn Host, text: &Text) -> Result<bool> {
        if let Some(verdict) = self.verdicts.borrow().get(text) {
            return Ok(*verdict);
        }
        let arguments = map! { "Filter" => self.filter.clone(), "Text" => text.clone() };
        let verdict = host.call(Script::Private("Test-DatumHandlerFilter"), &arguments)?
            == [Value::Bool(true)];
        self.verdicts.borrow_mut().insert(text.clone(), verdict);
        Ok(verdict)
    }
}
