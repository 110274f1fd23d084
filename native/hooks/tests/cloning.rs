//! The Git action, with real git against a server on loopback.

use std::fs;

use pipeline_hooks::{Source, fetch_source};
use pipeline_model::actions::Catalog;
use pipeline_model::host::FakeHost;
use pipeline_model::{Map, Result, Secret, map};
use pipeline_test_support::optional_program;
use tempfile::TempDir;
use test_servers::{GitServer, Repository};

const TOKEN: &str = "t0ken-value";
const HEADER: &str = "Basic eC1hY2Nlc3MtdG9rZW46dDBrZW4tdmFsdWU=";

struct Fixture {
    server: GitServer,
    host: FakeHost,
    temporary: TempDir,
    first_commit: String,
}

impl Fixture {
    /// A server that demands the token, and whose `main` has had `version` say `first`, then `main`.
    fn start() -> Option<Self> {
        let server = GitServer::start(Some(HEADER))?;
        let first_commit = server.repository.commit(&[("version", "first")]);
        server.repository.commit(&[("version", "main")]);
        let temporary = TempDir::new().unwrap();
        let fixture = Self { server, host: FakeHost::new(), temporary, first_commit };
        for name in ["PATH", "SystemRoot"] {
            fixture.set(name, &std::env::var(name).unwrap_or_default());
        }
        fixture.set("TMPDIR", fixture.temporary.path().to_str().unwrap());
        for (name, value) in fixture.server.client_environment() {
            fixture.set(name, &value);
        }
        Some(fixture)
    }

    fn set(&self, name: &str, value: &str) {
        self.host.environment.borrow_mut().insert(name.to_owned(), value.to_owned());
    }

    fn fetch(&self, context: &Map) -> Result<Source> {
        fetch_source(&self.host, &Catalog::new(Vec::new(), "module".into()), "Git", None, context)
    }

    fn fetch_revision(&self, revision: &str) -> Result<Source> {
        self.fetch(&map! { "Url" => self.server.url(), "Token" => TOKEN, "Revision" => revision })
    }

    /// A path that is outside the repository's files and the temporary directory.
    fn scratch(&self, name: &str) -> String {
        self.server.certificate().with_file_name(name).to_str().unwrap().replace('\\', "/")
    }

    /// Adds a setting to the account's Git configuration.
    fn configure(&self, key: &str, value: &str) {
        let file = self.scratch("account");
        self.server.repository.git(&["config", "--file", &file, "--add", key, value]);
        self.set("GIT_CONFIG_GLOBAL", &file);
    }

    fn trust(&self, other: &GitServer) {
        let both = [&self.server, other].map(|server| fs::read(server.certificate()).unwrap());
        fs::write(self.server.certificate(), both.concat()).unwrap();
    }

    #[cfg(unix)]
    fn script(&self, name: &str, code: &str) -> String {
        let path = self.scratch(name);
        fs::write(&path, format!("#!/bin/sh\n{code}\n")).unwrap();
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
        path
    }

    fn directories_left(&self) -> usize {
        fs::read_dir(&self.temporary).unwrap().count()
    }
}

/// Commits a submodule without fetching it, and returns the new commit.
fn add_submodule(repository: &Repository, path: &str, url: &str, commit: &str) -> String {
    for (key, value) in [("path", path), ("url", url)] {
        repository.git(&[
            "config",
            "--file",
            ".gitmodules",
            &format!("submodule.{path}.{key}"),
            value,
        ]);
    }
    fs::create_dir_all(repository.folder().join(path)).unwrap();
    repository.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{commit},{path}")]);
    repository.commit(&[])
}

fn version(source: Result<Source>) -> String {
    let source = source.unwrap();
    fs::read_to_string(source.directory.join("version")).unwrap()
}

#[test]
fn a_clone_is_whole_private_logged_and_deleted() {
    let Some(fixture) = Fixture::start() else { return };
    let url = fixture.server.url();

    let source =
        fixture.fetch(&map! { "Path" => &*url, "Token" => Secret::secure_string(TOKEN) }).unwrap();

    let commit = fixture.server.repository.git(&["rev-parse", "HEAD"]);
    let line = format!(
        "[Clone-Repository] Cloned '{url}' at commit '{commit}' into '{}'.",
        source.directory.display()
    );
    assert_eq!(fixture.host.lines("info"), [line]);
    assert_eq!(source.provenance.commit, Some(commit));
    assert_eq!(source.provenance.repository.as_deref(), url.strip_prefix("https://"));
    assert!(!source.directory.join(".git/shallow").exists());
    assert!(!fs::read_to_string(source.directory.join(".git/config")).unwrap().contains("Basic"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&source.directory.metadata().unwrap()) & 0o777,
        0o700
    );
    drop(source);
    assert_eq!(fixture.directories_left(), 0);
}

