// The controls above the results, and the line that says what they have found.

const searchBox = /** @type {HTMLInputElement} */ (byId('search'));
const groupings = byId('grouping').querySelectorAll('button');

const chips = new Map(presentOutcomes.map(outcome =>
  [outcome, button(`chip.${OUTCOMES[outcome]}`, click => choose(outcome, click.shiftKey), label(outcome), element('b'))]));
const allChip = button('chip.all', () => show({ outcomes: EVERYTHING.outcomes }), 'All', element('b'));

// A resource of any outcome may have asked for the restart.
const restartChip = button('chip.restart', () =>
  show({ restart: !view.restart, outcomes: (view.restart ? FIRST_VIEW : EVERYTHING).outcomes }), 'Needs a restart', element('b'));

/** Shows only `outcome`, or adds or removes it. @param {number} outcome @param {boolean} keepsOthers */
function choose(outcome, keepsOthers) {
  const own = new Set([outcome]);
  const isAlone = view.outcomes.size === 1 && view.outcomes.has(outcome);
  show({ outcomes: keepsOthers || isAlone ? view.outcomes.symmetricDifference(own) : own });
}

/** A search looks everywhere, unless the reader has set a filter. @param {string} search */
function searchFor(search) {
  const wasAlone = addressOf(view) === addressOf({ ...EVERYTHING, search: view.search, by: view.by });
  if (isFirstView()) show({ search, outcomes: EVERYTHING.outcomes });
  else show(!search && wasAlone ? { search, outcomes: FIRST_VIEW.outcomes } : { search });
}

function drawFilters() {
  searchBox.oninput = () => searchFor(searchBox.value);
  byId('reset').onclick = () => show({ ...FIRST_VIEW, by: view.by });
  byId('hidden-matches').onclick = () => show({ ...EVERYTHING, search: view.search, by: view.by });
  for (const choice of groupings) choice.onclick = () => show({ by: /** @type {View['by']} */ (choice.value) });
  byId('outcomes').append(...chips.values(), allChip, restartChip);
  restartChip.hidden = !findings.some(finding => finding.restart);
}

/** @param {HTMLElement} chip @param {boolean} isChosen @param {string} count */
function updateChip(chip, isChosen, count) {
  chip.ariaPressed = String(isChosen);
  chip.lastElementChild?.replaceChildren(count);
}

/** @param {Found} found */
function updateFilters({ total, nodeCount, phrases, hidden, counts, restarts }) {
  if (searchBox.value !== view.search) searchBox.value = view.search;
  for (const [outcome, chip] of chips) updateChip(chip, view.outcomes.has(outcome), numbers.format(counts[outcome]));
  updateChip(allChip, !view.outcomes.size, numbers.format(counts.reduce((sum, count) => sum + count)));
  updateChip(restartChip, view.restart, plural(restarts, 'node'));
  for (const choice of groupings) choice.ariaPressed = String(choice.value === view.by);
  byId('subjects').replaceChildren(...SUBJECTS.filter(subject => view[subject]).map(subject =>
    Object.assign(button('chip.subject', () => show({ [subject]: '' }), element('bdi', view[subject])), { title: `Show every ${subject}` })));

  const containing = phrases.length ? ` with ${phrases.map(phrase => `“${phrase}”`).join(' and ')}` : '';
  byId('showing').textContent = `${plural(total, 'result')} on ${plural(nodeCount, 'node')}${containing}`;
  byId('hidden-matches').hidden = !hidden;
  byId('hidden-matches').textContent = `Show ${numbers.format(hidden)} more that the filters hide`;
  byId('reset').hidden = isFirstView();
  byId('filtered').textContent = filtersInWords();
}

/** For paper, which does not show the controls. */
function filtersInWords() {
  const outcomes = [...view.outcomes].sort((a, b) => a - b).map(label).join(', ');
  const subjects = SUBJECTS.map(subject => view[subject] && `${subject} ${view[subject]}`);
  const filters = [outcomes, view.restart && 'needs a restart', ...subjects].filter(Boolean);
  return filters.length ? `Only: ${filters.join(' · ')}` : 'All outcomes';
}
