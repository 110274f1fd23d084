//! What `Find-ResourceModule.ps1` says of a module.

use std::path::PathBuf;
use std::rc::Rc;

use pipeline_model::{Map, Text, Value, caseless};

use crate::schema::{Property, Schema};

#[derive(Clone, Default)]
pub(super) struct Listing(pub Map);

impl Listing {
    /// Absent when the version that was asked for is not installed.
    pub(super) fn name(&self) -> Option<Text> {
        text(&self.0, "Name")
    }

    pub(super) fn path(&self) -> Option<Text> {
        text(&self.0, "Path")
    }

    /// The class resources, each with what its source says of its properties.
    pub(super) fn classes(&self) -> impl Iterator<Item = (Text, Option<Rc<Schema>>)> {
        self.entries("Classes").filter_map(|class| Some((text(class, "Name")?, outline(class))))
    }

    /// The classes that are no resources.
    pub(super) fn plain_classes(&self) -> impl Iterator<Item = Text> {
        self.items("PlainClasses").iter().filter_map(Value::scalar_text)
    }

    pub(super) fn composites(&self) -> impl Iterator<Item = (Text, PathBuf)> {
        self.entries("Folders").filter_map(|folder| {
            Some((text(folder, "Name")?, PathBuf::from(&*text(folder, "CompositePath")?)))
        })
    }

    /// The folders of script resources, each with the text of its schema.
    pub(super) fn schemas(&self) -> impl Iterator<Item = (&Map, &str)> {
        self.entries("Folders").filter_map(|folder| Some((folder, folder.get("Schema")?.as_str()?)))
    }

    /// The names in `DscResourcesToExport`, without its patterns.
    pub(super) fn exports(&self) -> impl Iterator<Item = Text> {
        let names = self.items("Exports").iter().filter_map(Value::scalar_text);
        names.filter(|name| !name.contains(['*', '?', '[']))
    }

    pub(super) fn entries(&self, key: &str) -> impl Iterator<Item = &Map> {
        self.items(key).iter().filter_map(Value::as_map)
    }

    pub(super) fn items(&self, key: &str) -> &[Value] {
        self.0.get(key).map_or(&[], Value::items)
    }
}

pub(super) fn outline(class: &Map) -> Option<Rc<Schema>> {
    let properties = Property::list_from(class.present("Properties")?);
    Some(Rc::new(Schema { properties, needs_account: needs_account(class), ..Schema::default() }))
}

pub(super) fn needs_account(class: &Map) -> bool {
    text(class, "RunAsCredential").is_some_and(|need| caseless::eq(&need, "Mandatory"))
}

pub(super) fn text(map: &Map, key: &str) -> Option<Text> {
    map.get(key)?.scalar_text()
}
