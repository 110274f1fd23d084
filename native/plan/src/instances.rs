//! What a link to a composite instance stands for: the resources named `<instance>::<member>`.

use std::collections::HashMap;

use pipeline_model::caseless;

/// Under each instance's folded name, the positions of its members.
pub struct Instances(HashMap<String, Vec<usize>>);

impl Instances {
    /// `names` are those of all resources of a file, in order.
    pub fn among(names: impl Iterator<Item: AsRef<str>>) -> Self {
        let mut members = HashMap::<_, Vec<_>>::new();
        for (position, name) in names.enumerate() {
            let name = name.as_ref();
            for (end, _) in name.match_indices("::") {
                members.entry(caseless::fold(&name[..end])).or_default().push(position);
            }
        }
        Self(members)
    }

    /// The members of the instance that `link`, as `Composite/<composite>/<instance>`, names.
    pub fn members(&self, link: &str) -> Option<&[usize]> {
        let (_, instance) = caseless::strip_prefix(link, "Composite/")?.split_once('/')?;
        self.0.get(&caseless::fold(instance)).map(Vec::as_slice)
    }
}
