//! Secrets at second hand: in a resource's state, or in a variable that a script has assigned.
//!
//! To read one needs all that it took to bring the secret there.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use pipeline_expression::{Reads, mentions, sensitive_in_environment};
use pipeline_model::caseless::Caseless;
use pipeline_model::{Origin, Text, Value};
use pipeline_plan::{Analysis, Inputs, Part, ScriptKey, Site};
use pipeline_secrets::each_sealed;

use super::{Gate, Party};
use crate::capability::{Capability, Need};

/// A resource's state or one of its scripts, by the resource's place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Carrier {
    State(usize),
    PreScript(usize),
    PostScript(usize),
}

/// What it takes to come by a secret.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Encrypted,
    /// `None` for a computed name.
    Secret(Option<Text>),
    Environment(Text),
    Credential(Text),
}

/// What a carrier reads itself.
#[derive(Default)]
struct Load {
    accesses: BTreeSet<Access>,
    carriers: Vec<Carrier>,
}

/// The carriers of one node. Each is looked into when a text first reads it.
pub(super) struct Carriers<'a> {
    analysis: Analysis<'a>,
    /// The resources' places, by name and by identity.
    places: OnceCell<HashMap<Caseless<Text>, Vec<usize>>>,
    assignments: OnceCell<Vec<(Text, Carrier)>>,
    loads: RefCell<HashMap<Carrier, Rc<Load>>>,
}

impl Gate<'_> {
    pub(super) fn second_hand_reads(
        &mut self,
        party: Party<'_>,
        site: &Site<'_>,
        inputs: &Inputs<'_>,
    ) {
        let references =
            inputs.usage.calls.iter().filter(|it| it.function.reads() == Reads::Output);
        for name in references.filter_map(|call| call.literal_argument.as_ref()) {
            self.namesakes(name, &self.carriers.named(name));
        }
        for (access, place) in self.carriers.accesses_behind(site, inputs) {
            let identity = &self.analysis.configuration.resources[place].identity;
            self.require_access(party, &access, identity, site.origin);
        }
    }

    fn require_access(
        &mut self,
        party: Party<'_>,
        access: &Access,
        holder: &Text,
        origin: Option<&Origin>,
    ) {
        let confined = self.without_code(party.authors);
        let (party, need) = match access {
            Access::Encrypted => (party, Need::Flag(Capability::EncryptedValues)),
            Access::Secret(Some(name)) => (party, Need::Named(Capability::Secrets, name)),
            Access::Secret(None) => (party, Need::Every(Capability::Secrets)),
            Access::Credential(action) => (party, Need::Named(Capability::Credentials, action)),
            Access::Environment(name) => {
                (Party { authors: &confined, ..party }, Need::Named(Capability::Environment, name))
            }
        };
        self.require(party, need, origin, format_args!("can read the secret of [{holder}]"));
    }
}

impl<'a> Carriers<'a> {
    pub(super) fn new(analysis: Analysis<'a>) -> Self {
        let (places, assignments, loads) = Default::default();
        Self { analysis, places, assignments, loads }
    }

    /// Each with the place of a resource that has used it, however far upstream.
    fn accesses_behind(&self, site: &Site<'_>, inputs: &Inputs<'_>) -> BTreeMap<Access, usize> {
        let (mut waiting, mut seen) = (self.read_by(site, inputs), HashSet::default());
        let mut found = BTreeMap::new();
        while let Some(carrier) = waiting.pop() {
            if seen.insert(carrier) {
                let load = self.load(carrier);
                for access in &load.accesses {
                    found.entry(access.clone()).or_insert(carrier.place());
                }
                waiting.extend(&load.carriers);
            }
        }
        found
    }

