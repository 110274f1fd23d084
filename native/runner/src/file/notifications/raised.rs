//! The notifications that this run has raised.
//!
//! They are kept by link, so that two linked instances cost the sum of their members and not the product.

use std::collections::{HashMap, HashSet};

use pipeline_model::Text;
use pipeline_plan::{Graph, Link};

/// More would decide nothing, and only lengthen a message.
const MOST_NAMED: usize = 10;

#[derive(Default)]
pub(in crate::file) struct Raised {
    /// The links that have been recorded, or would be.
    by_link: HashMap<Link, Notifiers>,
    delivered: HashSet<Text>,
}

#[derive(Default)]
struct Notifiers {
    /// Their Set has begun, and has not succeeded.
    unfinished: Vec<Text>,
    finished: Vec<Text>,
}

impl Raised {
    pub(in crate::file) fn is_recorded(&self, link: Link) -> bool {
        self.by_link.contains_key(&link)
    }

    pub(in crate::file) fn begin(&mut self, link: Link, notifier: &Text) {
        add(&mut self.by_link.entry(link).or_default().unfinished, notifier);
    }

    pub(in crate::file) fn finish(&mut self, link: Link, notifier: &Text) {
        let Notifiers { unfinished, finished } = self.by_link.entry(link).or_default();
        unfinished.retain(|other| other != notifier);
        add(finished, notifier);
    }

    pub(in crate::file) fn deliver(&mut self, notified: &Text) {
        self.delivered.insert(notified.clone());
    }

    /// The first few of those that have notified `notified`, each with whether its Set has succeeded.
    pub(in crate::file) fn notifiers(&self, graph: &Graph, notified: &Text) -> Vec<(Text, bool)> {
        if self.by_link.is_empty() || self.delivered.contains(notified) {
            return Vec::new();
        }
        let mut all = Vec::new();
        for notifiers in graph.notifying_links(notified).filter_map(|link| self.by_link.get(&link))
        {
            all.extend(notifiers.finished.iter().map(|it| (it.clone(), true)));
            all.extend(notifiers.unfinished.iter().map(|it| (it.clone(), false)));
        }
        all
    }
}

fn add(notifiers: &mut Vec<Text>, notifier: &Text) {
    if notifiers.len() < MOST_NAMED && !notifiers.contains(notifier) {
        notifiers.push(notifier.clone());
    }
}
