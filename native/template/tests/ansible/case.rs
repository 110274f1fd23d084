//! One template with its values, and what each engine makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pipeline_model::host::FakeHost;
use pipeline_model::{Result, document};
use pipeline_template::{Files, Found, Need, Template};
use pipeline_test_support::{optional_program, skip};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Case {
    pub name: String,
    pub template: String,
    pub files: BTreeMap<String, String>,
    /// As YAML.
    pub values: String,
    /// For a deliberate difference: what Ansible must be given to agree.
    pub values_in_ansible: Option<String>,
    /// Ansible's, once it has been asked, unless it refused.
    pub text: Option<String>,
}

impl Case {
    /// Also asserts that the analysis knows all that the render reads, and that the check would not
    /// refuse what renders, whichever value it had to do without.
    pub(crate) fn ours(&self) -> Result<String> {
        let main = ("main.j2".to_owned(), self.template.clone());
        let all = self.files.clone().into_iter().chain([main]);
        let files = Files::Embedded(all.map(|(name, text)| (name, text.into())).collect());
        let values = document::parse(&self.values, Path::new("values.yml"))?;
        let template = Template::load(|path| files.read(&FakeHost::new(), path), "main.j2")?;
        // The check refuses these even in a branch that is not taken.
        if let Some(fault) = template.faults.first() {
            return Err(fault.clone());
        }
        let look_up = |name: &str| {
            assert!(template.names.contains_key(name), "{name} in {}", self.template);
            Ok(values.as_map().unwrap().get(name).cloned().map(Found::Data))
        };
        let text = template.render(&look_up)?;
        for (unknown, used) in &template.names {
            assert!(
                used.need != Need::Always || look_up(unknown)?.is_some(),
                "{unknown} in {}",
                self.template
            );
            let trial = template.try_out(&|name| {
                if name == unknown { Ok(Some(Found::NotYetKnown)) } else { look_up(name) }
            });
            assert!(trial.is_ok(), "{trial:?} without {unknown} in {}", self.template);
        }
        Ok(text)
    }
}

/// The Python that runs `ansible`.
pub(crate) struct Ansible(PathBuf);

impl Ansible {
    pub(crate) fn find() -> Option<Self> {
        let script = fs::read_to_string(optional_program("ansible")?).unwrap();
        let python = PathBuf::from(script.lines().next().unwrap().trim_start_matches("#!").trim());
        let probe = "from ansible.release import __version__ as v; print(v)";
        let version = Command::new(&python).args(["-c", probe]).output().map(|it| it.stdout);
        if !version.unwrap_or_default().starts_with(b"2.19.") {
            skip("ansible on PATH is not ansible-core 2.19");
            return None;
        }
        Some(Self(python))
    }

    pub(crate) fn render(&self, cases: &[Case]) -> Vec<Case> {
        let lines: Vec<_> = cases.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
        let answered = self.ask(None, &lines.join("\n"));
        assert_eq!(answered.len(), cases.len());
        answered
    }

    pub(crate) fn render_roles(&self, folder: &Path) -> Vec<Case> {
        self.ask(Some(folder), "")
    }

    fn ask(&self, roles: Option<&Path>, input: &str) -> Vec<Case> {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("cases"), input).unwrap();
        let output = Command::new(&self.0)
            .args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ansible/oracle.py")])
            .args(roles)
            .env("ANSIBLE_HOME", home.path())
            .env("ANSIBLE_JINJA2_EXTENSIONS", "jinja2.ext.do,jinja2.ext.loopcontrols")
            .env("PYTHONHASHSEED", "0")
            .env("PYTHONUTF8", "1")
            .stdin(fs::File::open(home.path().join("cases")).unwrap())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let lines = String::from_utf8(output.stdout).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