    fn read_by(&self, site: &Site<'_>, inputs: &Inputs<'_>) -> Vec<Carrier> {
        let mut carriers = Vec::new();
        for call in inputs.usage.calls.iter().filter(|it| it.function.reads() == Reads::Output) {
            let all = || (0..self.analysis.configuration.resources.len()).collect();
            let places = call.literal_argument.as_ref().map_or_else(all, |name| self.named(name));
            carriers.extend(places.into_iter().map(Carrier::State));
        }
        let assigned =
            self.assignments().iter().filter(|(name, _)| inputs.may_read_variable(site, name));
        carriers.extend(assigned.map(|(_, script)| script));
        carriers
    }

    fn load(&self, carrier: Carrier) -> Rc<Load> {
        if let Some(known) = self.loads.borrow().get(&carrier) {
            return known.clone();
        }
        let configuration = self.analysis.configuration;
        let (resource, mut load) = (&configuration.resources[carrier.place()], Load::default());
        if let Some(key) = carrier.script() {
            resource.script_site(key).iter().for_each(|site| self.add_site(site, &mut load));
        } else {
            let sites = configuration.own_sites_of(resource);
            for site in sites.filter(|site| !matches!(site.part, Part::Condition(_))) {
                self.add_site(&site, &mut load);
            }
            load.add_sealed(&resource.properties.clone().into());
            load.accesses
                .extend(resource.credential.iter().map(|it| Access::Credential(it.action.clone())));
        }
        self.loads.borrow_mut().entry(carrier).or_insert(load.into()).clone()
    }

    /// A text that does not parse reads nothing.
    fn add_site(&self, site: &Site<'_>, load: &mut Load) {
        let inputs = self.analysis.inputs(site).unwrap_or_default();
        for value in self.analysis.values_within_reach(site, &inputs) {
            load.add_sealed(&value.entry.value);
        }
        let secrets = inputs.usage.calls.iter().filter(|it| it.function.reads() == Reads::Secret);
        load.accesses.extend(secrets.map(|call| Access::Secret(call.literal_argument.clone())));
        load.accesses
            .extend(sensitive_in_environment(site.text).into_iter().map(Access::Environment));
        load.carriers.extend(self.read_by(site, &inputs));
    }

    fn named(&self, name: &Text) -> Vec<usize> {
        let places = self.places.get_or_init(|| {
            let mut places = HashMap::<_, Vec<_>>::default();
            for (place, resource) in self.analysis.configuration.resources.iter().enumerate() {
                for name in [&resource.name, &resource.identity] {
                    places.entry(Caseless(name.clone())).or_default().push(place);
                }
            }
            places
        });
        places.get(&Caseless(name.clone())).cloned().unwrap_or_default()
    }

    fn assignments(&self) -> &[(Text, Carrier)] {
        self.assignments.get_or_init(|| {
            let mut assignments = Vec::new();
            for (place, resource) in self.analysis.configuration.resources.iter().enumerate() {
                for carrier in [Carrier::PreScript(place), Carrier::PostScript(place)] {
                    let site = carrier.script().and_then(|key| resource.script_site(key));
                    // PowerShell's parser is slow.
                    let may_assign = |site: &Site<'_>| {
                        ["script:", "global:", "env:"].iter().any(|it| mentions(site.text, it))
                    };
                    let inputs =
                        site.filter(may_assign).and_then(|it| self.analysis.inputs(&it).ok());
                    let names = inputs.unwrap_or_default().usage.assigned;
                    assignments.extend(names.into_iter().map(|name| (name.text, carrier)));
                }
            }
            assignments
        })
    }
}

impl Carrier {
    fn place(self) -> usize {
        let (Self::State(place) | Self::PreScript(place) | Self::PostScript(place)) = self;
        place
    }

    fn script(self) -> Option<ScriptKey> {
        match self {
            Self::State(_) => None,
            Self::PreScript(_) => Some(ScriptKey::Pre),
            Self::PostScript(_) => Some(ScriptKey::Post),
        }
    }
}

impl Load {
    fn add_sealed(&mut self, value: &Value) {
        each_sealed(value, None, &mut |sealed, _| {
            let named = || Access::Secret(Some(sealed.content.as_str().into()));
            self.accesses.insert(if sealed.is_encrypted() { Access::Encrypted } else { named() });
        });
    }
}
