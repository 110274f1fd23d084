//! `New-DscRunnerConfiguration`: a first repository, copied from the module's `Scaffold` folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pipeline_model::host::Script;
use pipeline_model::{Arguments, Category, Diagnostic, Host, Result, Value, caseless, map};

/// Each choice of `-Pipeline`, with where its system looks for the file.
const PIPELINES: [(&str, &str); 2] =
    [("GitHubActions", ".github/workflows/dsc.yml"), ("AzurePipelines", "azure-pipelines.yml")];

/// The script with which either pipeline installs this version of the module.
const INSTALLER: &str = "Import-Runner.ps1";

/// A repository usually has these before it has a configuration. Its own are kept.
const OPTIONAL: [(&str, &str); 2] = [("README.md", "README.md"), ("gitignore", ".gitignore")];

/// A file of the module, and the path that it gets.
type FileCopy = (PathBuf, PathBuf);

pub fn scaffold(host: &dyn Host, module_root: &Path, arguments: &Arguments) -> Result<()> {
    let root = arguments.required_path(host, "Path")?;
    let scaffold = module_root.join("Scaffold");
    let mut copies = Vec::new();
    add_folder(&scaffold.join("Repository"), &root, &mut copies)?;
    add_folder(&module_root.join("Schemas"), &root.join(".schemas"), &mut copies)?;
    let chosen = arguments.text("Pipeline").unwrap_or_default();
    for (name, path) in PIPELINES.into_iter().filter(|(name, _)| caseless::eq(name, chosen)) {
        copies.push((scaffold.join(format!("{name}.yml")), root.join(path)));
        copies.push((scaffold.join(INSTALLER), root.join(".pipeline").join(INSTALLER)));
    }
    refuse_to_overwrite(&copies)?;
    for (name, path) in OPTIONAL.map(|(name, path)| (name, root.join(path))) {
        if is_taken(&path) {
            host.warn(&format!("'{}' exists, and is left as it is.", path.display()));
        } else {
            copies.push((scaffold.join(name), path));
        }
    }
    copies.sort_by(|left, right| left.1.cmp(&right.1));
    if arguments.is_preview()? {
        for (_, path) in &copies {
            host.info(&format!("What if: '{}' would be written.", path.display()));
        }
        return Ok(());
    }
    write_all_or_none(&copies)?;
    for (_, path) in &copies {
        let arguments = map! { "Path" => path.display().to_string() };
        let info = host.call(Script::Private("ConvertTo-FileInfo"), &arguments)?;
        host.output(Value::from_output(info));
    }
    Ok(())
}

fn add_folder(from: &Path, to: &Path, copies: &mut Vec<FileCopy>) -> Result<()> {
    for entry in fs::read_dir(from).map_err(|error| failed(to, &error))? {
        let entry = entry.map_err(|error| failed(to, &error))?;
        let (source, destination) = (entry.path(), to.join(entry.file_name()));
        if source.is_dir() {
            add_folder(&source, &destination, copies)?;
        } else {
            copies.push((source, destination));
        }
    }
    Ok(())
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn refuse_to_overwrite(copies: &[FileCopy]) -> Result<()> {
    let Some(taken) = copies.iter().map(|(_, path)| path).filter(|path| is_taken(path)).min()
    else {
        return Ok(());
    };
    let message = format!("'{}' exists, so nothing was written.", taken.display());
    Err(Diagnostic::error("FileExists", message)
        .category(Category::WriteError)
        .help("Choose another folder, and copy from there what you need."))
}

fn write_all_or_none(copies: &[FileCopy]) -> Result<()> {
    let mut created = Vec::new();
    let outcome = copies.iter().try_for_each(|(source, path)| {
        // Not `fs::copy`, which overwrites, and passes on the mode of a read-only installation.
        let mut copy = || {
            let content =
                fs::read_to_string(source)?.replace("<module version>", env!("CARGO_PKG_VERSION"));
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::create_new(path)?;
            created.push(path);
            file.write_all(content.as_bytes())
        };
        copy().map_err(|error| failed(path, &error))
    });
    if outcome.is_err() {
        for path in created {
            _ = fs::remove_file(path);
        }
    }
    outcome
}

fn failed(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        "ScaffoldFailed",
        format!("'{}' could not be written: {error}", path.display()),
    )
    .category(Category::WriteError)
}
