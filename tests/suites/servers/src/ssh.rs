//! A real `sshd` with keys of its own, behind which no restart is real.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use pipeline_test_support::{Outcome, Sandbox, optional_program, pwsh, skip};
use serde_json::json;
use tempfile::TempDir;

use crate::listener::Listener;

const FAR_SIDE_SCRIPTS: [(&str, &str); 4] = [
    ("bin/pwsh", include_str!("far_side/pwsh")),
    ("bin/shutdown", include_str!("far_side/shutdown")),
    ("bin/cat", include_str!("far_side/cat")),
    ("bin/sysctl", include_str!("far_side/sysctl")),
];

/// The program itself: the `pwsh` on `PATH` may be a script that needs a full `PATH` to start it.
static POWERSHELL: LazyLock<String> = LazyLock::new(|| {
    let arguments = ["-NoProfile", "-Command", "[Environment]::ProcessPath"];
    Outcome::of(Command::new(pwsh()).args(arguments)).stdout.trim().to_owned()
});

/// The far side is this machine, so it must never find the real `shutdown`: its `PATH` holds only
/// stand-ins unless a test adds to its end. Every session starts through the `pwsh` among them, also
/// under sudo, and that refuses to start without the others. A resource server finds them first too,
/// but not under sudo: that is for test hosts.
pub struct SshServer {
    listener: Listener,
    folder: TempDir,
}

/// What the far side does when it is told to restart.
#[derive(Clone, Copy, Debug)]
pub enum Restart {
    /// The command fails. This is how a server starts out.
    Refused,
    /// The command succeeds and nothing happens.
    Ignored,
    /// The session dies. The next one finds the old boot, the one after that cannot connect, and
    /// the third finds a new boot.
    Simulated,
}

impl SshServer {
    /// Starts the server, or reports the test as skipped.
    pub fn start(sandbox: &Sandbox) -> Option<Self> {
        let sshd = find_sshd()?;
        let folder = TempDir::with_prefix_in("sshd", sandbox.root()).unwrap();
        make_keys(&optional_program("ssh-keygen")?, folder.path());
        write_configuration(folder.path());
        let root = folder.path().to_owned();
        let listener = Listener::start(move |stream| serve(&sshd, &root, stream));
        let server = Self { listener, folder };
        let host_key = server.read("host-key.pub");
        fs::write(server.path("known-hosts"), format!("[127.0.0.1]:{} {host_key}", server.port()))
            .unwrap();
        server.set_env("HOME", server.folder.path());
        server.set_env("PIPELINERUNNER_STATE_DIRECTORY", server.state());
        server.set_env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        server.set_env("FAR_PWSH", &*POWERSHELL);
        if let Some(dotnet) = std::env::var_os("DOTNET_ROOT") {
            server.set_env("DOTNET_ROOT", dotnet);
        }
        server.on_restart(Restart::Refused);
        Some(server)
    }

    pub fn port(&self) -> u16 {
        self.listener.port
    }

    /// Sets a variable for later sessions. `PATH` goes behind the stand-ins.
    pub fn set_env(&self, name: &str, value: impl AsRef<OsStr>) {
        let name = if name == "PATH" { "FAR_PATH" } else { name };
        let value = value.as_ref().to_string_lossy().replace('\'', r"'\''");
        let mut file =
            File::options().create(true).append(true).open(self.path("environment")).unwrap();
        writeln!(file, "export {name}='{value}'").unwrap();
    }

    pub fn on_restart(&self, restart: Restart) {
        self.set_env("FAR_RESTART", format!("{restart:?}"));
    }

    /// The `target` block that reaches this server. As text it is JSON, and so also YAML.
    pub fn target(&self) -> serde_json::Value {
        json!({
            "action": "SSH",
            "computerName": "127.0.0.1",
            "port": self.port(),
            "keyFilePath": self.path("client-key"),
            "powershellPath": self.powershell(),
            "options": {
                "UserKnownHostsFile": self.path("known-hosts"),
                "IdentitiesOnly": true,
                "IdentityAgent": "none",
            },
        })
    }

    /// What stands for PowerShell there. It is also the `pwsh` on the server's `PATH`.
    pub fn powershell(&self) -> PathBuf {
        self.path("bin/pwsh")
    }

    /// The home folder of every session.
    pub fn home(&self) -> &Path {
        self.folder.path()
    }

    /// What stands for its `/var/tmp`, so that each server is a machine of its own.
    pub fn state(&self) -> PathBuf {
        self.path("state")
    }

