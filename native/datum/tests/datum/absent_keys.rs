//! Handlers that take their value from a key that is not there.

use crate::hierarchy::Hierarchy;

fn with_handler(handler: &str) -> Hierarchy {
    let node = format!("Site: oslo\nvariables:\n  Value: {handler:?}");
    Hierarchy::new("", &[&node])
        .with("Projects/Prod/other.yml", "{ Site: oslo, Size: 3 }")
        .with("Global/Net.yml", "{ Domain: a.test, Proxy: null, oslo: { Dns: [1, 2] } }")
}

#[test]
fn a_path_into_the_tree_that_is_the_value_or_part_of_its_text_must_exist() {
    for (handler, said) in [
        (
            "[x={ $Datum.Global.Net.Domian }=]",
            "$Datum.Global.Net has no 'Domian'. Did you mean 'Domain'?",
        ),
        ("[x={ $Datum.Global.Nett.Domain }=]", "$Datum.Global has no 'Nett'. Did you mean 'Net'?"),
        ("[x={ $datum.Globl.Net }=]", "Did you mean 'Global'?"),
        ("[x={ $Datum.Global.Net.Proxy.Port }=]", "$Datum.Global.Net.Proxy has no 'Port'."),
        ("[x={ $Datum.Global.Net.($Node.Site).Ntp }=]", "$Datum.Global.Net.oslo has no 'Ntp'."),
        ("[x={ $Datum.Global.Net.$($Node.Site).Ntp }=]", "has no 'Ntp'."),
        (r#"[x={ $Datum.Global.Net."$($Node.Zone)" }=]"#, "has no ''."),
        (r#"[x="https://$($Datum.Global.Net['Host'])/"=]"#, "has no 'Host'."),
        ("[x={ 'www.' + $Datum.Global.Net.Host }=]", "has no 'Host'."),
        ("www.[x={ if ($Node.Site) { $Datum.Global.Net.Host } }=]", "has no 'Host'."),
        ("[x={ $Datum.Global.Net.Hosts -join ',' }=]", "has no 'Hosts'."),
        ("[x={ @($Datum.Global.Net.Domain, $Datum.Global.Net.Hosts) }=]", "has no 'Hosts'."),
        (r#"[x="$($Node.Site).$Domain"=]"#, "$Domain is not defined."),
        ("[x={ $Node.Stie }=]", "$Node has no 'Stie'. Did you mean 'Site'?"),
    ] {
        let hierarchy = with_handler(handler);
        let compilation = hierarchy.compile();
        let errors: Vec<_> = compilation.diagnostics.iter().filter(|it| it.is_error()).collect();
        let [error] = &errors[..] else { panic!("{handler}: {errors:?}") };
        assert_eq!(hierarchy.code_and_place(error), "HandlerFailed Projects/Prod/web.yml:3");
        assert!(error.to_line().contains(said), "{handler}: {}", error.to_line());
    }
}

#[test]
fn a_key_that_is_null_tested_or_another_nodes_is_no_mistake() {
    for handler in [
        "[x={ $Datum.Global.Net.Proxy }=]",
        "[x={ $Datum.Global.Net.oslo.Dns.Count }=]",
        "[x={ if ($Datum.Global.Net.Host) { $Datum.Global.Net.Host } else { 'none' } }=]",
        "[x={ $null -eq $Datum.Global.Net.Host }=]",
        "[x={ $Node.Size }=]",
        "[x={ $Node.Colour }=]",
        "[x={ if ($Domain) { $Domain } else { $env:NOT_SET } }=]",
        r#"[x="$($Node.Site).`$Domain"=]"#,
    ] {
        assert_eq!(with_handler(handler).problems(), [""; 0], "{handler}");
    }
}
