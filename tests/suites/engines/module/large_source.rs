//! A source is streamed by the compile, the comparison and the resource alike.

use std::fs::File;

use pipeline_test_support::Sandbox;

const MEBIBYTE: u64 = 1 << 20;

/// The most memory that PowerShell had, while it compiled, compared, copied and tested a file of this size.
fn peak_memory(bytes: u64) -> u64 {
    let sandbox = Sandbox::new();
    sandbox.write(
        "repo/Datum.yml",
        "ResolutionPrecedence: [Projects/Live/web]
PipelineRunnerSettings: { ConfigurationVersion: '0.6', PipelineRunnerVersion: '2.0' }",
    );
    sandbox.write(
        "repo/Projects/Live/web.yml",
        "resources: [{ type: Builtin/File, name: a, properties: { Path: copy, Source: files/image } }]",
    );
    let source = File::options().write(true).open(sandbox.write("repo/files/image", "")).unwrap();
    source.set_len(bytes).unwrap();

    let observed = sandbox.json(
        "$null = Compare-DscRunnerConfiguration repo repo
        (Invoke-DscRunner -ConfigurationSourcePath repo -Mode Set 6>$null).Status
        (Get-Process -Id $PID).PeakWorkingSet64",
    );

    assert_eq!(observed[0], "Completed");
    assert_eq!(sandbox.path("copy").metadata().unwrap().len(), bytes);
    observed[1].as_u64().unwrap()
}

#[test]
#[ignore = "slow: writes two gigabytes"]
fn a_gigabyte_takes_under_a_hundred_megabytes() {
    let (small, large) = (peak_memory(1), peak_memory(1024 * MEBIBYTE));
    eprintln!("{} MiB for one byte, {} MiB for a gigabyte", small / MEBIBYTE, large / MEBIBYTE);
    assert!(small > 0 && large < small + 95 * MEBIBYTE);
}
