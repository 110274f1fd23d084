//! Any text is either refused with a place, or gives data that survives a compiled file.

#![no_main]

use std::path::Path;

use pipeline_model::{Value, document};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = Path::new("layer.psd1");
    for source in [text, &format!("@{{ V = {text} }}")] {
        match pipeline_datum::psd1::parse(source, file) {
            Ok(Value::Map(map)) => {
                let yaml = document::to_yaml(&map).unwrap();
                assert_eq!(document::parse(&yaml, file).unwrap(), Value::Map(map));
            }
            Ok(other) => assert!(other.is_null()),
            Err(error) => assert!(error.origin.is_some()),
        }
    }
});
