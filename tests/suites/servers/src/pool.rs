//! Web servers behind a real haproxy.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use pipeline_test_support::{Sandbox, optional_program};

use crate::listener::Listener;

/// It answers with the text of its folder's file `running`, and with 503 while that is absent or `broken`.
pub struct WebServer {
    pub name: String,
    pub root: PathBuf,
    listener: Listener,
}

/// It makes no health check and no second try, so a request to a server that is down fails.
pub struct Haproxy {
    /// The Unix socket on which it serves HTTP.
    pub front: PathBuf,
    /// That of its runtime API. The backend is `web`.
    pub admin: PathBuf,
    process: Child,
}

impl WebServer {
    pub fn start(sandbox: &Sandbox, name: &str, release: &str) -> Self {
        let running = sandbox.write(&format!("{name}/running"), release);
        let root = running.parent().unwrap().to_owned();
        let listener = Listener::start(move |mut stream: &TcpStream| {
            BufReader::new(stream).lines().map_while(Result::ok).find(String::is_empty);
            let release = fs::read_to_string(&running).ok().filter(|it| it != "broken");
            let (status, body) = release.map_or(("503 Down", String::new()), |it| ("200 OK", it));
            _ = write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        });
        Self { name: name.to_owned(), root, listener }
    }

    pub fn port(&self) -> u16 {
        self.listener.port
    }
}

impl Haproxy {
    /// Starts it, or reports the test as skipped. It is ready once its sockets are there.
    pub fn start(sandbox: &Sandbox, servers: &[WebServer]) -> Option<Self> {
        let program =
            which::which("/usr/sbin/haproxy").ok().or_else(|| optional_program("haproxy"))?;
        let (front, admin) = (sandbox.path("front.sock"), sandbox.path("admin.sock"));
        let members =
            servers.iter().map(|it| format!("server {} 127.0.0.1:{}\n", it.name, it.port()));
        let configuration = format!(
            "global\nmaxconn 100\nstats socket {} level admin\n\
             listen web\nmode http\nbind {}\nbalance roundrobin\nretries 0\n\
             timeout connect 60s\ntimeout client 60s\ntimeout server 60s\n{}",
            admin.display(),
            front.display(),
            members.collect::<String>()
        );
        let mut command = Command::new(program);
        command.args(["-db", "-q", "-f"]).arg(sandbox.write("haproxy.cfg", configuration));
        Some(Self { front, admin, process: command.stdin(Stdio::null()).spawn().unwrap() })
    }
}

impl Drop for Haproxy {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
