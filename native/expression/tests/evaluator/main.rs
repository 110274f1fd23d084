//! The evaluator against a fake host.

mod conditions;
mod functions;
mod hand_over;
mod properties;
mod robustness;

use std::rc::Rc;

use pipeline_expression::testing::FakeFile;
use pipeline_model::host::FakeHost;
use pipeline_model::{Host, Map, Number, Shape, Value, map};

fn list<const N: usize>(items: [impl Into<Value>; N]) -> Value {
    items.into_iter().collect()
}

/// Starts a file on `host`, with its variables published.
fn start_file(host: &FakeHost) -> Rc<FakeFile> {
    let declared = map! {
        "Tier" => "gold", "Port" => 80, "Blank" => "", "Unset" => Value::Null, "Raw" => "$Tier",
        "Version" => Number::Decimal("4.20".parse().unwrap()),
        "Tags" => list(["web", "Prod"]), "One" => list(["only"]), "None" => Vec::new(),
        "Site" => map! { "Name" => "shop" }, "Bare" => Map::new(),
    };
    host.variables.replace(declared.clone());
    let file = Rc::new(FakeFile {
        outputs: map! { "Main" => map! { "Port" => 5432 }, "Acme/Db/Main" => map! { "Port" => 5433 } },
        result: map! { "InDesiredState" => false }
            .with_shape(Shape::Class("DscMethodResult"))
            .into(),
        ..FakeFile::declaring(declared)
    });
    host.set_running_file(Some(file.clone()));
    file
}

/// A host with a running file, on which any hand-over fails the test.
fn native_host() -> FakeHost {
    let host = FakeHost::new();
    start_file(&host);
    host
}