#[test]
fn a_kept_clone_stays() {
    let Some(fixture) = Fixture::start() else { return };
    fixture.fetch_revision("").unwrap().keep();
    assert_eq!(fixture.directories_left(), 1);
}

#[test]
fn any_branch_tag_commit_or_ref_can_be_checked_out() {
    let Some(fixture) = Fixture::start() else { return };
    let (repository, first) = (&fixture.server.repository, &fixture.first_commit);
    repository.git(&["tag", "--annotate", "--message=Release", "v1", first]);
    repository.git(&["checkout", "-b", "feature/x"]);
    repository.commit(&[("version", "feature")]);
    repository.git(&["checkout", "--detach"]);
    let proposed = repository.commit(&[("version", "proposed")]);
    repository.git(&["update-ref", "refs/pull/7/merge", &proposed]);
    repository.git(&["checkout", "main"]);

    for (revision, expected) in [
        ("main", "main"),
        (" feature/x\n", "feature"),
        ("refs/heads/feature/x", "feature"),
        ("v1", "first"),
        (&first.to_uppercase(), "first"),
        (&first[..10], "first"),
        ("refs/pull/7/merge", "proposed"),
        (&proposed, "proposed"),
    ] {
        assert_eq!(version(fixture.fetch_revision(revision)), expected, "{revision}");
    }
}

#[test]
fn a_bad_revision_is_named_and_leaves_nothing_behind() {
    let Some(fixture) = Fixture::start() else { return };
    let (url, first) = (fixture.server.url(), &fixture.first_commit);
    fixture.server.repository.git(&["tag", "--annotate", "--message=Release", "v1", first]);
    let tag = fixture.server.repository.git(&["rev-parse", "v1"]);

    for (revision, start) in [
        ("-x", "Revision '-x' is not a valid branch, tag or commit: a revision may not begin with '-'.".to_owned()),
        // The name of a file, which git must not take for a path to restore.
        ("version", format!("Could not check out revision 'version' from '{url}'. fatal: ")),
        (&tag, format!("Revision verification failed for '{url}': expected HEAD '{tag}' but the clone is at '{first}'.")),
    ] {
        let error = fixture.fetch_revision(revision).unwrap_err();
        assert!(error.message.starts_with(&format!("[Clone-Repository] {start}")), "{error}");
        assert_eq!(fixture.directories_left(), 0);
    }
}

#[test]
fn a_refused_login_is_masked_and_leaves_nothing_behind() {
    let Some(fixture) = Fixture::start() else { return };
    let with_user = |user: &str| fixture.server.url().replace("://", &format!("://{user}@"));
    for user in ["me:hunter2", "hunter2"] {
        let error = fixture.fetch(&map! { "Url" => with_user(user) }).unwrap_err();
        let start = format!(
            "[Clone-Repository] git clone of '{}' failed with exit code 128. ",
            with_user("***")
        );
        assert!(error.message.starts_with(&start) && !error.message.contains("hunter2"), "{error}");
        assert!(error.help.is_some(), "{error}");
        assert_eq!(fixture.directories_left(), 0);
    }
}

#[test]
fn the_pipelines_token_is_sent_only_to_its_own_collection() {
    let Some(fixture) = Fixture::start() else { return };
    let context = map! { "Url" => fixture.server.url() };
    fixture.set("SYSTEM_ACCESSTOKEN", TOKEN);

    assert_eq!(fixture.fetch(&context).unwrap_err().code, "CloneFailed");
    assert_eq!(fixture.server.requests()[0].authorization, None);

    fixture.set("SYSTEM_COLLECTIONURI", &fixture.server.origin());
    assert_eq!(version(fixture.fetch(&context)), "main");
}

#[test]
fn the_token_follows_a_redirect_within_the_server() {
    let Some(fixture) = Fixture::start() else { return };
    let url = fixture.server.redirect_to(&fixture.server.url());
    assert_eq!(version(fixture.fetch(&map! { "Url" => url, "Token" => TOKEN })), "main");
}

#[test]
fn the_token_does_not_follow_a_redirect_to_another_server() {
    let (Some(fixture), Some(other)) = (Fixture::start(), GitServer::start(None)) else { return };
    other.repository.commit(&[("version", "other")]);
    fixture.trust(&other);
    let url = fixture.server.redirect_to(&other.url());

    assert_eq!(version(fixture.fetch(&map! { "Url" => url, "Token" => TOKEN })), "other");
    assert!(other.requests().iter().all(|request| request.authorization.is_none()));
}

