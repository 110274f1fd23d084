//! The real PowerShell, on a thread of this process. .NET can start only once, so the tests share it.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, thread};

use netcorehost::hostfxr::Hostfxr;
use netcorehost::pdcstring::PdCString;
use pipeline_test_support::{Sandbox, built_module};
use serde_json::Value;

static SERVER: LazyLock<Mutex<BufReader<TcpStream>>> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let home = Sandbox::new().run_bare("$PSHOME").stdout;
    thread::spawn(move || {
        host(Path::new(home.trim()), port);
        // No test would get an answer any more.
        std::process::abort();
    });
    Mutex::new(BufReader::new(listener.accept().unwrap().0))
});

fn host(home: &Path, port: u16) {
    let text = |text: &dyn AsRef<std::ffi::OsStr>| PdCString::from_os_str(text).unwrap();
    let server = Path::new(env!("CARGO_MANIFEST_DIR")).join("Start-Server.ps1");
    let arguments = [
        text(&"-NoProfile"),
        text(&"-File"),
        text(&server),
        text(&port.to_string()),
        text(&built_module()),
    ];
    let library = format!("{}hostfxr{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    let exit_code = Hostfxr::load_from_path(home.join(library))
        .unwrap()
        .initialize_for_dotnet_command_line_with_args(
            text(&home.join("pwsh.dll")),
            arguments.iter(),
        )
        .unwrap()
        .run_app();
    eprintln!("PowerShell has ended with {}", exit_code.value());
}

/// The output of `script`, then its errors. It runs in `sandbox`, in a new runspace with the module.
pub(crate) fn run(sandbox: &Sandbox, script: &str) -> Value {
    let script = format!("Set-Location -LiteralPath '{}'\n{script}", sandbox.root().display());
    let mut server = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
    writeln!(server.get_mut(), "{}", Value::from(script)).unwrap();
    let mut answer = String::new();
    server.read_line(&mut answer).unwrap();
    serde_json::from_str(&answer).unwrap()
}
