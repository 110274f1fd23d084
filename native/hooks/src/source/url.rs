//! Which URLs may be cloned, and how a message may show one.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pipeline_model::{Category, Diagnostic, Result};
use regex::{Captures, Regex};

static URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^ (?<scheme> [A-Za-z][A-Za-z0-9+.-]* ) ://
          (?: (?<user> [^/?\#\\\s]* ) @ )?
          (?<address> (?<host> [A-Za-z0-9][A-Za-z0-9._-]* | \[ [0-9A-Fa-f:.]+ \] ) (?: :[0-9]{1,5} )? )
          (?<path> / [^[:cntrl:]]* )? $",
    )
});

static SCP_LIKE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^[A-Za-z0-9][A-Za-z0-9._-]*@[A-Za-z0-9][A-Za-z0-9._-]*:[^[:cntrl:]-][^[:cntrl:]]*$")
});

static QUOTED_URL: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z]+://\S+@[^\s']+"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// A URL that passed the rules. It has no `Debug`, because it may hold a password.
pub(super) struct GitUrl {
    /// For git's command line, and so without a password, or over https any user.
    pub(super) argument: String,
    pub(super) masked: String,
    /// Absent for SSH.
    pub(super) https: Option<Https>,
}

pub(super) struct Https {
    pub(super) host: String,
    /// `https://host[:port]`
    pub(super) origin: String,
    /// The `user` or `user:password` that the URL was written with.
    pub(super) user: Option<Vec<u8>>,
}

impl GitUrl {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let masked = mask_url(text);
        if SCP_LIKE.is_match(text) {
            return Ok(Self { argument: text.to_owned(), masked, https: None });
        }
        let scheme = scheme_of(text).ok_or_else(|| invalid(&masked))?;
        if scheme != "https" && scheme != "ssh" {
            return Err(forbidden_scheme(&scheme));
        }
        let parts = URL.captures(text).ok_or_else(|| invalid(&masked))?;
        let (user, address, path) = (part(&parts, "user"), &parts["address"], part(&parts, "path"));
        if scheme == "ssh" {
            if user.starts_with('-') {
                return Err(invalid(&masked));
            }
            let name = user.split(':').next().unwrap_or_default();
            return Ok(Self { argument: join("ssh", name, address, path), masked, https: None });
        }
        // Git appends to the path, so a query cannot work, and one is likely to hold a token.
        if path.contains('?') {
            return Err(invalid(&masked));
        }
        let user = (!user.is_empty()).then(|| percent_decode_str(user).collect());
        // Azure DevOps project names often hold spaces, which curl refuses in a URL.
        let argument = join("https", "", address, &path.replace(' ', "%20"));
        let host = parts["host"].to_ascii_lowercase();
        let origin = join("https", "", address.trim_end_matches(":443"), "").to_ascii_lowercase();
        Ok(Self { argument, masked, https: Some(Https { host, origin, user }) })
    }
}

/// Fails for a URL that would not be cloned.
pub fn check_git_url(text: &str) -> Result<()> {
    GitUrl::parse(text).map(drop)
}

/// Whether `text` names a repository to clone rather than a directory. The clone may still refuse it.
pub fn is_git_url(text: &str) -> bool {
    let is_remote = |scheme: String| ["http", "https", "ssh", "git", "ftp"].contains(&&*scheme);
    let text = text.trim();
    scheme_of(text).is_some_and(is_remote) || text.contains('@') && SCP_LIKE.is_match(text)
}

/// `text` as a message may show it: without the user part and query of an http(s) URL, or any
/// other's password.
pub fn mask_url(text: &str) -> String {
    let masked = mask_user(text);
    match masked.split_once('?') {
        Some((before, _)) if is_web(text) => format!("{before}?***"),
        _ => masked,
    }
}

fn is_web(text: &str) -> bool {
    scheme_of(text.trim_start()).is_some_and(|scheme| scheme.starts_with("http"))
}

fn mask_user(text: &str) -> String {
    let start = text.find("://").map_or(0, |index| index + 3);
    // In a malformed URL the password may hold anything, so all before the last `@` is suspect.
    let end = match text.rfind('@') {
        Some(_) if let Some(parts) = URL.captures(text) => {
            parts.name("user").map(|user| user.end())
        }
        Some(_) if SCP_LIKE.is_match(text) || text.get(1..2) == Some(":") => None,
        last => last,
    };
    let Some(end) = end.filter(|end| *end > start) else { return text.to_owned() };
    let shown = match text[start..end].find(':') {
        _ if is_web(text) => start,
        Some(colon) => start + colon + 1,
        None => return text.to_owned(),
    };
    format!("{}***{}", &text[..shown], &text[end..])
}

