//! Compiled MOF documents: those of Microsoft's own compiler, and encrypted passwords.

use pipeline_test_support::optional_module;

use super::sandbox;

const SCRIPT: &str = r#"
Configuration Part {
    param([string] $Label)
    Import-DscResource -ModuleName AcmeScript
    Note second { Path = "$Label/2"; Content = "$($Node.Role)`r`n`"quoted`" \ `$5"; DependsOn = '[Note]first' }
    Note first { Path = "$Label/1"; Content = [version] '1.10' }
}
Configuration Site {
    Import-DscResource -ModuleName AcmeScript
    $ports, $owner = @(80, 443), "it's"
    Node $AllNodes.NodeName {
        Note last { Path = 'last'; Content = { "$using:owner $using:ports" }; DependsOn = '[Part]a' }
        Part a { Label = 'a'; DependsOn = '[Note]start' }
        Note start { Path = 'start'; Content = $null }
    }
}
$null = Site -ConfigurationData @{ AllNodes = @{ NodeName = '*'; Role = 'web' }, @{ NodeName = 'localhost' } }"#;

#[test]
fn a_script_gives_the_resources_of_the_mof_that_microsoft_compiles_from_it() {
    let Some(module) = optional_module("PSDesiredStateConfiguration") else { return };
    let mut sandbox = sandbox();
    sandbox.set_env("DSC_HOME", module.join("Configuration"));
    sandbox.write("site.ps1", SCRIPT);
    // Outside Windows it writes the file, and then fails to validate it.
    sandbox.run_bare("Import-Module PSDesiredStateConfiguration; ./site.ps1");

    let read = sandbox.json(
        r#"foreach ($file in 'site.ps1', 'Site/localhost.mof') {
            $engine = { @{ InDesiredState = $false; Message = "$($args[0].Property.Path): $($args[0].Property.Content)" } }
            $given = (Invoke-DscRunner -ConfigurationFile $file -EngineAction $engine).Configurations.Results.ErrorMessage
            @{ Given = $given; Plan = (Get-DscRunnerPlan $file).ForEach({ "$($_.Resource) after $($_.DependsOn | Sort-Object)" }) }
        }"#,
    );

    assert_eq!(read[0]["Plan"].as_array().unwrap().len(), 4);
    assert_eq!(read[0], read[1]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_password_is_opened_by_a_certificate_of_the_runners_own_store() {
    let mut sandbox = sandbox();
    // The account's certificate store lies there.
    sandbox.set_env("HOME", sandbox.path("home"));
    sandbox.write("home/.keep", "");

    let outcomes = sandbox.json(
        r#"$x509 = 'Security.Cryptography.X509Certificates'
        $request = [Security.Cryptography.X509Certificates.CertificateRequest]::new(
            'CN=node', [Security.Cryptography.RSA]::Create(2048), [Security.Cryptography.HashAlgorithmName]::SHA256, [Security.Cryptography.RSASignaturePadding]::Pkcs1)
        $uses = [Security.Cryptography.OidCollection]::new()
        $null = $uses.Add('1.3.6.1.4.1.311.80.1')
        $request.CertificateExtensions.Add((New-Object "$x509.X509EnhancedKeyUsageExtension" $uses, $false))
        $request.CertificateExtensions.Add((New-Object "$x509.X509KeyUsageExtension" 'KeyEncipherment, DataEncipherment', $false))
        $certificate = $request.CreateSelfSigned([datetime]::Now.AddDays(-1), [datetime]::Now.AddDays(1))
        $closed = (Protect-CmsMessage -To $certificate -Content 'hunter-22') -replace '\r?\n', '\n'
        Set-Content localhost.mof "instance of MSFT_Credential as `$c { UserName = `"ops`"; Password = `"$closed`"; };",
            'instance of A { ResourceID = "[A]a"; ModuleName = "T"; Login = $c; };',
            'instance of OMI_ConfigurationDocument { ContentType = "PasswordEncrypted"; };'
        $engine = { @{ InDesiredState = $args[0].Property.Login.GetNetworkCredential().Password -ceq 'hunter-22' } }
        $run = { try { (Invoke-DscRunner -ConfigurationFile localhost.mof -EngineAction $engine 3>$null).Status } catch { $_.FullyQualifiedErrorId.Split(',')[0] } }
        & $run
        (New-Object "$x509.X509Store" My, CurrentUser, ReadWrite).Add($certificate)
        & $run"#,
    );

    assert_eq!(outcomes, serde_json::json!(["UnresolvedImport", "Completed"]));
}
