//! `Trace-DscRunnerValue`.

use pipeline_datum::commands;
use pipeline_model::{Map, Value, map};

use crate::hierarchy::{Hierarchy, yaml};

const OPTIONS: &str = "lookup_options:
  variables: deep
  variables/Log: hash
  variables/Tools: { merge_baseType_array: Unique, merge_options: { knockout_prefix: '--' } }
  resources: { merge_hash: deep, merge_hash_array: DeepTuple, merge_options: { tuple_keys: [name, type], knockout_prefix: '--' } }";

const NODE: &str = "variables:
  Net: { Dns: a, --Proxy: }
  Log: { Sink: { File: 1 } }
  Tools: [--wget, tar]
resources:
- { name: a/b, type: T/Site, properties: { Port: 443 } }
- { name: --Old }
- { name: Twin, type: T/One }";

const ROLE: &str = "variables:
  Net: { Dns: b, Proxy: p, Mtu: 9000 }
  Log: { Sink: { Disk: 2, File: 2 } }
  Tools: [vim, wget, tar]
resources:
- name: a/b
  type: T/Site
  properties: { Port: 80 }
- { name: Old, type: T/Site }
- { name: Twin, type: T/Two }
- { name: Hr, type: Composite/Share }";

fn trace(path: &str) -> (Map, Vec<String>) {
    let hierarchy = Hierarchy::new(OPTIONS, &[NODE, ROLE, "{}"]).with(
        "Composites/Share.yml",
        "resources:\n- { name: Dir, type: T/Dir, properties: { Gb: 5 } }",
    );
    let (host, result) =
        hierarchy.run(commands::trace_dsc_runner_value, map! { "Node" => "WEB", "Path" => path });
    result.unwrap();
    let trace = host.output.borrow()[0].as_map().unwrap().clone();
    (trace, host.lines("warning"))
}

fn column(trace: &Map, name: &str) -> Value {
    let layers = trace.get("Layers").unwrap().items();
    layers.iter().map(|layer| layer.as_map().unwrap().get(name).cloned()).collect()
}

#[test]
fn each_layer_gets_the_outcome_that_the_merge_gave_it() {
    for (path, value, rule, outcomes) in [
        ("variables/Net/Dns", "a", "deep", "Won, Overridden"),
        (r"VARIABLES\net\mtu", "9000", "deep", "NotSet, Won"),
        ("variables/Net", "{Dns: a, Mtu: 9000}", "deep", "Merged, Merged"),
        ("variables/Net/Proxy", "~", "deep", "KnocksOut, KnockedOut"),
        ("variables/Log/Sink/Disk", "~", "hash", "NotSet, Overridden"),
        ("variables/Log/Sink/File", "1", "hash", "Won, Overridden"),
        ("variables/Tools", "[tar, vim]", "Unique", "Merged, Merged"),
        ("variables/Tools/wget", "~", "Unique", "KnocksOut, KnockedOut"),
        ("variables/Tools/tar", "tar", "Unique", "Won, Overridden"),
        ("resources/a/b/properties/Port", "443", "deep", "Won, Overridden"),
        (
            "resources/a/b",
            "{name: a/b, type: T/Site, properties: {Port: 443}}",
            "DeepTuple",
            "Merged, Merged",
        ),
        ("resources/Old/type", "~", "DeepTuple", "KnocksOut, KnockedOut"),
        ("resources/Twin/type", "T/One", "deep", "Won, Separate"),
        ("resources/Hr/type", "Composite/Share", "deep", "NotSet, Won"),
    ] {
        let (trace, warnings) = trace(path);
        assert_eq!(
            column(&trace, "Outcome"),
            yaml(&format!("[{outcomes}, NotSet, NoLayer]")),
            "{path}"
        );
        let fields = ["Value", "Found", "Rule"].map(|name| trace.get(name).unwrap().clone());
        assert_eq!(fields, [yaml(value), (value != "~").into(), rule.into()], "{path}");
        assert_eq!(warnings, [""; 0], "{path}");
    }
}

#[test]
fn a_layer_says_where_its_offer_is_and_what_beat_it() {
    let (trace, _) = trace("resources/a/b/properties/Port");
    let sources = "['Projects/Prod/web.yml:6', 'Layers/Role.yml:8', Layers/Base.yml, Layers/Last]";
    assert_eq!(column(&trace, "Source"), yaml(sources));
    assert_eq!(column(&trace, "Line"), yaml("[6, 8, ~, ~]"));
    assert_eq!(column(&trace, "Offered"), yaml("[443, 80, ~, ~]"));
    assert!(
        column(&trace, "Reason").items()[1]
            .as_str()
            .unwrap()
            .starts_with("by Projects/Prod/web.yml:6")
    );
    assert_eq!(trace.get("RuleSource"), Some(&"lookup_options 'resources' at Datum.yml:7".into()));
}

#[test]
fn a_merged_layer_says_what_it_lost() {
    assert_eq!(
        column(&trace("variables/Tools").0, "Reason").items()[1],
        "without wget: knocked out".into()
    );
}

#[test]
fn a_composites_member_is_traced_to_its_instance_and_definition() {
    let (trace, _) = trace("resources/Hr::Dir/properties/Gb");
    assert_eq!(trace.get("Value"), Some(&5.into()));
    assert_eq!(column(&trace, "Outcome"), yaml("[NotSet, Won, NotSet, NoLayer, Expanded]"));
    assert_eq!(column(&trace, "Source").items()[4], "Composites/Share.yml:2".into());
}

#[test]
fn a_path_that_no_layer_has_draws_a_suggestion() {
    for (path, advice) in [
        ("variables/Net/Dsn", "Did you mean 'Dns'?"),
        ("varaibles/Net", "Did you mean 'variables'?"),
        ("variables/Zone", "it has: Net, Log, Tools."),
    ] {
        let (trace, warnings) = trace(path);
        assert_eq!(trace.get("Found"), Some(&false.into()));
        assert!(warnings.concat().ends_with(advice), "{warnings:?}");
    }
}
