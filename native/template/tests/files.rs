//! Reading the files of a folder, and of a checkout.

use std::fs;
use std::path::Path;

use pipeline_model::host::FakeHost;
use pipeline_model::{Result, Text, map};
use pipeline_template::{EMBEDDED_FILES, Files, Template, embedding_of};
use pipeline_test_support::optional_program;
use tempfile::TempDir;
use test_servers::Repository;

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

fn read(files: &Files, path: &str) -> Result<Text> {
    files.read(&FakeHost::new().with_environment("PATH", &std::env::var("PATH").unwrap()), path)
}

fn render(files: &Files, path: &str) -> Result<String> {
    Template::load(|path| read(files, path), path)?.render(&|_| Ok(None))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}Größe\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (_root, files) = folder(&[
        ("a/bom", "\u{feff}Größe\n".as_bytes()),
        ("a/wide", &utf16),
        ("a/old", b"Gr\xf6\xdfe"),
    ]);
    for path in ["a/bom", r".\a\wide"] {
        assert_eq!(&*read(&files, path).unwrap(), "Größe\n");
    }
    assert_eq!(read(&files, "a/old").unwrap_err().code, "InvalidEncoding");
    assert_eq!(read(&files, "a/wdie").unwrap_err().help.as_deref(), Some("Did you mean 'wide'?"));
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let (root, files) = folder(&[("../secret", b"x"), (".git/config", b"x")]);
    let absolute = root.path().join("secret").display().to_string();
    for path in ["../secret", r"a\..\..\secret", &absolute, ".git/config"] {
        assert_eq!(read(&files, path).unwrap_err().code, "FileOutsideRepository", "{path}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../secret", root.path().join("repo/link")).unwrap();
        assert_eq!(read(&files, "link").unwrap_err().code, "FileOutsideRepository");
    }
}

#[test]
fn an_embedded_template_needs_no_folder() {
    let (root, files) = folder(&[
        ("in/t", b"{% include './u' %}{% include 'beside' %}{% if false %}{% include 'in/t' %}{% endif %}"),
        ("u", b"root,"),
        ("in/u", b"hidden"),
        ("in/beside", b"{% include 'v' %}"),
        ("v", b"last"),
    ]);
    let template = Template::load(|path| read(&files, path), "in/t").unwrap();
    assert!(
        template.includes().contains(&("in/t", "v"))
            && !template.includes().contains(&("./u", "v"))
    );
    drop(root);

    let embedded = map! { EMBEDDED_FILES => embedding_of(template.sources) };
    assert_eq!(render(&Files::of_document(&embedded, Path::new("")), "in/t").unwrap(), "root,last");
}

#[test]
fn only_an_include_that_does_not_exist_is_passed_over() {
    let with = |tag: &str| {
        let (_root, files) = folder(&[
            ("t", tag.as_bytes()),
            ("here", b"x"),
            ("old", b"Gr\xf6\xdfe"),
            ("folder/a", b""),
            ("broken", b"{{"),
        ]);
        render(&files, "t")
    };
    assert_eq!(
        with("{% include ['gone', 'here', 'old'] %}{% include 'gone' ignore missing %}").unwrap(),
        "x"
    );
    for (path, reason) in [
        ("old", "not valid UTF-8"),
        ("folder", "not a regular file"),
        ("../t", "leads out"),
        ("broken", "missing"),
    ] {
        for tag in ["'PATH' ignore missing", "['PATH', 'here']"] {
            let error =
                with(&format!("{{% include {} %}}", tag.replace("PATH", path))).unwrap_err();
            assert!(error.message.contains(reason) && error.message.contains("line 1"), "{error}");
        }
    }
    assert!(
        with("{% include ['a', 'b'] %}").unwrap_err().message.contains("no template 'a' or 'b'")
    );
    assert!(
        with("{% include 'he' ~ 're' ignore missing %}").unwrap_err().message.contains("constant")
    );
}

#[test]
fn a_file_with_an_encrypted_value_is_refused() {
    let armoured =
        "-----BEGIN AGE ENCRYPTED FILE-----\nYWdlLWVuY3J5cHRpb24\n-----END AGE ENCRYPTED FILE-----";
    for value in ["AGE(YWdlLWVuY3J5cHRpb24)", armoured] {
        let (_root, files) = folder(&[("f", format!("a\npassword={value}\n").as_bytes())]);
        let error = read(&files, "f").unwrap_err();
        assert!(error.code == "SecretOutOfPlace" && error.message.contains("line 2"), "{error}");
    }
    let (_root, files) =
        folder(&[("f", b"select AGE(born) -- $(secret 'X') -----BEGIN AGE ENCRYPTED FILE-----")]);
    assert!(read(&files, "f").is_ok());
}

#[test]
fn only_what_a_checkout_did_to_line_ends_is_undone() {
    let Some(_) = optional_program("git") else { return };
    let scratch = TempDir::new().unwrap();
    let origin = Repository::create(scratch.path().join("origin"));
    let stored = [
        ("lf", "a\nb\n"),
        ("crlf", "a\r\nb\r\n"),
        ("mixed", "a\r\nb\n"),
        ("in/[marked].cmd", "a\nb\n"),
    ];
    origin.commit(&[&stored[..], &[(".gitattributes", "*.cmd eol=crlf")]].concat());
    for converts in [false, true] {
        let clone = scratch.path().join(converts.to_string());
        origin.git(&[
            "clone",
            "--config",
            &format!("core.autocrlf={converts}"),
            ".",
            clone.to_str().unwrap(),
        ]);
        assert_eq!(fs::read_to_string(clone.join("lf")).unwrap().contains('\r'), converts);
        fs::write(clone.join("untracked"), "a\r\n").unwrap();
        let files = Files::Folder(clone);
        for (path, text) in
            stored[..3].iter().chain(&[("in/[marked].cmd", "a\r\nb\r\n"), ("untracked", "a\r\n")])
        {
            assert_eq!(&*read(&files, path).unwrap(), *text, "{path}");
            assert_eq!(render(&files, path).unwrap(), *text, "{path}");
        }
        let without_git = FakeHost::new().with_environment("PATH", "");
        assert_eq!(files.read(&without_git, "crlf").unwrap_err().code, "LineEndsUnknown");
    }
}

#[test]
fn outside_git_line_ends_stay() {
    let (_root, files) = folder(&[("t", b"{% if true %}\r\na\r\n{% endif %}\r\nb\r\n")]);
    assert_eq!(render(&files, "t").unwrap(), "a\r\nb\r\n");
}
