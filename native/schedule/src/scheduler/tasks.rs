//! A task of Windows' Task Scheduler.

use std::fs;
use std::time::{Duration, SystemTime};

use pipeline_model::{Host, Result, files};
use quick_xml::escape::escape;

use super::{Scheduler, TimedCommand, ask, failed, tell};
use crate::definition::Timing;

/// The network is seldom up at once.
const FIRST_DELAY_SECONDS: u64 = 60;

pub(super) struct Tasks;

impl Scheduler for Tasks {
    fn check(&self, _: &dyn Host) -> Result<()> {
        Ok(())
    }

    fn install(&self, host: &dyn Host, command: &TimedCommand<'_>) -> Result<()> {
        // Machines that are registered together stay apart, whether or not each repetition draws a delay.
        let delay = FIRST_DELAY_SECONDS
            + fastrand::u64(..=u64::from(command.timing.random_delay_minutes) * 60);
        let text = format!("\u{feff}{}", task(command, SystemTime::now(), delay));
        let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let unwritable = |cause| failed(format!("The task's file cannot be written: {cause}."));
        let folder =
            files::private_directory(&host.temporary_directory(), "task").map_err(unwritable)?;
        let path = folder.path().join("task.xml");
        fs::write(&path, bytes).map_err(unwritable)?;
        tell(
            host,
            "schtasks",
            &["/Create", "/TN", &task_name(command.name), "/XML", &path.to_string_lossy(), "/F"],
        )
    }

    fn remove(&self, host: &dyn Host, name: &str) -> Result<()> {
        match tell(host, "schtasks", &["/Delete", "/TN", &task_name(name), "/F"]) {
            Err(refusal) if stored(host, name)?.is_some() => Err(refusal),
            _ => Ok(()),
        }
    }

    fn is_armed(&self, host: &dyn Host, name: &str) -> Result<bool> {
        Ok(stored(host, name)?.is_some_and(|task| !task.contains("<Enabled>false</Enabled>")))
    }
}

/// The other forms of the answer are in the language of the system.
fn stored(host: &dyn Host, name: &str) -> Result<Option<String>> {
    let output = ask(host, "schtasks", &["/Query", "/TN", &task_name(name), "/XML"])?;
    Ok(output.succeeded().then_some(output.stdout))
}

fn task_name(name: &str) -> String {
    format!("dsc-pipelinerunner-{name}")
}

/// It runs as the system, and by default a task would neither start on batteries nor have a normal priority.
fn task(command: &TimedCommand<'_>, now: SystemTime, delay: u64) -> String {
    let Timing { interval_minutes, random_delay_minutes, time_limit_minutes } = command.timing;
    // No path holds a quote, and none of ours ends in a backslash.
    let arguments: Vec<_> = command.arguments.iter().map(|it| format!("\"{it}\"")).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Written by Register-DscRunnerSchedule.</Description>
  </RegistrationInfo>
  <Triggers>
    <BootTrigger>
      <Delay>PT{delay}S</Delay>
    </BootTrigger>
    <TimeTrigger>
      <StartBoundary>{start}</StartBoundary>
      <Repetition>
        <Interval>PT{interval_minutes}M</Interval>
      </Repetition>
      <RandomDelay>PT{random_delay_minutes}M</RandomDelay>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="System">
      <UserId>S-1-5-18</UserId>
      <RunLevel>HighestAvailable</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <ExecutionTimeLimit>PT{time_limit_minutes}M</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="System">
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"#,
        start = humantime::format_rfc3339_seconds(now + Duration::from_secs(delay)),
        program = escape(format!("\"{}\"", command.program.display())),
        arguments = escape(arguments.join(" ")),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_text_and_the_first_run_waits_for_its_delay() {
        let timing =
            Timing { interval_minutes: 30, random_delay_minutes: 5, time_limit_minutes: 9 };
        let arguments = vec!["-File".to_owned(), r"C:\R&D <1>\a.ps1".to_owned()];
        let command = TimedCommand {
            name: "a",
            program: "pwsh".into(),
            arguments,
            dotnet_root: None,
            timing,
        };

        let text = task(&command, SystemTime::UNIX_EPOCH, 90);

        assert!(
            text.contains(r">&quot;-File&quot; &quot;C:\R&amp;D &lt;1&gt;\a.ps1&quot;<"),
            "{text}"
        );
        assert!(text.contains(">PT90S<") && text.contains(">1970-01-01T00:01:30Z<"), "{text}");
    }
}
