//! A folder in which resources are applied, with a repository beside it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use pipeline_model::Result;
use pipeline_model::host::Cancellation;
use pipeline_process::Environment;
use pipeline_resources::{Blob, Context, MODULE, Resource, Source};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) struct Scratch {
    pub root: PathBuf,
    pub holds_secret: bool,
    pub timeout: Option<Duration>,
    pub neighbours: Vec<PathBuf>,
    _cleanup: Option<TempDir>,
}

pub(crate) fn parse(name: &str, properties: &Value) -> Result<Box<dyn Resource>> {
    let (module, name) = name.split_once('/').unwrap_or((MODULE, name));
    pipeline_resources::find(module, name).unwrap().parse(properties.as_object().unwrap().clone())
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let scratch = Self::at(folder.path());
        Self { _cleanup: Some(folder), ..scratch }
    }

    pub(crate) fn at(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            holds_secret: false,
            timeout: None,
            neighbours: Vec::new(),
            _cleanup: None,
        }
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.root.join(relative)
    }

    pub(crate) fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    pub(crate) fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, relative: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(relative)).unwrap();
    }

    /// All that lies below `relative`, as `name/`, `name -> target` and `name: content`.
    pub(crate) fn listing(&self, relative: &str) -> Vec<String> {
        let top = self.path(relative);
        let describe = |entry: walkdir::DirEntry| {
            let name =
                entry.path().strip_prefix(&top).unwrap().display().to_string().replace('\\', "/");
            match entry.path().read_link() {
                Ok(target) => format!("{name} -> {}", target.display()),
                Err(_) if entry.file_type().is_dir() => format!("{name}/"),
                Err(_) => {
                    format!("{name}: {}", String::from_utf8_lossy(&fs::read(entry.path()).unwrap()))
                }
            }
        };
        WalkDir::new(&top)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(describe)
            .collect()
    }

    /// Its differences, as text.
    pub(crate) fn test(&self, name: &str, properties: &Value) -> Vec<String> {
        let in_words = |resource: &dyn Resource, context: &Context<'_>| {
            let differences = resource.test(context)?.into_iter();
            differences.map(|it| Ok(it.in_words(context.source)?.to_string())).collect()
        };
        self.call(name, properties, in_words).unwrap()
    }

    pub(crate) fn get(&self, name: &str, properties: &Value) -> Value {
        self.call(name, properties, |it, context| it.get(context)).unwrap()
    }

    pub(crate) fn set(&self, name: &str, properties: &Value) -> Result<()> {
        self.call(name, properties, |it, context| it.set(context))
    }

    /// Sets a resource that has drifted, and which then must not.
    #[track_caller]
    pub(crate) fn converge(&self, name: &str, properties: &Value) {
        assert_ne!(self.test(name, properties), [""; 0], "it had not drifted");
        self.set(name, properties).unwrap();
        assert_eq!(self.test(name, properties), [""; 0]);
    }

    /// Its Set must fail with a message that holds `reason`, and change nothing.
    #[track_caller]
    pub(crate) fn refuses(&self, name: &str, properties: &Value, reason: &str) {
        let before = self.listing("");
        let message = self.set(name, properties).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
        assert_eq!(self.listing(""), before);
    }

    /// A `Source` is a path from the root too.
    pub(crate) fn call<T>(
        &self,
        name: &str,
        properties: &Value,
        method: impl FnOnce(&dyn Resource, &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let source = properties["Source"].as_str().map(|it| source_at(&self.path(it)));
        let neighbours: Vec<_> = self.neighbours.iter().cloned().map(Into::into).collect();
        let cancellation = Cancellation::default();
        let context = Context {
            holds_secret: self.holds_secret,
            timeout: self.timeout,
            source: source.as_ref(),
            neighbours: &neighbours,
            ..Context::new(
                Environment::new(std::env::vars(), Some(self.root.clone())),
                &cancellation,
            )
        };
        method(&*parse(name, properties)?, &context)
    }
}

fn source_at(path: &Path) -> Source {
    let Ok(entries) = path.read_dir() else {
        return Source::File(Blob::of(File::open(path).unwrap(), path, &|| Ok(())).unwrap());
    };
    let entries =
        entries.flatten().map(|it| (it.file_name().into_string().unwrap(), source_at(&it.path())));
    Source::Folder(entries.collect::<BTreeMap<_, _>>())
}
