//! The layers that had a hand in something.

use pipeline_model::Origin;
use serde::{Deserialize, Serialize};

use crate::policy::Owner;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Author {
    pub owner: Owner,
    /// Where it wrote its part.
    pub origin: Option<Origin>,
}

/// Each layer once, in the order of the policy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Authors(Vec<Author>);

impl Authors {
    pub(crate) fn add(&mut self, owner: Owner, origin: Option<&Origin>) {
        if let Err(position) = self.0.binary_search_by_key(&owner, |author| author.owner) {
            self.0.insert(position, Author { owner, origin: origin.cloned() });
        }
    }

    pub(crate) fn join(&mut self, others: &Self) {
        others.iter().for_each(|other| self.add(other.owner, other.origin.as_ref()));
    }

    pub(crate) fn with(&self, others: &Self) -> Self {
        let mut all = self.clone();
        all.join(others);
        all
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Author> {
        self.0.iter()
    }

    pub(crate) fn includes(&self, owner: Owner) -> bool {
        self.iter().any(|author| author.owner == owner)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
