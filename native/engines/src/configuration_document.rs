//! `ConvertTo-DscV3ConfigurationDocument`.

use pipeline_model::{Arguments, Diagnostic, Host, Map, Result, Shape, Text, Value, caseless, map};

use crate::v3::type_name::{V3_SHAPE, is_v3_identifier};

const DEFAULT_SCHEMA: &str = "https://aka.ms/dsc/schemas/v3/bundled/config/document.json";

pub fn convert_to_document_command(host: &dyn Host, arguments: &Arguments) -> Result<()> {
    let available = arguments.texts("AvailableResourceType");
    let resources = arguments.get("Resource").map_or(&[][..], Value::items);
    let (mut entries, mut problems, mut refused) = (Vec::new(), Vec::new(), 0);
    for (index, resource) in resources.iter().enumerate() {
        let [name, type_name, properties] =
            host.members_of(resource, ["name", "type", "properties"])?;
        let (name, type_name) = (non_empty(host, name)?, non_empty(host, type_name)?);
        let label = name.as_ref().map_or_else(|| format!("#{index}"), |name| format!("'{name}'"));
        let missing_name = name.is_none().then(|| "is missing a non-empty 'name'.".to_owned());
        let found = [missing_name, type_problem(type_name.as_deref(), &available)];
        refused += usize::from(found.iter().any(Option::is_some));
        problems.extend(found.into_iter().flatten().map(|p| format!("  - Resource {label} {p}")));
        let properties = properties.filter(|value| !value.is_null());
        let properties = properties.unwrap_or_else(|| Map::new().into());
        entries.push(ordered(
            map! { "name" => name, "type" => type_name, "properties" => properties },
        ));
    }
    if refused > 0 {
        let message = format!(
            "[ConvertTo-DscV3ConfigurationDocument] {refused} resource(s) are not DSC v3 compliant:\n{}",
            problems.join("\n")
        );
        return Err(Diagnostic::error("NotDscV3Compliant", message));
    }
    let schema = arguments.text("SchemaUri").unwrap_or(DEFAULT_SCHEMA);
    host.output(ordered(map! { "$schema" => schema, "resources" => entries }));
    Ok(())
}

fn type_problem(type_name: Option<&str>, available: &[Text]) -> Option<String> {
    let Some(type_name) = type_name else {
        return Some("is missing a non-empty 'type'.".to_owned());
    };
    let reason = if !is_v3_identifier(type_name) {
        format!("is not a DSC v3 resource identifier. {V3_SHAPE}")
    } else if available.is_empty() || available.iter().any(|known| caseless::eq(known, type_name)) {
        return None;
    } else {
        "is not available to dsc.exe on this host (not present in 'dsc resource list')".to_owned()
    };
    Some(format!("has type '{type_name}', which {reason}."))
}

fn non_empty(host: &dyn Host, member: Option<Value>) -> Result<Option<Text>> {
    let text = member.map(|value| host.text_of(&value)).transpose()?;
    Ok(text.filter(|text| !text.trim().is_empty()))
}

fn ordered(map: Map) -> Value {
    map.with_shape(Shape::OrderedDictionary).into()
}
