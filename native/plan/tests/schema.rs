//! The editor schema's resources, targets and credentials are made from the table of keys, and the
//! properties of the built-in resources from their definitions. `UPDATE_SCHEMAS=1` rewrites them.

use std::fs;
use std::path::Path;

use pipeline_plan::{Key, Kind, keys};
use pipeline_resources::{DEFINITIONS, Definition, MODULE, Property, Shape};
use serde_json::{Map, Value, json};

fn definition(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

/// A handler or a composite's token may stand for a value of any kind.
fn or_computed(schema: &Value) -> Value {
    json!({ "anyOf": [schema, definition("computed")] })
}

fn or_expanded(schema: &Value) -> Value {
    json!({ "anyOf": [schema, { "type": "string", "pattern": "[$<]" }] })
}

fn type_of(built_in: &Definition) -> String {
    format!("{MODULE}/{}", built_in.name)
}

/// None is required, since another layer may give it.
fn properties_of(built_in: &Definition) -> Value {
    let property = |Property { name, about, shape, default, example, .. }: &Property| {
        let text = json!({ "type": ["string", "number", "boolean", "null"] });
        let or_other = |schema: Value| or_computed(&or_expanded(&schema));
        let mut schema = match shape {
            Shape::Text => text,
            Shape::Texts => json!({ "anyOf": [text, { "type": "array", "items": text }] }),
            Shape::Choice(words) => or_other(json!({ "enum": words })),
            Shape::Flag => or_other(json!({ "type": ["boolean", "null"] })),
            Shape::Number => or_other(json!({ "type": ["integer", "null"], "minimum": 0 })),
            Shape::Table => or_other(json!({ "type": ["object", "null"] })),
        };
        schema["description"] = about.as_str().into();
        if let Some(default) = default {
            schema["default"] = default.clone();
        }
        if let Some(example) = example {
            schema["examples"] = json!([example]);
        }
        (name.clone(), schema)
    };
    let properties: Value = built_in.properties.iter().map(property).collect();
    json!({
        "if": { "properties": { "type": { "description": built_in.about, "const": type_of(built_in) } }, "required": ["type"] },
        "then": { "properties": { "properties": { "description": built_in.about, "properties": properties } } }
    })
}

fn schema_of(kind: &Kind, expands: bool) -> Value {
    let or_template = |schema: Value| if expands { or_expanded(&schema) } else { schema };
    match kind {
        Kind::Note | Kind::Text => json!({ "type": "string" }),
        Kind::Name => json!({ "type": ["string", "number"], "pattern": "\\S" }),
        Kind::Type => {
            let examples: Value = DEFINITIONS.iter().map(type_of).collect();
            or_computed(
                &json!({ "type": "string", "pattern": "^[^/]+/[^/]+$", "examples": examples }),
            )
        }
        Kind::Action(examples) => or_computed(
            &json!({ "type": "string", "pattern": "^[A-Za-z0-9][A-Za-z0-9_.-]*$", "examples": examples }),
        ),
        Kind::Choice(words) => or_computed(&json!({ "enum": words })),
        Kind::Script => json!({ "type": ["string", "null"] }),
        Kind::Condition => json!({ "type": ["string", "boolean", "null"] }),
        Kind::Links => json!({ "allOf": [definition("identities")] }),
        Kind::Names => {
            json!({ "type": ["string", "array", "null"], "items": { "type": ["string", "number"] } })
        }
        Kind::Flag => or_computed(&or_template(json!({ "enum": [true, false, "true", "false"] }))),
        Kind::WholeNumber(range) => or_computed(&or_template(
            json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }),
        )),
        Kind::Mapping => or_computed(&json!({ "type": "object" })),
        Kind::Target => or_computed(&definition(if expands { "defaultTarget" } else { "target" })),
        Kind::Credential => or_computed(&definition("credential")),
        Kind::Overrides => or_computed(&json!({
            "type": "object",
            "additionalProperties": { "type": "object", "propertyNames": { "not": { "enum": ["name", "type"] } } }
        })),
    }
}

fn property(key: &Key, expands: bool) -> Value {
    let mut schema = Map::from_iter([("description".to_owned(), key.about.into())]);
    schema.extend(schema_of(&key.kind, expands).as_object().unwrap().clone());
    if key.name == "condition" {
        schema.insert("deprecationMessage".to_owned(), "Rename it to preCondition.".into());
    }
    schema.into()
}

#[test]
fn the_layer_schema_follows_the_table_of_keys() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../module/Schemas/layer.schema.json");
    let shipped: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();

    let mut expected = shipped.clone();
    expected["properties"][keys::DEFAULT_TARGET.name] = property(&keys::DEFAULT_TARGET, true);
    for (name, table, expands) in [
        ("resource", keys::RESOURCE, false),
        ("target", keys::TARGET, false),
        ("defaultTarget", keys::TARGET, true),
        ("credential", keys::CREDENTIAL, false),
    ] {
        let properties = table.iter().map(|key| (key.name, property(key, expands)));
        expected["definitions"][name]["type"] = "object".into();
        expected["definitions"][name]["properties"] = properties.collect();
    }
    expected["definitions"]["resource"]["allOf"] = DEFINITIONS.iter().map(properties_of).collect();

    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(path, format!("{expected:#}\n")).unwrap();
    } else {
        assert!(shipped == expected, "run this test with UPDATE_SCHEMAS=1");
    }
}
