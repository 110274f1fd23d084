//! Generated hierarchies, compiled by this module and by Datum itself.
//!
//! They mix rules, knockouts and handlers freely, but stay clear of the defects of Datum that
//! docs/hierarchy.md lists: a key always has one kind of value, and no list is shorter than two.

use fastrand::Rng;
use pipeline_model::{Map, Value, document, map};
use pipeline_test_support::Sandbox;
use serde_json::Value as Json;

use crate::compiling::{self, Compiled};

const SEEDS: std::ops::Range<u64> = 0..6;
const WORDS: [&str; 6] = ["red", "green", "blue", "teal", "gold", "grey"];
const LAYERS: [&str; 7] =
    ["Roles/Web", "Roles/Db", "Sites/Oslo", "Sites/Lima", "Base/Extra", "Base/Common", "Base/Last"];
const PRECEDENCE: [&str; 6] = [
    r"Projects\$($Node.ProjectPresence)\$($Node.Project)",
    r"Roles\$($Node.Role)",
    r"[x={ if ($Node.Role -eq 'web') { 'Base\Extra' } }=]",
    "Sites/$($Node.Site)",
    r"Base\Common",
    r"Base\Last",
];

struct Generator {
    random: Rng,
    /// Datum removes markers only where every rule on the way down has the prefix.
    knocks_out: bool,
    /// Several only where the tuple keys tell them apart.
    types: &'static [&'static str],
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn some<'a>(&mut self, choices: &[&'a str], at_least: usize) -> Vec<&'a str> {
        let mut chosen = choices.to_vec();
        self.random.shuffle(&mut chosen);
        chosen.truncate(self.random.usize(at_least..=choices.len().min(at_least + 3)));
        chosen
    }

    fn marks(&mut self) -> bool {
        self.knocks_out && self.random.u8(..6) == 0
    }

    fn scalar(&mut self) -> Value {
        let choices = [
            self.pick(&WORDS).into(),
            self.random.i32(0..4).into(),
            self.random.bool().into(),
            "007".into(),
            "".into(),
            Value::Null,
        ];
        self.random.choice(choices).unwrap()
    }

    fn words(&mut self) -> Value {
        let mut words: Vec<_> = self.some(&WORDS, 2).into_iter().map(str::to_owned).collect();
        if self.marks() {
            words.insert(0, format!("--{}", self.pick(&WORDS)));
        }
        words.into_iter().collect()
    }

    /// A key's initial says what it holds: a scalar, words, a map or packages.
    fn map(&mut self, depth: usize) -> Map {
        let keys = ["S1", "S2", "W1", "W2", "M1", "M2", "P1"];
        let chosen = self.some(&keys[..if depth == 0 { 4 } else { 7 }], 1 + depth);
        let package =
            |this: &mut Self| map! { "Version" => this.random.i32(1..3), "M1" => this.map(0) };
        let entry = |key: &str| match &key[..1] {
            _ if self.marks() => (format!("--{key}"), Value::Null),
            "S" => (key.to_owned(), self.scalar()),
            "W" => (key.to_owned(), self.words()),
            "M" => (key.to_owned(), self.map(depth - 1).into()),
            _ => (key.to_owned(), self.items("Name", package)),
        };
        chosen.into_iter().map(entry).collect()
    }

    fn items(&mut self, key: &str, rest: impl Fn(&mut Self) -> Map) -> Value {
        let mut names: Vec<_> = self.some(&WORDS[..4], 2).into_iter().map(str::to_owned).collect();
        if self.marks() {
            names.push(format!("--{}", self.pick(&WORDS[..4])));
        }
        let item = |name: String| {
            let mut item = rest(self);
            // Datum disregards a marker's type, and we do not.
            if name.starts_with("--") {
                item.remove("type");
            }
            item.insert(key, name);
            item
        };
        names.into_iter().map(item).collect()
    }

    fn layer(&mut self) -> Map {
        let resource = |this: &mut Self| {
            map! { "type" => this.pick(this.types), "dependsOn" => this.words(), "properties" => this.map(1) }
        };
        let mut variables = self.map(2);
        let handlers = [
            "[x={ $Node.Role.ToUpper() }=]",
            "[x=\"$($Node.Project).$($Node.Site)\"=]",
            "[x={ $Node.Cores / 2 }=]",
        ];
        variables.insert(self.pick(&["S3", "S4"]), self.pick(&handlers));
        let mut layer = map! { "variables" => variables };
        if self.random.u8(..4) > 0 {
            layer.insert("resources", self.items("name", resource));
        }
        if self.random.bool() {
            layer.insert("parameters", self.map(1));
        }
        layer
    }

    fn rule(&mut self, tuple_keys: &[&str]) -> Value {
        if !self.knocks_out && self.random.u8(..4) == 0 {
            return self.pick(&["MostSpecific", "hash", "MergeTopKeys"]).into();
        }
        let options = map! {
            "tuple_keys" => self.some(&tuple_keys[1..], 0).into_iter().chain([tuple_keys[0]]).collect::<Value>(),
            "knockout_prefix" => self.knocks_out.then_some("--"),
        };
        let rule = map! {
            "merge_hash" => self.pick(&[None, Some("hash"), Some("deep"), Some("deep"), Some("deep")]),
            "merge_baseType_array" => self.pick(&[None, Some("Unique"), Some("Unique"), Some("Sum")]),
            "merge_hash_array" => self.pick(&[None, Some("Sum"), Some("UniqueKeyValTuples"), Some("DeepTuple"), Some("DeepTuple")]),
            "merge_options" => options,
        };
        rule.entries().filter(|entry| !entry.value.is_null()).cloned().collect::<Map>().into()
    }

    fn definition(&mut self) -> Map {
        let paths = [
            "parameters",
            r"variables\M1",
            "variables/M2/M1",
            r"variables\W1",
            "variables/M1/W2",
            "variables/P1",
            r"resources\properties",
            "resources/dependsOn",
        ];
        let mut options = map! { "variables" => self.rule(&["Name"]), "resources" => self.rule(&["name", "type"]) };
        let mut path = ["resources", "merge_options", "tuple_keys"].into_iter();
        let keys =
            path.try_fold(Value::from(options.clone()), |it, key| it.as_map()?.get(key).cloned());
        if keys.is_some_and(|keys| keys.items().contains(&"type".into())) {
            self.types = &["A/One", "A/Two"];
        }
        for path in self.some(&paths, 3) {
            options.insert(path, self.rule(&["Name", "Version"]));
        }
        map! {
            "ResolutionPrecedence" => Value::from_iter(PRECEDENCE),
            "PipelineRunnerSettings" => map! { "ConfigurationVersion" => "0.1", "PipelineRunnerVersion" => "1.0" },
            "DatumHandlers" => map! { "Datum.InvokeCommand::InvokeCommand" => map! { "SkipDuringLoad" => true } },
            "default_lookup_options" => if self.knocks_out { "deep" } else { self.pick(&["MostSpecific", "hash", "deep"]) },
            "lookup_options" => options,
        }
    }
}

