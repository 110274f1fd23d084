//! Reading a script resource's `.schema.mof`.

use pipeline_model::Text;
use pipeline_model::caseless::{self, Caseless};

use super::mof_tokens::{tokens, unquote};
use crate::schema::{Property, Schema};

/// The types whose names in MOF and in .NET differ.
const RENAMED: [(&str, &str); 9] = [
    ("Uint8", "Byte"),
    ("Sint8", "SByte"),
    ("Sint16", "Int16"),
    ("Sint32", "Int32"),
    ("Sint64", "Int64"),
    ("Real32", "Single"),
    ("Real64", "Double"),
    ("Char16", "Char"),
    ("MSFT_Credential", "PSCredential"),
];

/// The resource that a schema file defines.
#[derive(Debug)]
pub(crate) struct Definition {
    pub class_name: Text,
    pub friendly_name: Option<Text>,
    pub schema: Schema,
}

impl Definition {
    /// The name that configurations use.
    pub(crate) fn name(&self) -> &Text {
        self.friendly_name.as_ref().unwrap_or(&self.class_name)
    }

    pub(crate) fn answers_to(&self, name: &str) -> bool {
        caseless::eq(self.name(), name) || caseless::eq(&self.class_name, name)
    }
}

/// `None` when the text is not MOF, or defines no resource.
pub(crate) fn parse(text: &str) -> Option<Definition> {
    let tokens: Vec<_> = tokens(text).map(|token| token.as_str()).collect();
    let mut reader = Reader { rest: &tokens };
    let (mut schema, mut names) = (Schema::default(), None);
    while !reader.rest.is_empty() {
        let qualifiers = reader.qualifiers()?;
        // A qualifier's declaration or an instance says nothing of the properties.
        if reader.take("qualifier") || reader.take("instance") {
            reader.skip_statement()?;
            continue;
        }
        reader.take("class").then_some(())?;
        let class_name = Text::from(reader.next()?);
        let base = if reader.take(":") { reader.next()? } else { "" };
        let mut properties =
            schema.classes.get(&Caseless(base.into())).cloned().unwrap_or_default();
        for own in reader.body()? {
            properties.retain(|inherited| !caseless::eq(&inherited.name, &own.name));
            properties.push(own);
        }
        if caseless::eq(base, "OMI_BaseResource") {
            schema.properties = properties;
            names = Some((class_name, qualifiers.values("FriendlyName").first().cloned()));
        } else {
            schema.classes.insert(Caseless(class_name), properties);
        }
    }
    names.map(|(class_name, friendly_name)| Definition { class_name, friendly_name, schema })
}

#[derive(Default)]
struct Qualifiers<'a>(Vec<(&'a str, Vec<Text>)>);

impl Qualifiers<'_> {
    fn find(&self, name: &str) -> Option<&[Text]> {
        self.0.iter().find(|(known, _)| caseless::eq(known, name)).map(|(_, values)| &values[..])
    }

    fn values(&self, name: &str) -> &[Text] {
        self.find(name).unwrap_or_default()
    }

    /// `Invoke-DscResource` takes the names under `Values`, and the MOF compiler those under `ValueMap`.
    fn permitted(&self) -> Vec<Text> {
        let mapped = self.values("ValueMap");
        let named = self
            .values("Values")
            .iter()
            .filter(|name| !mapped.is_empty() && !mapped.contains(name));
        mapped.iter().chain(named).cloned().collect()
    }

    fn is_set(&self, name: &str) -> bool {
        self.find(name).is_some_and(|values| !values.iter().any(|v| caseless::eq(v, "false")))
    }
}

