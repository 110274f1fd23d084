//! The resource server: it runs the built-in resources on a target, and keeps a node's state there.
//!
//! | Arguments | It |
//! |---|---|
//! | `name` | Prints the name that goes with its bytes, which shows whether it is a whole copy |
//! | `serve <pulse> <folder>` | Was started in its cache by a shell, and is to work in `folder` |
//! | `relayed` | Was started by a PowerShell, which passes its streams on and watches the connection |
//! | `as <program> <switches>` | Is to start a PowerShell as another account of Windows |

mod cache;
mod contents;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod logon;
mod serving;

use std::env::{args_os, set_current_dir};
use std::error::Error;
use std::io::{self, BufRead};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use pipeline_protocol::{READY, copy_name};

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    linux::load_no_name_service();
    run().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    match &args_os().collect::<Vec<_>>()[..] {
        [own, verb] if verb == "name" => {
            println!("{}", copy_name(Path::new(own))?);
            Ok(())
        }
        [own, verb, pulse, folder] if verb == "serve" => {
            let pulse = Duration::from_secs(pulse.to_string_lossy().parse()?);
            cache::tidy_around(Path::new(own));
            set_current_dir(folder).or_else(|_| set_current_dir("/"))?;
            println!("\n{READY}");
            serving::serve(Some(pulse))
        }
        [_, verb] if verb == "relayed" => {
            // Windows PowerShell may write a byte order mark first, so the relay begins with a line.
            io::stdin().lock().skip_until(b'\n')?;
            serving::serve(None)
        }
        #[cfg(windows)]
        [_, verb, program, switches @ ..] if verb == "as" => {
            let exit_code = logon::run_as_account(program, switches).unwrap_or_else(|error| {
                eprintln!("{error}");
                // PowerShell answers an error by closing. If this ends before that, PowerShell waits a minute.
                io::stdin().lines().map_while(Result::ok).any(|line| line.starts_with("<Close "));
                1
            });
            std::process::exit(exit_code.cast_signed())
        }
        _ => Err("This program is started by Dsc.PipelineRunner.".into()),
    }
}
