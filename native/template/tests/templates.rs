//! Reading and rendering the files of a folder.

use std::fs;
use std::path::Path;

use pipeline_model::{Result, document, map};
use pipeline_template::{EMBEDDED_FILES, Files, Need, Template, embedding_of};
use tempfile::TempDir;

fn folder(files: &[(&str, &[u8])]) -> (TempDir, Files) {
    let root = TempDir::new().unwrap();
    for (path, content) in files {
        let path = root.path().join("repo").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let files = Files::Folder(root.path().join("repo"));
    (root, files)
}

fn render(source: &str, variables: &str) -> Result<String> {
    let (_root, files) = folder(&[("t.html", source.as_bytes()), ("in/a.j2", b"<{{ Gone }}>")]);
    let variables = document::parse(variables, Path::new("v.yml"))?;
    Template::load(|path| files.read(path), "t.html")?.render(variables.as_map().unwrap().clone())
}

#[test]
fn values_come_out_as_they_were_written() {
    let source = "{{ site }} {{ V }} {{ Mode }} {{ Port + 1 }} {{ Half * 2 }} [{{ Nothing }}] {{ Net.dns | join(',') }}\n";
    let variables = "{ Site: <a&b>, V: 1.10, Mode: 0644, Port: 80, Half: 0.5, Nothing: null, Net: { Dns: [a, b] } }";
    assert_eq!(render(source, variables).unwrap(), "<a&b> 1.10 0644 81 1.0 [] a,b\n");
}

#[test]
fn a_block_leaves_no_blank_line() {
    let source = "{% for name, port in Ports | items %}\n{{ name }}={{ port }}\n{% endfor %}\n";
    assert_eq!(render(source, "Ports: { b: 1, a: 2 }").unwrap(), "b=1\na=2\n");
}

#[test]
fn an_undefined_name_is_an_error_unless_it_is_provided_for() {
    for (source, expected) in [
        ("\n{{ Sitee }}", "'t.html' fails at line 2: 'Sitee' is not defined"),
        ("{{ Net.Dsn }}", "Dsn' is not defined"),
        ("{% if Sitee %}x{% endif %}", "is not defined"),
        ("{{ Sitee | upper }}", "is not defined"),
        ("{{ 'a' ~ Sitee }}", "is not defined"),
        ("{% include 'in/a.j2' %}", "'in/a.j2' fails at line 1: 'Gone' is not defined"),
        ("{% include '../secret' %}", "template not found"),
        ("{{ 1 +", "syntax error"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"),
    ] {
        let error = render(source, "Net: { Dns: a }").unwrap_err();
        assert!(error.message.contains(expected), "{source}: {error}");
    }
    assert_eq!(render("{{ Tier | default('low') }}", "{}").unwrap(), "low");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}Größe\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (_root, files) = folder(&[
        ("a/bom", "\u{feff}Größe\r\n".as_bytes()),
        ("a/wide", &utf16),
        ("a/old", b"Gr\xf6\xdfe"),
    ]);
    for path in ["a/bom", r".\a\wide"] {
        assert_eq!(&*files.read(path).unwrap(), "Größe\n");
    }
    assert_eq!(files.read("a/old").unwrap_err().code, "InvalidEncoding");
    assert_eq!(files.read("a/wdie").unwrap_err().help.as_deref(), Some("Did you mean 'wide'?"));
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let (root, files) = folder(&[("../secret", b"x"), (".git/config", b"x")]);
    let absolute = root.path().join("secret").display().to_string();
    for path in ["../secret", r"a\..\..\secret", &absolute, ".git/config"] {
        assert_eq!(files.read(path).unwrap_err().code, "FileOutsideRepository", "{path}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../secret", root.path().join("repo/link")).unwrap();
        assert_eq!(files.read("link").unwrap_err().code, "FileOutsideRepository");
    }
}

#[test]
fn an_embedded_template_needs_no_folder() {
    let (root, files) = folder(&[
        ("t", b"{% include './u' %}{% if false %}{% include 't' %}{% endif %}"),
        ("u", b"{{ A }}"),
    ]);
    let embedded = embedding_of(Template::load(|path| files.read(path), "t").unwrap().sources);
    drop(root);

    let files = Files::of_document(&map! { EMBEDDED_FILES => embedded }, Path::new(""));
    let template = Template::load(|path| files.read(path), "t").unwrap();
    assert!(template.names.contains_key("A"));
    assert_eq!(template.render(map! { "A" => 1 }).unwrap(), "1");
}

#[test]
fn it_knows_which_names_it_cannot_do_without() {
    let source = "{{ Sure }}{% if Flag %}{{ Maybe }}{% endif %}{{ Spare | default(1) }}
        {% if Asked is defined %}{{ Asked }}{% endif %}{% set own = 1 %}{{ own }}
        {% for item in List[From:] %}{{ item }}{{ loop.index }}{% endfor %}{% include 'in.j2' %}";
    let (_root, files) = folder(&[("t.j2", source.as_bytes()), ("in.j2", b"{{ Inner }}{{ own }}")]);
    let template = Template::load(|path| files.read(path), "t.j2").unwrap();
    let with = |need| {
        let names = template.names.iter().filter(|(_, it)| it.need == need);
        names.map(|(name, _)| name.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(with(Need::Always), ["Flag", "From", "Inner", "List", "Sure"]);
    assert!(with(Need::InBranch).contains(&"Maybe"));
    assert!(with(Need::Optional).contains(&"Spare"));
}

#[test]
fn what_no_value_could_mend_is_found_without_a_render() {
    let faults = |source: &str| {
        let (_root, files) = folder(&[("t.j2", source.as_bytes())]);
        Template::load(|path| files.read(path), "t.j2").unwrap().faults.len()
    };
    for wrong in ["{{ A | tpyo }}", "{{ A is tpyo }}", "{% include 'gone' %}"] {
        assert_eq!(faults(wrong), 1, "{wrong}");
    }
    assert_eq!(faults("{{ A | upper }}{{ A is odd }}{% include 'gone' ignore missing %}"), 0);
}