    /// Lets sessions of any account work, and write to the sandbox's folder.
    #[cfg(unix)]
    pub fn open_to_all_accounts(&self, sandbox: &Sandbox) {
        File::options().create(true).append(true).open(self.path("sessions")).unwrap();
        for path in [sandbox.root(), self.home(), &self.path("sessions")] {
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o777)).unwrap();
        }
        // Each would close its cache folder in the shared home to the others.
        for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            let mut file = File::options().append(true).open(self.path("environment")).unwrap();
            writeln!(file, "export {name}=\"$HOME/xdg-$(/usr/bin/id -u)\"").unwrap();
        }
    }

    /// Adds lines to `sshd_config` for later connections. They come first, and so they win.
    pub fn configure(&self, lines: &str) {
        fs::write(self.path("sshd_config"), format!("{lines}\n{}", self.read("sshd_config")))
            .unwrap();
    }

    /// How often it has been dialled.
    pub fn connections(&self) -> usize {
        self.read("connections").lines().count()
    }

    /// What sshd has logged.
    pub fn log(&self) -> String {
        self.read("log")
    }

    /// An `ssh` command line that this server accepts, for `GIT_SSH_COMMAND`.
    pub fn client_command(&self) -> String {
        let folder = self.folder.path().display();
        format!(
            "ssh -F none -i '{folder}/client-key' -o BatchMode=yes -o 'UserKnownHostsFile={folder}/known-hosts'"
        )
    }

    /// The process id of each PowerShell that has answered a session, oldest first.
    pub fn sessions(&self) -> Vec<u32> {
        self.read("sessions").lines().map(|id| id.parse().unwrap()).collect()
    }

    /// The arguments of each call of the restart command.
    pub fn restarts(&self) -> Vec<String> {
        self.read("restarts").lines().map(str::to_owned).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }
}

impl Drop for SshServer {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("sshd logged:\n{}", self.read("log"));
        }
    }
}

fn find_sshd() -> Option<PathBuf> {
    if cfg!(windows) {
        skip("the SSH server needs a Unix shell");
        return None;
    }
    let sshd = which::which("/usr/sbin/sshd").ok().or_else(|| optional_program("sshd"))?;
    // Debian's sshd, run by root, wants the empty folder that its service would have made.
    _ = fs::create_dir("/run/sshd");
    Some(sshd)
}

fn make_keys(keygen: &Path, folder: &Path) {
    for key in ["host-key", "client-key"] {
        let arguments = ["-q", "-t", "ed25519", "-N", "", "-f", key];
        assert!(
            Command::new(keygen).args(arguments).current_dir(folder).status().unwrap().success()
        );
    }
}

fn write_configuration(folder: &Path) {
    let root = folder.display();
    let configuration = format!(
        "HostKey {root}/host-key\n\
         AuthorizedKeysFile {root}/client-key.pub\n\
         AuthenticationMethods publickey\n\
         PermitRootLogin prohibit-password\n\
         PermitUserRC no\n\
         DisableForwarding yes\n\
         StrictModes no\n\
         SetEnv PATH={root}/bin:/usr/bin:/bin:/usr/local/bin HOME={root} FAR_SIDE={root} \
         PIPELINERUNNER_STATE_DIRECTORY={root}/state\n"
    );
    for (name, text) in
        [("sshd_config", &*configuration), ("stage", "up\n"), ("boot-id", "boot-0\n")]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    fs::create_dir(folder.join("bin")).unwrap();
    fs::create_dir(folder.join("state")).unwrap();
    #[cfg(unix)]
    fs::set_permissions(folder.join("state"), std::os::unix::fs::PermissionsExt::from_mode(0o1777))
        .unwrap();
    for (name, script) in FAR_SIDE_SCRIPTS {
        fs::write(folder.join(name), script).unwrap();
        #[cfg(unix)]
        fs::set_permissions(folder.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }
}

/// Hands the connection to an `sshd` of its own, as inetd would, so none outlives the test.
fn serve(sshd: &Path, folder: &Path, stream: &TcpStream) {
    let socket = || -> Stdio {
        #[cfg(unix)]
        return std::os::fd::OwnedFd::from(stream.try_clone().unwrap()).into();
        #[cfg(not(unix))]
        unreachable!("no server starts here to take {stream:?}")
    };
    stream.set_nodelay(true).unwrap();
    writeln!(File::options().create(true).append(true).open(folder.join("connections")).unwrap())
        .unwrap();
    let mut command = Command::new(sshd);
    command.arg("-i").arg("-f").arg(folder.join("sshd_config")).arg("-E").arg(folder.join("log"));
    command.stdin(socket()).stdout(socket()).stderr(Stdio::null()).status().unwrap();
}