struct Reader<'a> {
    rest: &'a [&'a str],
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().copied()
    }

    fn take(&mut self, wanted: &str) -> bool {
        let found = self.rest.first().is_some_and(|token| token.eq_ignore_ascii_case(wanted));
        found && self.next().is_some()
    }

    /// The tokens before `end`, which is taken too.
    fn until(&mut self, end: &str) -> Option<&'a [&'a str]> {
        let (before, rest) = self.rest.split_at(self.rest.iter().position(|token| *token == end)?);
        self.rest = &rest[1..];
        Some(before)
    }

    fn skip_statement(&mut self) -> Option<()> {
        let mut depth = 0;
        loop {
            match self.next()? {
                "{" => depth += 1,
                "}" => depth -= 1,
                ";" if depth == 0 => return Some(()),
                _ => {}
            }
        }
    }

    fn qualifiers(&mut self) -> Option<Qualifiers<'a>> {
        let mut qualifiers = Qualifiers::default();
        while self.take("[") {
            while !self.take("]") {
                let name = self.next()?;
                let arguments = match () {
                    () if self.take("(") => self.until(")")?,
                    () if self.take("{") => self.until("}")?,
                    () => &[],
                };
                // Strings that follow one another are one string.
                let values =
                    arguments.split(|token| *token == ",").filter(|parts| !parts.is_empty());
                let text = |token: &&str| unquote(token).unwrap_or_else(|| (*token).to_owned());
                let values = values.map(|parts| parts.iter().map(text).collect::<String>().into());
                qualifiers.0.push((name, values.collect()));
                // Flavours, as in `: Amended`, may follow.
                while !self.take(",") && *self.rest.first()? != "]" {
                    self.next();
                }
            }
        }
        Some(qualifiers)
    }

    /// A class's properties, without the read-only ones.
    fn body(&mut self) -> Option<Vec<Property>> {
        self.take("{").then_some(())?;
        let mut properties = Vec::new();
        while !self.take("}") {
            let qualifiers = self.qualifiers()?;
            let [mof_type, name, rest @ ..] = self.until(";")? else { return None };
            let mandatory = qualifiers.is_set("Key") || qualifiers.is_set("Required");
            if mandatory || qualifiers.is_set("Write") || !qualifiers.is_set("Read") {
                let embedded = qualifiers.values("EmbeddedInstance").first();
                properties.push(Property {
                    name: (*name).into(),
                    element_type: dotnet_type(embedded.map_or(mof_type, |class| &**class)).into(),
                    is_array: rest.first() == Some(&"["),
                    is_enum: false,
                    is_key: qualifiers.is_set("Key"),
                    mandatory,
                    permitted: qualifiers.permitted(),
                });
            }
        }
        self.take(";");
        Some(properties)
    }
}

fn dotnet_type(mof_type: &str) -> &str {
    RENAMED.iter().find(|(mof, _)| caseless::eq(mof, mof_type)).map_or(mof_type, |(_, net)| net)
}

pub(super) fn cim_type(dotnet_type: &str) -> &str {
    let renamed = RENAMED.iter().find(|(_, net)| caseless::eq(net, dotnet_type));
    renamed.map_or(dotnet_type, |(mof, _)| mof)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: &str = r#"
        #pragma namespace("root/Microsoft/Windows/DesiredStateConfiguration")
        [ClassVersion("1.0.0")] class ACME_Binding { [Required] UInt16 Port; };
        /* [Key] String Commented; */
        [ClassVersion("1.0.0.0"), FriendlyName("Site")]
        class ACME_Site : OMI_BaseResource
        {
            [Key, Description("A \"name\"; see http://example.test [1] )")] String Name; // the key
            [Write, ValueMap{"Present","Absent"}, Values{"Present","Absent"}] string Ensure;
            [write, Required(false)] Sint32 Codes[];
            [Write, EmbeddedInstance("MSFT_Credential")] String Account;
            [Write, EmbeddedInstance("ACME_Binding")] String Bindings[];
            [Read] Boolean Running;
        };"#;

    #[test]
    fn reads_the_settable_properties() {
        let site = parse(SITE).unwrap();
        let lines = site.schema.properties.iter().map(|property| {
            let Property { name, mandatory, permitted, .. } = property;
            format!("{} {name} {mandatory} {permitted:?}", property.type_literal())
        });
        assert_eq!(
            lines.collect::<Vec<_>>(),
            [
                "[String] Name true []",
                r#"[string] Ensure false ["Present", "Absent"]"#,
                "[Int32[]] Codes false []",
                "[PSCredential] Account false []",
                "[ACME_Binding[]] Bindings false []",
            ]
        );
        assert!(site.answers_to("site") && site.answers_to("ACME_Site"));
        assert!(site.schema.classes[&Caseless("acme_binding".into())][0].mandatory);
    }

    #[test]
    fn inherited_members_and_both_spellings_of_a_value_count() {
        let text = r#"class A { [Write, ValueMap{"1"}, Values{"One"}] String Level; };
            class B : A { [Write] Boolean Own; }; class R : OMI_BaseResource { };"#;
        let members = &parse(text).unwrap().schema.classes[&Caseless("B".into())];
        assert!(members.len() == 2 && members[0].permits("1") && members[0].permits("one"));
    }

    #[test]
    fn the_rarer_forms_of_the_language_are_read() {
        let text = r#"Qualifier Note : string = null, Scope(any);
            instance of Other as $other { Name = "a;"; Items = {1, 2}; };
            [Description("d") : Amended ToSubclass, FriendlyName("Lo" "ng")] class R : omi_baseresource {
                [Key : ToSubclass] String Name = "x"; [Write, ValueMap{"a" "b", "c"}] String Kind; };"#;
        let found = parse(text).unwrap();
        let [name, kind] = &found.schema.properties[..] else { panic!("{found:?}") };
        assert!(found.answers_to("Long") && name.mandatory);
        assert_eq!(kind.permitted, ["ab".into(), "c".into()]);
    }

    #[test]
    fn a_file_that_is_cut_short_defines_nothing() {
        for end in 0..SITE.len() - 1 {
            assert!(parse(&SITE[..end]).is_none(), "{}", &SITE[..end]);
        }
    }
}