#[test]
fn the_callers_git_settings_apply_but_not_the_callers_repository() {
    let Some(fixture) = Fixture::start() else { return };
    let repository = &fixture.server.repository;
    let certificate = fixture.host.environment.borrow_mut().remove("GIT_SSL_CAINFO").unwrap();
    fixture.set("GIT_CONFIG_COUNT", "1");
    fixture.set("GIT_CONFIG_KEY_0", "http.sslCAInfo");
    fixture.set("GIT_CONFIG_VALUE_0", &certificate);
    fixture.set("GIT_DIR", repository.folder().join(".git").to_str().unwrap());

    assert_eq!(version(fixture.fetch_revision(&fixture.first_commit)), "first");
    assert_eq!(repository.git(&["branch", "--show-current"]), "main");
}

#[test]
fn a_missing_url_or_git_is_named() {
    let catalog = Catalog::new(Vec::new(), "module".into());
    let message = |context| {
        fetch_source(&FakeHost::new(), &catalog, "git", None, &context).unwrap_err().to_string()
    };
    assert_eq!(
        message(map! { "Url" => " " }),
        "[Actions/Source/Git] No 'Url' supplied in the action context."
    );
    assert_eq!(message(map! { "Url" => "https://127.0.0.1/r" }), "git was not found on PATH.");
}

#[test]
fn a_name_is_never_taken_for_another_revision() {
    let Some(fixture) = Fixture::start() else { return };
    let (repository, first) = (&fixture.server.repository, &fixture.first_commit);
    assert_eq!(fixture.fetch_revision("origin").unwrap_err().code, "RevisionNotFound");
    repository.git(&["branch", "origin", first]);
    repository.git(&["branch", "release"]);
    repository.git(&["tag", "release", first]);

    let refusal = fixture.fetch_revision("release").unwrap_err().to_string();
    assert!(refusal.contains("'refs/tags/release'") && refusal.contains("'refs/heads/release'"));
    for (revision, expected) in
        [("origin", "first"), ("refs/tags/release", "first"), ("refs/heads/release", "main")]
    {
        assert_eq!(version(fixture.fetch_revision(revision)), expected, "{revision}");
    }
}

#[test]
fn a_refused_token_leaves_the_stored_login_alone_and_no_token_uses_it() {
    let Some(fixture) = Fixture::start() else { return };
    let (url, store) = (fixture.server.url(), fixture.scratch("credentials"));
    let login = fixture.server.origin().replace("://", &format!("://x-access-token:{TOKEN}@"));
    fs::write(&store, format!("{login}\n")).unwrap();
    fixture.configure("credential.helper", &format!("store --file '{store}'"));

    let refused = fixture.fetch(&map! { "Url" => &*url, "Token" => "expired" });

    assert_eq!(refused.unwrap_err().code, "CloneFailed");
    assert_eq!(fs::read_to_string(&store).unwrap().trim(), login);
    for url in [url.clone(), url.replace("://", "://x-access-token@")] {
        assert_eq!(version(fixture.fetch(&map! { "Url" => url })), "main");
    }
}

#[cfg(unix)]
#[test]
fn a_refused_token_prompts_no_one() {
    let Some(fixture) = Fixture::start() else { return };
    let asked = fixture.scratch("asked");
    let program = fixture.script("ask", &format!("echo \"$1\" >>'{asked}'; echo wrong"));
    fixture.configure("core.askPass", &program);
    fixture.set("SSH_ASKPASS", &program);
    fixture.set("GIT_ASKPASS", &program);

    fixture.fetch(&map! { "Url" => fixture.server.url(), "Token" => "expired" }).unwrap_err();
    assert!(!fs::exists(&asked).unwrap());

    fixture.fetch(&map! { "Url" => fixture.server.url() }).unwrap_err();
    assert!(fs::exists(&asked).unwrap());
}

