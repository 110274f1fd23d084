//! Report files as PowerShell reads them, and a disk that fills up.

use serde_json::json;

use crate::estate::estate;

#[test]
fn files_match_powershell_s_own_in_any_culture_and_path() {
    let sandbox = estate(443, "{ Reporters: [JUnit] }");
    let name = "Größe \"Øst\", <b>";
    let resource =
        format!("{{ name: '{name}', type: Acme/Site, properties: {{ Error: 'A & B.' }} }}");
    sandbox.write("Projects/Prod/web1.yml", format!("resources: [{resource}]"));
    let seen = sandbox.json(
        "Set-StrictMode -Version Latest
        [cultureinfo]::CurrentCulture = 'de-DE'
        $folder = [IO.Directory]::CreateDirectory(\"$PWD/my [1] reports\").FullName
        $run = Invoke-DscRunner -ConfigurationSourcePath . -ReportPath 'my [1] reports' 2>$null
        foreach ($file in $run.Configurations[0, 1]) {
            $file.Results | Select-Object -ExcludeProperty Drifted, SetInvoked, Differences, Outcome, Restarted, Attempts, AwaitsRestart | Export-Csv expected.csv
            (Get-Content expected.csv -Raw) -ceq (Get-Content -LiteralPath \"$folder/$($file.NodeName).csv\" -Raw)
        }
        $written = Get-Content -LiteralPath $folder/report.json | ConvertFrom-Json | Select-Object -ExcludeProperty Source, SchemaVersion
        (ConvertTo-Json $written -Depth 9) -ceq (ConvertTo-Json $run -Depth 9)
        $case = ([xml] (Get-Content -LiteralPath $folder/web1.junit.xml)).testsuites.testsuite.testcase
        $case.name, $case.failure.message",
    );
    assert_eq!(seen, json!([true, true, true, format!("Acme/Site/{name}"), "A & B."]));
}

/// A limit on file size makes writes fail midway, as they do on a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_old_report_and_returns_the_result() {
    use std::fmt::Write;
    use std::process::Command;

    let sandbox = estate(80, "{}");
    let mut resources = "resources:\n".to_owned();
    for number in 0..1000 {
        writeln!(resources, "- {{ name: n{number}, type: A/B, properties: {{ Port: 80 }} }}")
            .unwrap();
    }
    sandbox.write("big.yml", resources);
    for name in ["big.csv", "big.report.json", "report.html", "report.json"] {
        sandbox.write(&format!("reports/{name}"), "old");
    }
    let script = "$ErrorActionPreference = 'Stop'
        $file = Start-DscRunner big.yml -Engine Fake -ReportPath reports -ErrorVariable problems 6>$null
        $run = Merge-DscRunnerResult $file reports -Html -ErrorVariable +problems 6>$null
        \"$($run.PassCount) $($run.Status) $($problems.FullyQualifiedErrorId -replace ',.*')\"";
    let pwsh = sandbox.pwsh();
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh"]).arg(pwsh.get_program());
    limited.args(pwsh.get_args()).args(["-Command", script]).current_dir(sandbox.root());
    limited.envs(pwsh.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // With this on, .NET keeps its own code in a file. PowerShell's caches must not be cut short either.
    limited.env("DOTNET_EnableWriteXorExecute", "0").env("XDG_CACHE_HOME", sandbox.path("cache"));

    let outcome = pipeline_test_support::Outcome::of(&mut limited);

    assert_eq!(
        outcome.stdout.trim(),
        "1000 Failed ReportNotWritten ReportNotWritten",
        "{outcome:?}"
    );
    assert_eq!(std::fs::read_dir(sandbox.path("reports")).unwrap().count(), 0);
}
