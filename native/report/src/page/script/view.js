// What is being looked at. It lives in the address, so reload, Back and a shared link all keep it.

/**
 * @typedef {object} View
 * @property {Set<number>} outcomes None means all.
 * @property {boolean} restart
 * @property {string} search
 * @property {string} node
 * @property {string} type
 * @property {string} resource
 * @property {'node' | 'resource'} by
 */

/** The filters that narrow a view to one thing, which they name exactly. */
const SUBJECTS = /** @type {const} */ (['node', 'type', 'resource']);

/** @type {View} */
const EVERYTHING = { outcomes: new Set(), restart: false, search: '', node: '', type: '', resource: '', by: 'node' };
/** @type {View} */
const FIRST_VIEW = { ...EVERYTHING, outcomes: new Set(presentOutcomes.filter(outcome => needsALook({ outcome }))) };

let view = viewInAddress();
/** @type {() => void} */
let onViewChange = () => {};

/** @returns {View} */
function viewInAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const named = given.get('show')?.split(' ').map(name => OUTCOMES.indexOf(name));
  return {
    outcomes: named ? new Set(named.filter(outcome => outcome >= 0)) : FIRST_VIEW.outcomes,
    restart: given.has('restart'),
    search: given.get('search') ?? '',
    node: given.get('node') ?? '',
    type: given.get('type') ?? '',
    resource: given.get('resource') ?? '',
    by: given.get('by') === 'resource' ? 'resource' : 'node',
  };
}

/** @param {View} view */
function addressOf({ outcomes, restart, ...texts }) {
  const show = OUTCOMES.filter((_, outcome) => outcomes.has(outcome)).join(' ') || 'all';
  const parts = Object.entries({ show, restart: restart ? 'needed' : '', ...texts }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts)}`;
}

/** Whether no filter has been touched. */
function isFirstView() {
  return addressOf(view) === addressOf({ ...FIRST_VIEW, by: view.by });
}

/** @param {Partial<View>} change */
function show(change) {
  // A search is one step for Back, however many keys it took.
  const isNextKey = view.search && change.search && Object.keys(change).length === 1;
  view = { ...view, ...change };
  navigate(addressOf(view), Boolean(isNextKey));
  onViewChange();
}

/** Shows everything about one thing. @param {Partial<View>} subject */
function focusOn(subject) {
  show({ ...EVERYTHING, ...subject });
  byId('search').scrollIntoView({ block: 'nearest' });
}

// It comes before the browser restores the scroll position.
addEventListener('popstate', () => {
  const wanted = viewInAddress();
  if (addressOf(wanted) === addressOf(view)) return;
  view = wanted;
  onViewChange();
});
