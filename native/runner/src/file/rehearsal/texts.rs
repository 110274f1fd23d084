//! Evaluating a resource's texts where that can be done now, and reading them where it cannot.

use pipeline_model::{Diagnostic, Failure, Map, Result, Severity};
use pipeline_plan::{Inputs, Part, Site};
use pipeline_remote::Machine;

use super::{Rehearsal, Rehearser};

pub(super) enum Evaluated<T> {
    To(T),
    /// Only a real run can.
    Later,
    /// It has a mistake, or belongs to a resource that would be skipped.
    Never,
}

/// Each site of one value, with what it reads.
type Readings<'s, 'a> = Vec<(&'s Site<'s>, Inputs<'a>)>;

impl<'a> Rehearser<'a> {
    /// Returns those of `written` that could be expanded. Each is tried, so that one which must wait
    /// hides no mistake in another.
    pub(super) fn expand(
        &self,
        it: &mut Rehearsal<'a>,
        name: &'static str,
        part: Part,
        written: &Map,
    ) -> Map {
        let (evaluator, restricted) =
            (&self.runner.evaluator, self.runner.settings.restrict_property_expressions);
        let mut expanded = Vec::new();
        for entry in written.entries() {
            let sites = self.prepared.configuration.sites_in(entry, part);
            if sites.is_empty() {
                expanded.push(entry.clone());
                continue;
            }
            let tracker = self.state.tracker(self.analysis, it.resource);
            let expand = || {
                tracker.expand(part, &Map::from_iter([entry.clone()]), |written| {
                    evaluator.expand_properties(self.host, written, restricted)
                })
            };
            if let Evaluated::To(value) = self.evaluate(it, name, &sites, expand) {
                expanded.extend(value.entries().cloned());
            }
        }
        expanded.into_iter().collect()
    }

    /// Calls `evaluate`, unless one of `sites` cannot be evaluated yet.
    pub(super) fn evaluate<T>(
        &self,
        it: &mut Rehearsal<'a>,
        part: &'static str,
        sites: &[Site<'_>],
        evaluate: impl FnOnce() -> Result<T>,
    ) -> Evaluated<T> {
        let Some(readings) = self.parse(it, part, sites) else { return Evaluated::Never };
        let must_wait = |(_, inputs): &(_, Inputs<'_>)| {
            inputs.needs_a_real_run()
                || self.proofreader.waits_for_a_script(inputs)
                || it
                    .guard
                    .as_ref()
                    .is_some_and(|guard| self.proofreader.is_guarded_by(inputs, guard))
        };
        // A real run expands nothing for a resource that it skips, so its values need not exist.
        if it.is_skipped() || !self.prepared.may_evaluate || readings.iter().any(must_wait) {
            self.read_only(it, part, &readings);
            return if it.is_skipped() { Evaluated::Never } else { it.defer(part) };
        }
        let (mut names, mistakes) = self.mistakes(it, &readings);
        match evaluate() {
            Ok(value) => {
                names.retain(|name| !name.is_error());
                it.note(part, [names, mistakes].concat());
                Evaluated::To(value)
            }
            // It may be meant for another kind of host, and never be evaluated for this node.
            Err(mut failure) if it.is_guarded_by_facts => {
                failure.severity = Severity::Warning;
                let found = [names, mistakes].concat();
                it.note(
                    part,
                    if found.is_empty() { vec![it.locate(&sites[0], failure)] } else { found },
                );
                it.defer(part)
            }
            Err(failure) => {
                it.problems.push(format!("{part}: {failure}"));
                // Reading finds every mistake, and evaluating only the first.
                let mut found = [names, mistakes].concat();
                if !found.iter().any(Diagnostic::is_error) {
                    found.retain(|warning| warning.message != failure.message);
                    found.push(it.locate(&sites[0], failure));
                }
                it.findings.extend(found);
                Evaluated::Never
            }
        }
    }

    /// For sites that only a real run evaluates. Returns whether they parse.
    pub(super) fn proofread(&self, it: &mut Rehearsal<'a>, part: &str, sites: &[Site<'_>]) -> bool {
        self.parse(it, part, sites).map(|readings| self.read_only(it, part, &readings)).is_some()
    }

    /// `None` when one does not parse or is not allowed, which is a problem even in a skipped resource.
    fn parse<'s>(
        &self,
        it: &mut Rehearsal<'a>,
        part: &str,
        sites: &'s [Site<'s>],
    ) -> Option<Readings<'s, 'a>> {
        let mut readings = Vec::new();
        for site in sites {
            let is_restricted = self.runner.settings.restrict_property_expressions
                && matches!(site.part, Part::Property | Part::Target);
            let allowed = is_restricted
                .then(|| self.runner.evaluator.check_template(self.host, site.text, true));
            match allowed.transpose().and_then(|_| self.analysis.inputs(site)) {
                Ok(inputs) => readings.push((site, inputs)),
                Err(error) => {
                    let is_script =
                        matches!(site.part, Part::Script(_)) && error.is(Failure::Syntax);
                    let detail = if is_script {
                        format!("does not parse ({error})")
                    } else {
                        error.to_string()
                    };
                    it.problems.push(format!("{part}: {detail}"));
                    it.findings.push(it.locate(site, error));
                }
            }
        }
        (readings.len() == sites.len()).then_some(readings)
    }

    fn read_only(&self, it: &mut Rehearsal<'a>, part: &str, readings: &Readings<'_, 'a>) {
        let (names, mut found) = self.mistakes(it, readings);
        found.splice(..0, names);
        // Templates are often written for the nodes that do not skip them.
        for (site, inputs) in readings.iter().filter(|_| !it.is_skipped()) {
            let may_not_come = it.guard.is_some() || matches!(site.part, Part::Script(_));
            let undefined = self.proofreader.mistakes_in_templates(inputs, may_not_come);
            found.extend(undefined.into_iter().map(|name| it.locate(site, name)));
        }
        it.note(part, found);
    }

    /// The undefined names, and the other mistakes.
    fn mistakes(
        &self,
        it: &Rehearsal<'a>,
        readings: &Readings<'_, 'a>,
    ) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let (mut names, mut others) = (Vec::new(), Vec::new());
        for (site, inputs) in readings {
            let locate = |finding| it.locate(site, finding);
            names.extend(
                self.proofreader
                    .undefined_names(site, inputs, it.guard.as_ref())
                    .into_iter()
                    .map(locate),
            );
            others
                .extend(self.proofreader.mistakes(it.place, site, inputs).into_iter().map(locate));
            others.extend(self.unknown_fact(inputs).map(locate));
        }
        (names, others)
    }

    /// Every machine has the same facts as the runner, if not the same values.
    fn unknown_fact(&self, inputs: &Inputs<'_>) -> Option<Diagnostic> {
        inputs.facts().next()?;
        let facts = self.runner.facts.of(None, || self.runner.machine.facts(self.host, None));
        inputs.check_facts(&facts.ok()?).err()
    }
}

impl Rehearsal<'_> {
    fn defer<T>(&mut self, part: &'static str) -> Evaluated<T> {
        self.deferred.retain(|other| *other != part);
        self.deferred.push(part);
        Evaluated::Later
    }

    fn locate(&self, site: &Site<'_>, finding: Diagnostic) -> Diagnostic {
        self.resource.locate("name", finding.at(site.origin))
    }

    fn note(&mut self, part: &str, found: Vec<Diagnostic>) {
        if !self.is_skipped() {
            self.problems
                .extend(found.iter().filter(|it| it.is_error()).map(|it| format!("{part}: {it}")));
        }
        self.findings.extend(found);
    }
}
