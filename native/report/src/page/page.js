// @ts-check
'use strict';

/**
 * @typedef {[property: string, desired: string, actual: string]} Difference
 * @typedef {{message?: string, computer?: string, reboot?: boolean, differences?: Difference[]}} Details
 * @typedef {[resource: number, outcome: number, milliseconds: number, details: Details | null]} StoredRow
 * @typedef {{name: string, file: string, status: string, outcome: number, milliseconds: number, error: string?, rows: StoredRow[]}} RunNode
 * @typedef {{type: string, name: string}} Resource
 * @typedef {{node: RunNode, resource: Resource, outcome: number, milliseconds: number, details: Details, text?: string}} Row
 * @typedef {{outcomes: Set<number>, search: string, node: RunNode?, grouping: string}} Filter
 * @typedef {Node | string | false | null | undefined} Child
 */

// In the order of Outcome in status.rs.
const OUTCOMES = ['failed', 'drifted', 'changed', 'skipped', 'passed'];
const [FAILED, , CHANGED] = OUTCOMES.keys();
const PAGE_SIZE = 50;
const MOST_NAMED_TILES = 48;
const MOST_BARS = 5;
const MOST_NODES_UNFOLDED = 5;
const SHARED_LINES = 3;
const SHARED_CHARACTERS = 120;
const WORDS = /[\p{L}\p{N}]+|./gsu;
const ITEMS = /'[^']*'|[\p{L}\p{N}]+|./gsu;

/** @type {Record<string, Resource>} A node's own failure is listed like one of its resources. */
const NODE_FAILURES = {
  AbortedByException: { type: '', name: 'The run of this node was aborted' },
  ReportFailed: { type: '', name: 'A reporter failed' },
};

/** @type {{written: number, resources: [string, string][], nodes: RunNode[]}} */
const run = JSON.parse(byId('run').textContent ?? '');
const resources = run.resources.map(([type, name]) => ({ type, name }));
const rows = run.nodes.flatMap(rowsOf);
const counts = countOutcomes(rows);
const searchBox = /** @type {HTMLInputElement} */ (byId('search'));

/** @type {Filter} It starts on what needs a look. No outcome chosen means all. */
const initial = {
  outcomes: new Set([...counts.keys()].filter(outcome => counts[outcome] && outcome <= CHANGED)),
  search: '',
  node: null,
  grouping: 'node',
};
let filter = initial;

// The data

/** @param {RunNode} node @returns {Row[]} */
function rowsOf(node) {
  const own = node.rows.map(([place, outcome, milliseconds, details]) =>
    ({ node, resource: resources[place], outcome, milliseconds, details: details ?? {} }));
  const resource = NODE_FAILURES[node.status];
  const details = { message: node.error ?? '' };
  return resource ? [{ node, resource, outcome: FAILED, milliseconds: 0, details }, ...own] : own;
}

/** @param {Row[]} some */
function countOutcomes(some) {
  const found = OUTCOMES.map(() => 0);
  for (const row of some) found[row.outcome]++;
  return found;
}

/** @param {Row} row */
function searchText({ node, resource, details }) {
  const parts = [node.name, `${resource.type}/${resource.name}`, details.message, details.computer];
  return [...parts, ...details.differences?.flat() ?? []].join('\n').toLowerCase();
}

function matchingRows() {
  const { outcomes, node, search } = filter;
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter(row => (!outcomes.size || outcomes.has(row.outcome))
    && (!node || row.node === node)
    && words.every(word => (row.text ??= searchText(row)).includes(word)));
}

/** @param {{milliseconds: number}[]} timed */
function timeOf(timed) {
  return timed.reduce((sum, item) => sum + item.milliseconds, 0);
}

