//! How the test command turns cargo's output into its last line and its exit code.

use pipeline_test_support::{Sandbox, repository};

const STARTED: &str = "     Running main.rs (target/debug/deps/ship-0123456789abcdef.exe)\n";
const TWO_PASSED: &str = "test result: ok. 2 passed; 0 failed; 0 ignored\n";

/// The last line and the exit code of a CI run in which cargo says `output` and logs `skips`.
fn summary(output: &str, cargo_exit_code: i32, skips: &str) -> (String, Option<i32>) {
    let mut sandbox = Sandbox::new();
    sandbox.set_env("BUILD", repository().join("build"));
    sandbox.write("cargo.txt", output);
    sandbox.write("skips.txt", skips);
    sandbox
        .write("allowed.tsv", "Platform\tSuite\tTest\tReason\nwine\tship\tpester::*\tno Pester\n");
    sandbox.write(
        "bin/cargo",
        format!("#!/bin/sh\ncat cargo.txt; cp skips.txt \"$PIPELINERUNNER_TEST_SKIP_LOG\"; exit {cargo_exit_code}"),
    );
    let outcome = sandbox.run_bare(&format!(
        r#"if ($IsWindows) {{
            function cargo {{
                Get-Content cargo.txt
                Copy-Item skips.txt $env:PIPELINERUNNER_TEST_SKIP_LOG
                $global:LASTEXITCODE = {cargo_exit_code}
            }}
        }}
        else {{
            chmod +x bin/cargo
            $env:PATH = "$PWD/bin:$env:PATH"
        }}
        $rows = & "$env:BUILD/Invoke-CargoTest.ps1" -Platform wine
        & "$env:BUILD/Write-TestSummary.ps1" -Suite $rows -FailOnUnlistedSkip -AllowedSkipPath allowed.tsv
        exit $LASTEXITCODE"#
    ));
    assert_eq!(outcome.stderr, "");
    (outcome.stdout.lines().last().unwrap().to_owned(), outcome.exit_code)
}

#[test]
fn a_skip_must_be_listed_with_its_reason() {
    let output = [STARTED, TWO_PASSED].concat();
    let listed = summary(&output, 0, "ship\tpester::runs\tno Pester\n");
    assert_eq!(listed, ("1 passed, 0 failed, 1 skipped".into(), Some(0)));
    for unlisted in ["ship\tpester::runs\tanother reason\n", "ship\tdemo::runs\tno Pester\n"] {
        assert_eq!(
            summary(&output, 0, unlisted),
            ("1 passed, 1 failed, 0 skipped".into(), Some(1))
        );
    }
}

#[test]
fn a_program_without_a_result_and_a_cargo_that_fails_are_failures() {
    let silent = summary(&[STARTED, TWO_PASSED, STARTED].concat(), 0, "");
    assert_eq!(silent, ("2 passed, 1 failed, 0 skipped".into(), Some(1)));
    let broken = summary("error: could not compile\n", 101, "");
    assert_eq!(broken, ("0 passed, 1 failed, 0 skipped".into(), Some(1)));
}
