//! Values on their way to the shim. [`Tag`] describes the format.

use pipeline_model::{Handle, Map, Number, Shape, Value};

use crate::abi::Tag;
use crate::decode::ManagedObject;

pub(crate) fn encode(values: &[Value]) -> Vec<u8> {
    let mut encoder = Encoder(Vec::with_capacity(256));
    encoder.values(values);
    encoder.0
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn values(&mut self, values: &[Value]) {
        self.count(values.len());
        for value in values {
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => self.tag(Tag::Null),
            Value::Bool(flag) => self.tag(if *flag { Tag::True } else { Tag::False }),
            Value::Number(Number::Int(whole)) => self.fixed(Tag::Int, &whole.to_le_bytes()),
            Value::Number(Number::Long(whole)) => self.fixed(Tag::Long, &whole.to_le_bytes()),
            Value::Number(Number::Double(real)) => self.fixed(Tag::Double, &real.to_le_bytes()),
            Value::Number(Number::Big(digits)) => self.tagged_text(Tag::Big, digits),
            Value::Number(Number::Decimal(exact)) => {
                self.tagged_text(Tag::Decimal, &exact.to_string());
            }
            Value::Number(number @ Number::Written(_)) => {
                self.tagged_text(Tag::Written, &number.spelling());
                self.value(&number.plain().clone().into());
            }
            Value::String(word) if pipeline_model::is_unquoted_word(word) => {
                self.tagged_text(Tag::Written, word);
                self.tagged_text(Tag::String, word);
            }
            Value::String(text) => self.tagged_text(Tag::String, text),
            Value::List(items) => {
                self.tag(Tag::List);
                self.values(items);
            }
            Value::Map(map) => self.map(map),
            Value::Secret(secret) => {
                self.tag(Tag::Secret);
                self.value(&secret.user_name().into());
                self.tagged_text(Tag::String, secret.expose());
                self.value(&secret.object().cloned().into());
            }
            Value::Object(handle) => self.handle(handle),
        }
    }

    fn map(&mut self, map: &Map) {
        match map.shape() {
            Shape::Hashtable => self.tag(Tag::Hashtable),
            Shape::OrderedDictionary => self.tag(Tag::OrderedDictionary),
            Shape::CustomObject => self.tag(Tag::CustomObject),
            Shape::Class(name) => self.tagged_text(Tag::Class, name),
        }
        self.count(map.len());
        for entry in map.entries() {
            self.text(&entry.key);
            self.value(&entry.value);
        }
    }

    fn handle(&mut self, handle: &Handle) {
        let object: &ManagedObject = handle.token().expect("only the shim makes handles");
        self.fixed(Tag::Handle, &object.id().to_le_bytes());
    }

    fn tag(&mut self, tag: Tag) {
        self.0.push(tag as u8);
    }

    fn fixed(&mut self, tag: Tag, bytes: &[u8]) {
        self.tag(tag);
        self.0.extend_from_slice(bytes);
    }

    fn tagged_text(&mut self, tag: Tag, text: &str) {
        self.tag(tag);
        self.text(text);
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.0.extend_from_slice(text.as_bytes());
    }

    fn count(&mut self, mut count: usize) {
        while count >= 0x80 {
            self.0.push(count.to_le_bytes()[0] | 0x80);
            count >>= 7;
        }
        self.0.push(count.to_le_bytes()[0]);
    }
}
