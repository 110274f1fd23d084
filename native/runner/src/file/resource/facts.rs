//! `$Facts`: what a resource's own target is, gathered only for a resource that reads it.

use pipeline_expression::{ConditionKind, FACTS_VARIABLE};
use pipeline_plan::{Part, Site};

use super::{Evaluation, Step};

const PRE_CONDITION: Part = Part::Condition(ConditionKind::Pre);

impl Evaluation<'_, '_> {
    pub(super) fn give_facts_to_pre_condition(&mut self) -> Step {
        let site = self.resource.pre_condition.as_ref().map(|condition| condition.site());
        self.give_facts_to(site.into_iter())
    }

    pub(super) fn give_facts_to_later_steps(&mut self) -> Step {
        let sites = self.prepared.configuration.own_sites_of(self.resource);
        self.give_facts_to(sites.filter(|site| site.part != PRE_CONDITION))
    }

    fn give_facts_to<'s>(&mut self, sites: impl Iterator<Item = Site<'s>>) -> Step {
        let (host, runner) = (self.host, self.run.runner);
        let analysis = runner.analysis(host, &self.prepared.configuration);
        let readers: Vec<_> = sites.filter_map(|site| analysis.inputs_with_facts(&site)).collect();
        if readers.is_empty() {
            return Ok(());
        }
        let was_reached = self.address.is_some();
        let far_end = self.far_end_for_machine();
        self.reach(far_end)?;
        let gather = || {
            self.connection.machine.facts(host, self.resource.timeout.or(runner.settings.timeout))
        };
        let lent = runner.facts.of(self.address.as_ref(), gather).and_then(|facts| {
            readers.iter().try_for_each(|inputs| inputs.check_facts(&facts))?;
            self.run.published.lend(FACTS_VARIABLE, &facts)
        });
        if !was_reached && far_end != self.far_end() {
            // The resource's own connection is still to be made.
            self.address = None;
        }
        lent.map_err(|error| {
            let what = format!("Could not gather the facts for resource [{}]", self.identity());
            self.fail("FactsFailed", &what, "target", &error)
        })
    }
}
