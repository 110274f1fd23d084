//! Having a shell start the resource server: the runner's side of `start.sh`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use pipeline_model::{Diagnostic, Host, Result, Text, sh_word};
use pipeline_plan::Address;
use pipeline_process::Command;
use pipeline_protocol::{Line, PROGRAM, READY, copy_name};

use super::builds::{Builds, Obstacle};
use super::program::{Program, ServerProgram, Transcript};
use crate::FarEnd;
use crate::account::{Account, BECOME};
use crate::refusal::{Refusal, show_greeting};
use crate::ssh::heartbeat;

const SCRIPT: &str = include_str!("start.sh");

const LONGEST_LINE: u64 = 4096;
const UPLOAD_CHUNK: u64 = 64 * 1024;
const WATCH_INTERVAL: Duration = Duration::from_millis(25);

/// A command that gives a shell on the target.
pub(super) struct Shell<'a> {
    pub program: &'a Path,
    pub arguments: Vec<String>,
    pub computer_name: &'a str,
    pub address: &'a Address,
    /// The account that the shell is to become first.
    pub account: Option<&'a Account>,
    /// For the first answer. A slow upload may take longer, as long as it never stalls for as long.
    pub deadline: Instant,
}

pub(super) enum NotStarted {
    /// No shell has answered.
    Refused(Refusal),
    /// It is another system's, of which this is the name.
    Foreign(String),
    Hindered(Obstacle),
}

/// What the conversation's thread tells. When the shell ends without a word on why, so does the thread.
enum News {
    Progress,
    Ready(Line),
    Over(NotStarted),
}

/// It blocks, so it runs on a thread, which the end of the program frees.
struct Conversation {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    transcript: Transcript,
    builds: Builds,
    must_be_root: bool,
    account: Option<Account>,
    id: Text,
    heartbeat: Duration,
    news: Sender<News>,
}

