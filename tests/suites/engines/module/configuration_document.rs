//! `ConvertTo-DscV3ConfigurationDocument`.

use pipeline_test_support::Sandbox;
use serde_json::json;

#[test]
fn resources_become_a_document_or_one_list_of_problems() {
    let output = Sandbox::new().json(
        r"
        $resources = @{ TYPE = 'Acme.Web/Site'; Name = 'a'; properties = @{ Port = '$Port' }; dependsOn = 'x' },
            [pscustomobject] @{ name = 'b'; type = 'Microsoft/OSInfo' }
        ConvertTo-DscV3ConfigurationDocument $resources | ConvertTo-Json -Depth 5 -Compress
        ConvertTo-DscV3ConfigurationDocument @() -SchemaUri urn:own | ConvertTo-Json -Compress
        try {
            ConvertTo-DscV3ConfigurationDocument ($resources + @{ name = 'c'; type = 'My-Module/File' } + @{}) 'acme.web/site'
        }
        catch { $_.Exception.Message -split '\n' }",
    );

    let expected = json!([
        r#"{"$schema":"https://aka.ms/dsc/schemas/v3/bundled/config/document.json","resources":[{"name":"a","type":"Acme.Web/Site","properties":{"Port":"$Port"}},{"name":"b","type":"Microsoft/OSInfo","properties":{}}]}"#,
        r#"{"$schema":"urn:own","resources":[]}"#,
        "[ConvertTo-DscV3ConfigurationDocument] 3 resource(s) are not DSC v3 compliant:",
        "  - Resource 'b' has type 'Microsoft/OSInfo', which is not available to dsc.exe on this host (not present in 'dsc resource list').",
        "  - Resource 'c' has type 'My-Module/File', which is not a DSC v3 resource identifier. DSC v3 types are 'namespace/name' (for example 'Microsoft.Windows/Registry').",
        "  - Resource #3 is missing a non-empty 'name'.",
        "  - Resource #3 is missing a non-empty 'type'.",
    ]);
    assert_eq!(output, expected);
}