#[test]
fn our_header_replaces_a_configured_one_and_the_others_stay() {
    for scope in ["", "{origin}/.", "{origin}/estate.", "{origin}/estate/."] {
        let Some(fixture) = Fixture::start() else { return };
        let key =
            format!("http.{}extraHeader", scope.replace("{origin}", &fixture.server.origin()));
        fixture.configure(&key, "AUTHORIZATION: bearer stale");
        fixture.configure(&key, "X-Gateway: open");
        fixture.configure("http.https://example.test/.extraHeader", "X-Elsewhere: closed");

        assert_eq!(version(fixture.fetch_revision("")), "main", "{scope}");
        for request in fixture.server.requests() {
            assert_eq!(request.authorization.as_deref(), Some(HEADER), "{scope}");
            let extra = request.header_names.iter().filter(|name| name.starts_with("X-"));
            assert_eq!(extra.collect::<Vec<_>>(), ["X-Gateway"], "{scope}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_token_in_the_url_reaches_no_command_line_message_or_file() {
    let Some(fixture) = Fixture::start() else { return };
    let Some(by_name) = GitServer::start(Some("Basic dDBrZW4tdmFsdWU6")) else { return };
    by_name.repository.commit(&[("version", "by name")]);
    fixture.trust(&by_name);
    // The trace has the arguments of git and of every program that it starts.
    let trace = fixture.scratch("trace");
    fixture.set("GIT_TRACE", &trace);

    for (server, user, signs_in) in [
        (&fixture.server, format!("x-access-token:{TOKEN}"), true),
        (&fixture.server, TOKEN.to_owned(), false),
        (&by_name, TOKEN.to_owned(), true),
        (&by_name, format!("{TOKEN}:x-oauth-basic"), false),
    ] {
        let fetched =
            fixture.fetch(&map! { "Url" => server.url().replace("://", &format!("://{user}@")) });

        assert_eq!(fetched.is_ok(), signs_in, "{user}");
        let shown = match &fetched {
            Ok(source) => fs::read_to_string(source.directory.join(".git/config")).unwrap(),
            Err(error) => error.to_line(),
        };
        let traced = fs::read_to_string(&trace).unwrap();
        assert!(traced.contains("remote-https"));
        let seen = format!("{shown}{traced}{fetched:?}{:?}", fixture.host.lines("info"));
        assert!(!seen.contains(TOKEN), "{seen}");
    }
}

#[test]
fn submodules_are_fetched_with_the_token_only_from_the_same_server() {
    let (Some(fixture), Some(other)) = (Fixture::start(), GitServer::start(None)) else { return };
    fixture.trust(&other);
    let public = other.repository.commit(&[("version", "public")]);
    let roles = fixture.server.add_repository("roles");
    roles.commit(&[("version", "pinned")]);
    let pinned = add_submodule(&roles, "Public", &other.url(), &public);
    roles.commit(&[("version", "later")]);
    add_submodule(&fixture.server.repository, "Shared Roles", "../roles", &pinned);

    let source = fixture.fetch_revision("").unwrap();

    let read = |path| fs::read_to_string(source.directory.join(path)).unwrap();
    assert_eq!(read("Shared Roles/version"), "pinned");
    assert_eq!(read("Shared Roles/Public/version"), "public");
    assert!(other.requests().iter().all(|request| request.authorization.is_none()));
}

#[test]
fn a_submodule_that_cannot_be_fetched_is_named_unless_it_is_not_wanted() {
    let Some(fixture) = Fixture::start() else { return };
    let (repository, commit) = (&fixture.server.repository, &fixture.first_commit);
    for (url, code) in [("../gone", "CloneFailed"), ("file:///srv/roles", "InsecureGitUrl")] {
        add_submodule(repository, "Roles", url, commit);
        let error = fixture.fetch_revision("").unwrap_err();
        assert!(error.code == code && error.message.ends_with("the submodule 'Roles'."), "{error}");
    }
    repository.git(&["config", "--file", ".gitmodules", "submodule.Roles.update", "none"]);
    repository.commit(&[]);
    assert_eq!(version(fixture.fetch_revision("")), "main");
}

#[test]
fn a_large_file_is_fetched_with_the_token_or_the_clone_fails() {
    // The SHA-256 of `hello`.
    const ID: &str = "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824";
    let Some(fixture) = Fixture::start() else { return };
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{ID}\nsize 5\n");
    fixture.server.repository.commit(&[("version", &pointer)]);
    fixture.server.repository.commit(&[(".gitattributes", "version filter=lfs -text")]);

    let error = fixture.fetch_revision("").unwrap_err().to_string();
    assert!(error.contains("'version'") && error.contains("Git LFS pointer"), "{error}");

    let Some(_) = optional_program("git-lfs") else { return };
    let link = format!("{}/objects/{ID}", fixture.server.origin());
    let batch = format!(
        r#"{{"objects":[{{"oid":"{ID}","size":5,"actions":{{"download":{{"href":"{link}"}}}}}}]}}"#
    );
    fixture.server.serve_file("/estate.git/info/lfs/objects/batch", &batch);
    fixture.server.serve_file(&format!("/objects/{ID}"), "hello");
    assert_eq!(version(fixture.fetch_revision("")), "hello");
}
