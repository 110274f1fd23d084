//! Laws of the merge, on generated layers.

use pipeline_datum::commands;
use pipeline_model::{Map, Value, document, map};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::hierarchy::{BY_NAME, Hierarchy};

const DEEP: &str = "default_lookup_options: deep";
const SUM: &str = "default_lookup_options: {merge_hash: deep, merge_baseType_array: Sum}";
const PLAIN: &[&str] = &["a", "b", "c", "d"];
const MARKED: &[&str] = &["a", "b", "c", "--a", "--b"];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A key's ending decides the kind of its value, so that layers agree on kinds.
fn variables(words: &'static [&'static str], depth: u32) -> BoxedStrategy<Map> {
    let keyed = |kind: &'static str, value: BoxedStrategy<Value>| {
        (select(words), value)
            .prop_map(move |(word, value)| (format!("{word}{kind}"), value))
            .boxed()
    };
    let list = proptest::sample::subsequence(words, 0..=3).prop_map(Value::from_iter);
    let mut entries =
        vec![keyed("Scalar", (0..9).prop_map(Value::from).boxed()), keyed("List", list.boxed())];
    if depth > 0 {
        entries.push(keyed("Map", variables(words, depth - 1).prop_map(Value::from).boxed()));
    }
    vec(proptest::strategy::Union::new(entries), 0..6).prop_map(Map::from_iter).boxed()
}

fn hierarchy(options: &str, key: &str, layers: &[Value]) -> Hierarchy {
    let texts: Vec<_> = layers
        .iter()
        .map(|layer| document::to_yaml(&map! { key => layer.clone() }).unwrap())
        .collect();
    Hierarchy::new(options, &texts.iter().map(String::as_str).collect::<Vec<_>>())
}

fn merged(options: &str, layers: &[Map]) -> Map {
    let layers: Vec<_> = layers.iter().cloned().map(Value::from).collect();
    hierarchy(options, "variables", &layers).value("variables").as_map().unwrap().clone()
}

fn at<'a>(map: &'a Map, path: &[&str]) -> Option<&'a Value> {
    let (last, parents) = path.split_last()?;
    parents.iter().try_fold(map, |map, key| map.get(key)?.as_map())?.get(last)
}

fn scalar_paths<'a>(map: &'a Map) -> Vec<Vec<&'a str>> {
    let below = |(key, value): (&'a str, &'a Value)| match value {
        Value::Map(map) => {
            scalar_paths(map).into_iter().map(|path| [vec![key], path].concat()).collect()
        }
        Value::List(_) => Vec::new(),
        _ => vec![vec![key]],
    };
    map.keys().zip(map.values()).flat_map(below).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_layer_merged_with_itself_or_nothing_is_unchanged(layer in variables(PLAIN, 2)) {
        prop_assert_eq!(&merged(DEEP, &[layer.clone(), layer.clone()]), &layer);
        prop_assert_eq!(&merged(SUM, &[Map::new(), layer.clone(), Map::new()]), &layer);
    }

    #[test]
    fn the_merge_is_associative(layers in vec(variables(PLAIN, 2), 3), options in select(&[DEEP, SUM][..])) {
        let whole = merged(options, &layers);
        prop_assert_eq!(&merged(options, &[merged(options, &layers[..2]), layers[2].clone()]), &whole);
        prop_assert_eq!(&merged(options, &[layers[0].clone(), merged(options, &layers[1..])]), &whole);
    }

    #[test]
    fn no_marker_survives_and_none_reaches_upwards(layers in vec(variables(MARKED, 2), 2..=4)) {
        let whole = merged(DEEP, &layers);
        prop_assert!(!serde_json::to_string(&whole).unwrap().contains("--"));
        let highest = merged(DEEP, &layers[..1]);
        for path in scalar_paths(&highest) {
            prop_assert_eq!(at(&whole, &path), at(&highest, &path));
        }
    }

    #[test]
    fn a_trace_names_the_one_layer_whose_scalar_won(layers in vec(variables(MARKED, 2), 2..=4)) {
        let values: Vec<_> = layers.iter().cloned().map(Value::from).collect();
        let (hierarchy, whole) = (hierarchy(DEEP, "variables", &values), merged(DEEP, &layers));
        for path in scalar_paths(&whole) {
            let arguments = map! { "Node" => "web", "Path" => format!("variables/{}", path.join("/")) };
            let trace = hierarchy.run(commands::trace_dsc_runner_value, arguments).0.output.take().remove(0);
            let rows = at(trace.as_map().unwrap(), &["Layers"]).unwrap().items().iter().filter_map(Value::as_map);
            let won: Vec<_> = rows.filter(|row| row.get("Outcome") == Some(&"Won".into())).map(|row| row.get("Offered")).collect();
            prop_assert_eq!(won, [at(&whole, &path)]);
        }
    }

    #[test]
    fn resources_come_in_the_order_of_their_highest_layer(layers in vec(proptest::sample::subsequence(MARKED, 0..=4).prop_shuffle(), 2..=4)) {
        let (mut expected, mut knocked_out) = (Vec::new(), Vec::new());
        for layer in &layers {
            let is_new = |name: &&str| !name.starts_with("--") && !expected.contains(name) && !knocked_out.contains(name);
            expected.extend(layer.iter().copied().filter(is_new).collect::<Vec<_>>());
            knocked_out.extend(layer.iter().filter_map(|name| name.strip_prefix("--")));
        }
        let list = |names: &Vec<&str>| names.iter().map(|name| map! { "name" => *name }).collect::<Value>();
        let layers: Vec<_> = layers.iter().map(list).collect();
        for options in [BY_NAME, &BY_NAME.replace("DeepTuple", "UniqueKeyValTuples")] {
            prop_assert_eq!(hierarchy(options, "resources", &layers).value("resources"), list(&expected));
        }
    }
}