fn write_repository(sandbox: &Sandbox, seed: u64) {
    let mut generator =
        Generator { random: Rng::with_seed(seed), knocks_out: seed % 2 == 1, types: &["A/One"] };
    let write = |name: &str, content: &Map| {
        sandbox.write(
            &format!("repositories/seed{seed}/{name}.yml"),
            document::to_yaml(content).unwrap(),
        );
    };
    write("Datum", &generator.definition());
    for layer in LAYERS {
        write(layer, &generator.layer());
    }
    for (node, role, site) in [("a", "Web", "Oslo"), ("b", "Db", "Lima"), ("c", "web", "Nowhere")] {
        let mut file = generator.layer();
        file.insert("Role", role);
        file.insert("Site", site);
        file.insert("Cores", generator.random.i32(1..9));
        write(&format!("Projects/Prod/{node}"), &file);
    }
}

/// Datum writes a list that knockouts have left with one item as that item, and with none as null.
fn unwrapped(json: &Json) -> Json {
    match json {
        Json::Array(items) if items.len() < 2 => items.first().map_or(Json::Null, unwrapped),
        Json::Array(items) => items.iter().map(unwrapped).collect(),
        Json::Object(map) => {
            map.iter().map(|(key, value)| (key.as_str(), unwrapped(value))).collect()
        }
        scalar => scalar.clone(),
    }
}

#[test]
fn generated_hierarchies_compile_as_with_datum() {
    let Some(modules) = compiling::script_modules() else { return };
    let sandbox = Sandbox::new();
    SEEDS.for_each(|seed| write_repository(&sandbox, seed));
    let (ours, theirs) =
        (compiling::with_this_module(&sandbox), compiling::with_script_module(&sandbox, &modules));

    let normal = |compiled: &Compiled| -> Compiled {
        Ok(compiled
            .clone()
            .unwrap()
            .into_iter()
            .map(|(node, json)| (node, unwrapped(&json)))
            .collect())
    };
    let differences = ours.iter().flat_map(|(case, compiled)| {
        let expected = compiling::without_repeated_resources(theirs[case].clone());
        compiling::differences(case, &normal(compiled), &normal(&expected))
    });
    let differences: Vec<_> = differences.collect();
    assert_eq!(ours.len(), SEEDS.count());
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
