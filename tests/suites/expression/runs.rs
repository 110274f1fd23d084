//! Runs resources through the built module, and tells what became of each.

use pipeline_test_support::Sandbox;
use serde_json::{Value as Json, json};

/// What became of a resource.
#[derive(Debug)]
pub(crate) struct Fate {
    pub(crate) status: String,
    pub(crate) message: String,
    /// The property `Value`, as the engine got it.
    pub(crate) value: Json,
}

pub(crate) fn expanding(template: &str) -> Json {
    json!({ "properties": { "Value": template } })
}

/// Completes the resources of `file` with a type and a name, and runs it as `node.json`.
/// `preamble` is the caller's own PowerShell, and `settings` further entries of a hashtable.
pub(crate) fn run(sandbox: &Sandbox, mut file: Json, preamble: &str, settings: &str) -> Vec<Fate> {
    for (index, resource) in file["resources"].as_array_mut().unwrap().iter_mut().enumerate() {
        resource["type"] = "Test/Item".into();
        resource["name"] = format!("r{index}").into();
        resource["properties"]["Index"] = index.into();
    }
    sandbox.write("node.json", file.to_string());
    let outcome = sandbox.json(&format!(
        "{preamble}
        $values = @{{}}
        $engine = {{
            param($Context)
            $values[[string] $Context.Property.Index] = $Context.Property.Value
            @{{ InDesiredState = $true; Raw = [pscustomobject] @{{ Port = 5432; Names = 'a', 'b' }} }}
        }}.GetNewClosure()
        $settings = @{{ AllowExecutionScripts = $true; {settings} }}
        $run = Start-DscRunner -FilePath node.json -Mode Test -EngineAction $engine `
            -RunnerSettings $settings -ErrorAction SilentlyContinue -WarningAction Ignore 6> $null
        @{{ Values = $values; Results = @($run.Results | Select-Object Status, ErrorMessage) }}"
    ));
    let fate = |(index, result): (usize, &Json)| Fate {
        status: result["Status"].as_str().unwrap().to_owned(),
        message: result["ErrorMessage"].as_str().unwrap_or_default().to_owned(),
        value: outcome["Values"][index.to_string()].clone(),
    };
    outcome["Results"].as_array().unwrap().iter().enumerate().map(fate).collect()
}