/// A program's `output` with [`mask_url`] applied to each URL in it.
pub(super) fn mask_urls_in(output: &str) -> String {
    QUOTED_URL.replace_all(output, |url: &Captures<'_>| mask_url(&url[0])).into_owned()
}

/// What names a repository however it is reached: `host[:port]/path`, without a login or `.git`.
pub(super) fn identity(url: &str) -> String {
    let url = url.trim();
    let (address, path) = match url.split_once("://") {
        Some(_) if let Some(parts) = URL.captures(url) => {
            (part(&parts, "address"), part(&parts, "path"))
        }
        Some((_, rest)) => ("", rest.rsplit('@').next().unwrap_or_default()),
        None => url.rsplit('@').next().and_then(|rest| rest.split_once(':')).unwrap_or(("", url)),
    };
    let address = address.trim_end_matches(":443").trim_end_matches(":22").to_ascii_lowercase();
    let path = percent_decode_str(path.split('?').next().unwrap_or_default()).decode_utf8_lossy();
    let path = path.trim_matches('/').trim_end_matches(".git");
    // Azure DevOps spells one repository in two ways.
    let in_azure = path.strip_prefix("v3/").and_then(|path| path.rsplit_once('/'));
    match in_azure.filter(|_| address == "ssh.dev.azure.com") {
        Some((project, name)) => format!("dev.azure.com/{project}/_git/{name}"),
        None => format!("{address}/{path}"),
    }
}

pub(super) fn host_of(url: &str) -> Option<String> {
    Some(URL.captures(url.trim())?["host"].to_ascii_lowercase())
}

fn scheme_of(text: &str) -> Option<String> {
    let (scheme, _) = text.split_once("://")?;
    let well_formed = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c));
    well_formed.then(|| scheme.to_ascii_lowercase())
}

fn part<'a>(parts: &Captures<'a>, name: &str) -> &'a str {
    parts.name(name).map_or("", |found| found.as_str())
}

fn join(scheme: &str, user: &str, address: &str, path: &str) -> String {
    let separator = if user.is_empty() { "" } else { "@" };
    format!("{scheme}://{user}{separator}{address}{path}")
}

fn invalid(masked: &str) -> Diagnostic {
    let message = format!(
        "[Assert-SecureGitUrl] The specified Git URL is invalid: '{}'.",
        masked.replace(char::is_control, " ")
    );
    Diagnostic::error("InvalidGitUrl", message)
        .category(Category::InvalidArgument)
        .help("Write https://host/path, ssh://host/path or user@host:path. For a directory, use -Source Local.")
}

fn forbidden_scheme(scheme: &str) -> Diagnostic {
    let message = format!(
        "[Assert-SecureGitUrl] The '{scheme}' scheme is not permitted for a configuration repository; use https or ssh. A configuration runs as trusted code, so its server must be authenticated."
    );
    Diagnostic::error("InsecureGitUrl", message).category(Category::SecurityError)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepted_urls_reach_git_without_a_password() {
        for (text, argument) in [
            (" HTTPS://example.test/a.git\n", "https://example.test/a.git"),
            (
                "https://org@example.test:8443/My Project/r",
                "https://example.test:8443/My%20Project/r",
            ),
            ("https://me:p@ss@example.test/r", "https://example.test/r"),
            ("https://[::1]/r", "https://[::1]/r"),
            ("ssh://git:pass@example.test:22/r", "ssh://git@example.test:22/r"),
            ("git@example.test:team/r.git", "git@example.test:team/r.git"),
        ] {
            assert_eq!(GitUrl::parse(text).unwrap().argument, argument);
        }
    }

    #[test]
    fn other_urls_are_refused() {
        let code = |text| GitUrl::parse(text).err().map(|error| error.code);
        for text in ["http://example.test/r", "git://example.test/r", "file:///srv/r"] {
            assert_eq!(code(text), Some("InsecureGitUrl"), "{text}");
        }
        for text in [
            "estate",
            "--quiet",
            "-u@example.test:r",
            "git@-v:r",
            "git@example.test:-r",
            "ssh://-v/r",
            "ssh://-v@example.test/r",
            "https://",
            "https://one.test#@two.test/r",
            "https://example.test/r\nmore",
            "ext::helper",
            "https://example.test/r?access_token=t0ken",
        ] {
            assert_eq!(code(text), Some("InvalidGitUrl"), "{text}");
        }
    }

    #[test]
    fn masks_what_may_be_secret_and_nothing_else() {
        for (text, masked) in [
            ("https://token@example.test/r", "https://***@example.test/r"),
            (" http://me:p@ss@example.test/r@v1", " http://***@v1"),
            ("http://me:p@ss@example.test/r@v1", "http://***@example.test/r@v1"),
            ("https://me:pa/ss#@example.test/r", "https://***@example.test/r"),
            ("https://example.test/r?access_token=t0ken", "https://example.test/r?***"),
            ("ssh://me:pass@example.test/r", "ssh://me:***@example.test/r"),
            ("me:pass@example.test:r", "me:***@example.test:r"),
        ] {
            assert_eq!(mask_url(text), masked);
        }
        for text in [
            "https://example.test/r@v1",
            "ssh://git@example.test/r",
            "git@example.test:r@2",
            r"C:\ci@2",
            "a@b://",
        ] {
            assert_eq!(mask_url(text), text);
        }
    }

    #[test]
    fn a_repository_has_one_identity_without_a_login() {
        for url in [
            "https://me:p@ss@Example.test:443/team/my%20estate.git/",
            "https://t0ken@example.test/team/my estate?access_token=t0ken",
            "ssh://git@example.test:22/team/my estate.git",
            "git@example.test:team/my estate.git",
            "example.test:team/my estate",
        ] {
            assert_eq!(identity(url), "example.test/team/my estate", "{url}");
        }
        assert_eq!(
            identity("git@ssh.dev.azure.com:v3/org/project/r"),
            identity("https://org@dev.azure.com/org/project/_git/r")
        );
        assert_eq!(identity("https://me:pa/ss#@example.test/r"), "/example.test/r");
        assert_eq!(identity("/srv/estate.git"), identity("file:///srv/estate"));
    }

    #[test]
    fn tells_urls_from_directories() {
        assert!(["ftp://h/r", "HTTP://h/r", "git@h:r"].into_iter().all(is_git_url));
        assert!(!["./ci@2", r"C:\estate", "file:///srv/r"].into_iter().any(is_git_url));
    }
}