// Small parts. Strings only ever enter the document through `append`, as text.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} selector A tag and its classes, as in `p.message`. @param {Child[]} children */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** @param {string} classes @param {() => void} onclick @param {Child[]} children */
function button(classes, onclick, ...children) {
  return Object.assign(element(`button.${classes}`, ...children), { onclick });
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} outcome */
function label(outcome) {
  return OUTCOMES[outcome].replace(/^./, letter => letter.toUpperCase());
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${milliseconds} ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {Resource} resource */
function identity({ type, name }) {
  return [type && element('bdi.type', `${type}/`), element('bdi', name)];
}

/**
 * Appends the first page of `items`, and a button for the next.
 * @template T @param {HTMLElement} parent @param {T[]} items @param {(item: T) => Node} draw
 */
function appendPaged(parent, items, draw) {
  parent.append(...items.slice(0, PAGE_SIZE).map(draw));
  const rest = items.slice(PAGE_SIZE);
  if (!rest.length) return;
  const more = button('more', () => {
    more.remove();
    appendPaged(parent, rest, draw);
  }, `Show more (${rest.length.toLocaleString('en')} left)`);
  parent.append(more);
}

// The results

/**
 * Marks the words in which `text` departs from `other`, with a little of what they share around it.
 * @param {string} text @param {string} other @param {string} tone
 */
function comparedValue(text, other, tone) {
  const [own, theirs] = [text, other].map(value => value.match(/^[[{]/.test(value) ? ITEMS : WORDS) ?? []);
  const shortest = Math.min(own.length, theirs.length);
  let start = 0, end = 0;
  while (start < shortest && own[start] === theirs[start]) start++;
  while (start + end < shortest && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [before, changed, after] = [[0, start], [start, own.length - end], [own.length - end]]
    .map(range => own.slice(...range).join(''));
  const lead = before.split('\n').slice(-SHARED_LINES).join('\n').slice(-SHARED_CHARACTERS);
  const tail = after.split('\n').slice(0, SHARED_LINES).join('\n').slice(0, SHARED_CHARACTERS);
  const visible = changed.replaceAll('\r', '␍').replaceAll('\t', '⇥').replaceAll('\n', '↵\n');
  return element('td', element('div',
    before && element('span', lead !== before && '…', lead), element(`mark.${tone}`, visible), tail, tail !== after && '…'));
}

/** @param {Difference[]} differences @param {number} outcome */
function differenceTable(differences, outcome) {
  const headings = ['Property', 'Desired', outcome === CHANGED ? 'Was' : 'Actual'];
  return element('table.differences',
    element('thead', element('tr', ...headings.map(heading => element('th', heading)))),
    element('tbody', ...differences.map(([property, desired, actual]) => element('tr',
      element('th', property),
      comparedValue(desired, actual, 'passed'),
      comparedValue(actual, desired, outcome === CHANGED ? 'skipped' : 'failed')))));
}

/** @param {Row} row */
function drawRow({ node, resource, outcome, milliseconds, details }) {
  const name = filter.grouping === 'node' ? identity(resource) : [element('bdi', node.name)];
  return element(`div.row.${OUTCOMES[outcome]}`,
    element('span.badge', label(outcome)),
    element('span.name', ...name,
      details.computer && element('bdi.tag', details.computer),
      details.reboot && element('span.tag', 'restart required')),
    element('span.duration', resource.type && duration(milliseconds)),
    details.message && element('p.message', details.message),
    details.differences && differenceTable(details.differences, outcome));
}

/** @param {Row[]} members */
function groupOf(members) {
  const tally = countOutcomes(members);
  const worst = tally.findIndex(Boolean);
  const { node } = members[0];
  // A node that passed is not marked by the resources that its conditions skipped.
  const outcome = filter.grouping === 'node' && worst > CHANGED ? node.outcome : worst;
  return { members, tally, worst, outcome };
}

/** @param {ReturnType<typeof groupOf>} group @param {boolean} open */
function drawGroup({ members, tally, outcome }, open) {
  const { node, resource } = members[0];
  const byNode = filter.grouping === 'node';
  const parts = tally.flatMap((count, place) => count ? `${count.toLocaleString('en')} ${OUTCOMES[place]}` : []);
  if (byNode && node.status === 'StoppedByRequest') parts.push('stopped early');
  const heading = byNode ? Object.assign(element('h3', node.name), { title: node.file }) : element('h3', ...identity(resource));
  const group = element(`details.card.group.${OUTCOMES[outcome]}`, element('summary', heading,
    element('span.tally', parts.join(' · ')),
    element('span.duration', duration(byNode ? node.milliseconds : timeOf(members)))));
  // What needs a look comes first, in the order in which it ran: the first failure is often the cause.
  const ordered = () => members.toSorted((a, b) => Number(a.outcome > CHANGED) - Number(b.outcome > CHANGED));
  const fill = () => group.childElementCount === 1 && appendPaged(group, ordered(), drawRow);
  if (open) fill();
  return Object.assign(group, { open, ontoggle: fill });
}

function drawResults() {
  const shown = matchingRows();
  const byNode = filter.grouping === 'node';
  const groups = [...Map.groupBy(shown, row => byNode ? row.node : row.resource).values()].map(groupOf);
  groups.sort((a, b) => a.outcome - b.outcome || (byNode ? 0 : b.tally[b.worst] - a.tally[a.worst]));
  const list = byId('groups');
  list.replaceChildren();
  appendPaged(list, groups, group => drawGroup(group, groups.length === 1 || shown.length <= PAGE_SIZE
    || (group.worst <= CHANGED && (byNode || group.members.length <= MOST_NODES_UNFOLDED))));
  if (!shown.length) {
    const widen = filter.outcomes.size > 0 && button('link', () => show({ outcomes: new Set() }), 'Look in all results');
    list.append(element('p.card.notice', rows.length ? 'Nothing matches.' : 'There are no results.', widen));
  }
  const where = filter.node?.name ?? plural(new Set(shown.map(row => row.node)).size, 'node');
  byId('showing').textContent = `${plural(shown.length, 'result')} on ${where}`;
}

// The filters

const chips = new Map([...counts.keys()].filter(outcome => counts[outcome]).map(outcome => {
  const toggle = () => show({ outcomes: filter.outcomes.symmetricDifference(new Set([outcome])) });
  return [outcome, button(`chip.${OUTCOMES[outcome]}`, toggle, label(outcome), element('b', counts[outcome].toLocaleString('en')))];
}));

/** @type {Map<RunNode, HTMLElement>} */
const tiles = new Map();

/** @param {Partial<Filter>} change */
function show(change) {
  filter = { ...filter, ...change };
  if (searchBox.value !== filter.search) searchBox.value = filter.search;
  for (const [outcome, chip] of chips) chip.ariaPressed = String(filter.outcomes.has(outcome));
  for (const [node, tile] of tiles) tile.ariaPressed = String(node === filter.node);
  for (const choice of byId('grouping').querySelectorAll('button')) choice.ariaPressed = String(choice.value === filter.grouping);
  byId('reset').hidden = !filter.search && !filter.node && !filter.outcomes.symmetricDifference(initial.outcomes).size;
  drawResults();
}

/** Shows everything about one thing. @param {Partial<Filter>} subject */
function focusOn(subject) {
  show({ ...initial, outcomes: new Set(), ...subject });
  searchBox.scrollIntoView({ block: 'nearest' });
}

// Nodes and time

/** @param {RunNode[]} nodes */
function drawTiles(nodes) {
  const dense = nodes.length > MOST_NAMED_TILES;
  const grid = element('div.tiles');
  grid.classList.toggle('dense', dense);
  grid.classList.toggle('long', !dense && nodes.some(node => node.name.length > 12));
  for (const node of nodes) {
    const pick = () => node === filter.node ? show(initial) : focusOn({ node });
    const tile = button(`tile.${OUTCOMES[node.outcome]}`, pick, !dense && node.name);
    tiles.set(node, grid.appendChild(Object.assign(tile, { title: node.name, tabIndex: dense ? -1 : 0 })));
  }
  return grid;
}

function drawNodes() {
  const byOutcome = [...Map.groupBy(run.nodes, node => node.outcome)].sort(([a], [b]) => a - b);
  for (const [outcome, nodes] of byOutcome) {
    byId('nodes').append(element('h3', label(outcome), element('span', nodes.length.toLocaleString('en'))), drawTiles(nodes));
  }
}

/**
 * @template {{milliseconds: number}} T
 * @param {string} heading @param {T[]} items @param {(item: T) => [name: Child[], subject: Partial<Filter>]} describe
 */
function drawSlowest(heading, items, describe) {
  const slowest = items.filter(item => item.milliseconds).sort((a, b) => b.milliseconds - a.milliseconds).slice(0, MOST_BARS);
  if (!slowest.length) return;
  byId('slowest').appendChild(element('div')).append(element('h3', heading), ...slowest.map(item => {
    const [name, subject] = describe(item);
    const text = element('span.name', ...name);
    const bar = button('bar', () => focusOn(subject), text, element('span.duration', duration(item.milliseconds)));
    bar.style.setProperty('--share', `${100 * item.milliseconds / slowest[0].milliseconds}%`);
    return Object.assign(bar, { title: text.textContent });
  }));
}

function drawTime() {
  const types = [...Map.groupBy(rows, row => row.resource.type)].map(([type, some]) => ({ type, milliseconds: timeOf(some) }));
  drawSlowest('By resource type', types, ({ type }) => [[type], { search: `${type}/`, grouping: 'resource' }]);
  drawSlowest('Slowest resources', rows, ({ node, resource }) =>
    [[element('bdi', resource.name), element('bdi.type', ` on ${node.name}`)], { node, search: resource.name }]);
  drawSlowest('Slowest nodes', run.nodes, node => [[node.name], { node }]);
  byId('total-time').textContent = duration(timeOf(run.nodes));
  byId('time').hidden = !byId('slowest').childElementCount;
}

function drawHeader() {
  byId('written').textContent = new Date(run.written * 1000).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  for (const outcome of chips.keys()) {
    byId('shares').appendChild(element(`i.${OUTCOMES[outcome]}`)).style.flexGrow = String(counts[outcome]);
  }
}

searchBox.oninput = () => show({ search: searchBox.value });
byId('reset').onclick = () => show({ ...initial, grouping: filter.grouping });
for (const choice of byId('grouping').querySelectorAll('button')) choice.onclick = () => show({ grouping: choice.value });
byId('outcomes').append(...chips.values());
drawHeader();
drawNodes();
drawTime();
show({});
byId('layout').hidden = false;
