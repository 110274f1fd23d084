//! The records that no resource of the run has accounted for. Each fails the node, so that none is lost unseen.

use std::collections::BTreeMap;

use pipeline_ledger::Outcome;
use pipeline_model::Text;
use pipeline_plan::Stage;

use super::record::Addressee;
use super::{Notifications, Stored, listed};
use crate::file::Prepared;

pub(in crate::file) struct Undelivered {
    /// The resource that was notified.
    pub name: Text,
    pub outcome: Outcome,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Unreadable,
    OtherAccount,
    NoResource,
    LeftOut,
    FoundLate,
}

impl Notifications<'_> {
    /// Those that have not been returned before, leaving out the resources after `stage`.
    pub(in crate::file) fn undelivered(
        &mut self,
        prepared: &Prepared,
        stage: Stage,
    ) -> Vec<Undelivered> {
        let mut groups = BTreeMap::<_, Vec<&Stored>>::new();
        for (addressee, known) in &mut self.on_record {
            for stored in known.iter_mut().filter(|stored| stored.is_earlier && !stored.is_shown) {
                let obstacle = match addressee {
                    Addressee::Unknown => Obstacle::Unreadable,
                    _ if !stored.is_believed() => Obstacle::OtherAccount,
                    Addressee::Stage => continue,
                    Addressee::Missing => Obstacle::NoResource,
                    Addressee::Resource(identity) => match prepared.resource(identity) {
                        None => Obstacle::NoResource,
                        Some(it) if it.stage > stage || self.excused.contains(identity) => continue,
                        Some(_) if prepared.left_out.contains(identity) => Obstacle::LeftOut,
                        Some(_) => Obstacle::FoundLate,
                    },
                };
                stored.is_shown = true;
                groups.entry((stored.record.resource.clone(), obstacle)).or_default().push(stored);
            }
        }
        groups
            .into_iter()
            .map(|((name, obstacle), files)| obstacle.describe(name, &files))
            .collect()
    }
}

impl Obstacle {
    fn describe(self, name: Text, files: &[&Stored]) -> Undelivered {
        let notifiers = listed(&files[0].record.notifiers);
        let notified = if files[0].record.is_for_stage {
            format!("The stage AfterChange, with [{name}], is due from an earlier run")
        } else {
            format!("Resource [{name}] was notified by {notifiers} in an earlier run")
        };
        let (what, remedy) = match self {
            Self::Unreadable => (
                "A notification is damaged, or was written by a later release".to_owned(),
                "See whether it is still wanted",
            ),
            Self::OtherAccount => (
                format!("{notified}, whose record another account can write"),
                "Run as that account to deliver it",
            ),
            Self::NoResource => (
                format!("{notified}, and the configuration no longer has it"),
                "Put it back for one run to deliver it",
            ),
            Self::LeftOut => (
                format!("{notified}, and -Tag or -SkipTag leaves it out"),
                "A Set run that includes it delivers it",
            ),
            Self::FoundLate => (
                format!("{notified}, which this run found only after its turn"),
                "If the next run says the same, make it depend on a resource of that machine",
            ),
        };
        let mut places: Vec<_> =
            files.iter().map(|it| format!("'{}' on {}", it.path, it.place)).collect();
        places.sort_unstable();
        Undelivered {
            name,
            outcome: if self == Self::LeftOut { Outcome::Drifted } else { Outcome::Error },
            message: format!("{what}. {remedy}. To drop it, delete {}.", places.join(" and ")),
        }
    }
}