impl Shell<'_> {
    /// The other account's failure is an error at once: the machine is known to be reachable.
    pub(super) fn start(
        self,
        host: &dyn Host,
        builds: &Builds,
    ) -> Result<Result<ServerProgram, NotStarted>> {
        let (Some(account), address) = (self.account, self.address) else {
            return self.converse(host, builds);
        };
        let name = self.computer_name;
        let cause = match self.converse(host, builds)? {
            Ok(server) => return Ok(Ok(server)),
            Err(NotStarted::Refused(refusal)) => refusal.cause(address, FarEnd::ResourceServer),
            Err(NotStarted::Foreign(system)) => format!("Its system is '{system}'."),
            Err(NotStarted::Hindered(Obstacle { cause, advice })) => format!("{cause}. {advice}"),
        };
        Err(account.refused(name, Diagnostic::error("RunAsFailed", cause)))
    }

    fn converse(
        self,
        host: &dyn Host,
        builds: &Builds,
    ) -> Result<Result<ServerProgram, NotStarted>> {
        host.cancellation().check()?;
        host.verbose(|| {
            format!("Starting {} {}", self.program.display(), self.arguments.join(" "))
        });
        let child = Command::new(host, self.program).args(&self.arguments).start()?;
        let (mut program, (news, heard)) = (Program::new(self.program, child), mpsc::channel());
        let id = Text::from(format!("{:016x}", fastrand::u64(..)));
        let conversation = Conversation {
            input: program.child.stdin.take().expect("it has pipes"),
            output: BufReader::new(program.child.stdout.take().expect("it has pipes")),
            transcript: program.transcript.clone(),
            builds: builds.clone(),
            must_be_root: self.address.sudo && self.account.is_none(),
            account: self.account.cloned(),
            id: id.clone(),
            heartbeat: heartbeat(self.address),
            news,
        };
        thread::spawn(move || conversation.hold());

        let patience = self.deadline.saturating_duration_since(Instant::now());
        let mut deadline = self.deadline;
        let not_started = loop {
            match heard.recv_timeout(WATCH_INTERVAL) {
                Ok(News::Ready(line)) => {
                    show_greeting(host, &program.transcript.take());
                    return Ok(Ok(ServerProgram::new(
                        self.computer_name.into(),
                        id,
                        line,
                        program,
                    )));
                }
                Ok(News::Progress) => deadline = Instant::now() + patience,
                Ok(News::Over(why)) => break why,
                Err(RecvTimeoutError::Disconnected) => {
                    let (exit_code, cause) = program.ending();
                    break NotStarted::Refused(Refusal::Ended { exit_code, cause });
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if host.cancellation().is_cancelled() || Instant::now() > deadline {
                _ = program.child.kill();
                let transcript = program.transcript.take();
                break NotStarted::Refused(Refusal::TimedOut { transcript });
            }
        };
        // Ctrl+C on a terminal ends the program too.
        host.cancellation().check().map(|()| Err(not_started))
    }
}

impl Conversation {
    fn hold(mut self) {
        let ending = match self.follow_script() {
            Ok(Ok(())) => News::Ready(Line::open(self.output, self.input, Some(self.heartbeat))),
            Ok(Err(why)) => News::Over(why),
            Err(_) => return,
        };
        _ = self.news.send(ending);
    }

    /// The outer error is the end of the shell's streams.
    fn follow_script(&mut self) -> io::Result<Result<(), NotStarted>> {
        // What has refused to start a shell says why on its output.
        let first = self.account.as_ref().map_or(SCRIPT.to_owned(), shell_of);
        _ = self.input.write_all(first.as_bytes());
        let (mut build, mut unusable) = (None, Vec::new());
        loop {
            let line = self.next_of_ours()?;
            let words: Vec<_> = line.splitn(3, ' ').skip(1).collect();
            match (&words[..], &build) {
                _ if line == READY => return Ok(Ok(())),
                (["become"], None) => self.input.write_all(SCRIPT.as_bytes())?,
                (["system", printed], None) => match self.choose_build(printed) {
                    Ok((path, answer)) => {
                        self.input.write_all(answer.as_bytes())?;
                        build = Some(path);
                    }
                    Err(why) => return Ok(Err(why)),
                },
                (["send"], Some(build)) => self.upload(build)?,
                (["unusable", why], _) => unusable.push((*why).to_owned()),
                (["nowhere"], _) => return Ok(Err(NotStarted::Hindered(no_place(&unusable)))),
                _ => return Err(io::ErrorKind::InvalidData.into()),
            }
        }
    }

    /// A banner and the account's start-up files may write lines of their own.
    fn next_of_ours(&mut self) -> io::Result<String> {
        loop {
            let mut line = Vec::new();
            if self.output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let text = String::from_utf8_lossy(&line);
            if text.strip_prefix(PROGRAM).is_some_and(|rest| rest.starts_with(": ")) {
                return Ok(text.trim_end().to_owned());
            }
            self.transcript.add(&line);
        }
    }

    /// The build for what `id -u` and `uname -sm` have printed, and the line that tells the shell of it.
    fn choose_build(&self, printed: &str) -> Result<(PathBuf, String), NotStarted> {
        let (account, names) = printed.split_once(' ').unwrap_or_default();
        if self.must_be_root && account != "0" {
            return Err(NotStarted::Hindered(not_root(account)));
        }
        let Some(("Linux", architecture)) = names.split_once(' ') else {
            return Err(NotStarted::Foreign(names.to_owned()));
        };
        let path = self.builds.find("Linux", architecture).map_err(NotStarted::Hindered)?;
        let (id, seconds) = (&self.id, self.heartbeat.as_secs());
        let answer = copy_name(&path)
            .and_then(|name| Ok(format!("{name} {} {id} {seconds}\n", path.metadata()?.len())));
        let answer = answer.map_err(|error| {
            NotStarted::Hindered(Obstacle {
                cause: format!("'{}' cannot be read: {error}", path.display()),
                advice: "Install the module again.".to_owned(),
            })
        })?;
        Ok((path, answer))
    }

    fn upload(&mut self, build: &Path) -> io::Result<()> {
        let file = File::open(build)?;
        while io::copy(&mut (&file).take(UPLOAD_CHUNK), &mut self.input)? > 0 {
            _ = self.news.send(News::Progress);
        }
        Ok(())
    }
}

/// The script that gives way to a shell of `account`. That asks for its own, since the first reads ahead.
fn shell_of(account: &Account) -> String {
    let name = sh_word(account.name());
    format!("{BECOME}become {name} /bin/sh -c 'echo; echo {PROGRAM}: become; exec /bin/sh'\n")
}

fn no_place(reasons: &[String]) -> Obstacle {
    Obstacle {
        cause: format!("There is no folder from which it can run. {}", reasons.join("; ")),
        advice: "Give the account a home folder of its own, with 10 MB free, from which programs may run."
            .to_owned(),
    }
}

fn not_root(account: &str) -> Obstacle {
    Obstacle {
        cause: format!(
            "With 'sudo: true' its shell runs as the account {account}, and not as root"
        ),
        advice:
            "Look for a start-up file that starts another shell, and for runas_default in sudoers."
                .to_owned(),
    }
}
