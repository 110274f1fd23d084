//! Running a hierarchy's PowerShell code, with the variables that it may read.

use std::cell::{OnceCell, RefCell};
use std::path::Path;

use pipeline_expression::{Evaluator, failing_with_programs};
use pipeline_model::host::Script;
use pipeline_model::{
    Entry, Host, Map, Origin, Result, Severity, Shape, Text, Value, caseless, map,
};

use super::members::member_paths;
use super::process_directory::ProcessDirectory;
use crate::applied_policy::AppliedPolicy;
use crate::data;
use crate::problems::Problems;
use crate::tree::Item;

/// Serves all the nodes of one compile.
pub(crate) struct Interpreter<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) problems: &'a Problems,
    pub(super) tree: &'a Item,
    pub(super) applied_policy: Option<&'a AppliedPolicy>,
    root: &'a Path,
    definition: &'a Map,
    pub(super) evaluator: Evaluator,
    /// The keys of all the node files together.
    pub(super) node_keys: OnceCell<Map>,
    /// What the handlers of the node in hand have read under a sensitive name.
    pub(crate) sensitive_reads: RefCell<Vec<Entry>>,
    pinned_datum: OnceCell<Result<Value>>,
    /// Changing PowerShell's location lists the folders above it, so a compile does that only once.
    location: OnceCell<Result<Value>>,
}

impl<'a> Interpreter<'a> {
    pub(crate) fn new(
        host: &'a dyn Host,
        definition: &'a Map,
        tree: &'a Item,
        applied_policy: Option<&'a AppliedPolicy>,
        problems: &'a Problems,
    ) -> Self {
        Self {
            host,
            problems,
            tree,
            applied_policy,
            root: &tree.path,
            definition,
            evaluator: Evaluator::new(),
            node_keys: OnceCell::new(),
            sensitive_reads: RefCell::default(),
            pinned_datum: OnceCell::new(),
            location: OnceCell::new(),
        }
    }

    pub(super) fn expand(
        &self,
        template: &Text,
        locals: &Map,
        origin: Option<&Origin>,
    ) -> Result<Text> {
        let locals = self.locals_for(template, locals, origin)?;
        self.evaluator.expand_natively(self.host, template, &locals).unwrap_or_else(|| {
            self.in_repository(|_| self.evaluator.expand(self.host, template, &locals))
        })
    }

    pub(super) fn run(&self, code: &str, locals: &Map, origin: Option<&Origin>) -> Result<Value> {
        self.run_with(code, self.locals_for(code, locals, origin)?)
    }

    /// [`run`](Self::run), unless the value would come from something that is not there, or is not yet opened.
    pub(super) fn run_handler(
        &self,
        code: &str,
        locals: &Map,
        origin: Option<&Origin>,
    ) -> Result<Value> {
        let locals = self.locals_for(code, locals, origin)?;
        self.refuse_absent(code, &locals)?;
        let result = self.run_with(code, locals.clone())?;
        self.refuse_changed_ciphertext(code, &locals, &result)?;
        self.note_sensitive_reads(code, &locals);
        Ok(result)
    }

    fn run_with(&self, code: &str, locals: Map) -> Result<Value> {
        self.evaluator.run_natively(self.host, code, &locals).unwrap_or_else(|| {
            // This also refuses code that is too large for PowerShell to parse safely.
            let script = self.evaluator.for_powershell(self.host, code)?;
            self.run_in_powershell(script.into(), Map::new(), failing_with_programs(code, locals))
        })
    }

    /// Runs source text or a command, with the repository as the current location.
    pub(super) fn run_in_powershell(
        &self,
        code: Value,
        parameters: Map,
        locals: Map,
    ) -> Result<Value> {
        self.in_repository(|location| {
            let arguments = map! { "Code" => code, "Parameters" => parameters, "Variables" => locals, "Location" => location };
            self.host.call(Script::Private("Invoke-DatumCode"), &arguments).map(Value::from_output)
        })
    }

    /// Has a relative path start at the repository, for PowerShell's commands and for .NET alike.
    fn in_repository<T>(&self, run: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        let location = self.location.get_or_init(|| {
            let arguments = map! { "Path" => self.root.display().to_string() };
            self.host.call(Script::Private("Enter-Location"), &arguments).map(Value::from_output)
        });
        let _directory = ProcessDirectory::enter(self.host, self.root)?;
        run(location.clone()?)
    }

    /// `$File`.
    pub(super) fn file_object(&self, origin: Option<&Origin>) -> Result<Value> {
        let Some(origin) = origin else { return Ok(Value::Null) };
        let arguments = map! { "Path" => origin.file.display().to_string() };
        self.host.call(Script::Private("ConvertTo-FileInfo"), &arguments).map(Value::from_output)
    }

    /// `$Datum`, with only the branches that `paths` lead to. An empty path asks for everything.
    fn datum(&self, paths: &[Vec<&str>]) -> Result<Value> {
        let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
        let stores = if paths.iter().any(|path| path.is_empty()) {
            self.whole_tree()?
        } else {
            self.branches(self.tree, &paths)?
        };
        let mut datum = stores.as_map().cloned().unwrap_or_default().with_shape(Shape::Hashtable);
        let is_wanted =
            |path: &&[&str]| path.first().is_none_or(|name| caseless::eq(name, "__Definition"));
        if paths.iter().any(is_wanted) {
            datum.insert("__Definition", data::for_code(&self.definition.clone().into()));
        }
        Ok(datum.into())
    }

    /// All of `$Datum`, built in PowerShell once for the handlers of modules to share.
    pub(crate) fn pinned_datum(&self) -> Result<Value> {
        self.pinned_datum.get_or_init(|| self.host.pin(&self.datum(&[Vec::new()])?)).clone()
    }

    /// The tree may hold files that are not data at all, so one that does not parse only warns.
    fn whole_tree(&self) -> Result<Value> {
        let unreadable = Problems::default();
        let tree = self.tree.value_for_code(&unreadable).cloned();
        self.problems.extend(unreadable.into_vec().into_iter().map(|mut problem| {
            problem.severity = Severity::Warning;
            problem.help("The file is left out of $Datum.")
        }));
        tree
    }

    /// `$Datum` and `$File` cost a parse and a call, so code gets them only if it names them.
    fn locals_for(&self, code: &str, locals: &Map, origin: Option<&Origin>) -> Result<Map> {
        let mut locals = locals.clone();
        let paths = member_paths(code, "Datum");
        if !paths.is_empty() {
            locals.insert("Datum", self.datum(&paths)?);
        }
        if !member_paths(code, "File").is_empty() {
            locals.insert("File", self.file_object(origin)?);
        }
        Ok(locals)
    }

    fn branches(&self, item: &Item, paths: &[&[&str]]) -> Result<Value> {
        let is_whole =
            |path: &&[&str]| path.first().is_none_or(|name| name.eq_ignore_ascii_case("psobject"));
        if !item.is_folder() || paths.iter().any(is_whole) {
            return item.value_for_code(self.problems).cloned();
        }
        let mut folder = Map::new().with_shape(Shape::CustomObject);
        for name in paths.iter().map(|path| path[0]) {
            if let Some(child) = item.child(name)?.filter(|_| !folder.contains_key(name)) {
                let below =
                    paths.iter().filter(|path| caseless::eq(path[0], name)).map(|path| &path[1..]);
                folder
                    .insert(child.name.clone(), self.branches(child, &below.collect::<Vec<_>>())?);
            }
        }
        Ok(folder.into())
    }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        if let Some(Ok(Value::Object(location))) = self.location.get() {
            self.host.dispose(location);
        }
    }
}
