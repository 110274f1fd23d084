// The run, as data.rs wrote it. What many rows share is stored, and searched, once.

/**
 * @typedef {[property: string, desired: string, actual: string] | [property: string, diff: string]} Difference
 * @typedef {{message?: string, nameless?: string, restart?: boolean, set?: boolean, differences?: Difference[]}} Finding
 * @typedef {[resource: number, outcome: number, milliseconds: number, finding: number, computer: number]} StoredRow
 * @typedef {{name: string, file: string, stopped: boolean, earlier?: number, outcome: number, milliseconds: number, rows: StoredRow[]}} StoredNode
 * @typedef {{place: number, text: string}} Searchable
 * @typedef {StoredNode & Searchable} RunNode
 * @typedef {{type: string, name: string, identity: string} & Searchable} Resource A node's own row has no type.
 * @typedef {object} Row
 * @property {RunNode} node
 * @property {Resource} resource
 * @property {Finding & Searchable} finding
 * @property {{name: string} & Searchable} computer
 * @property {number} outcome
 * @property {number} milliseconds
 */

/** In the order of Standing in standing.rs. Each is also a class in the style sheet. */
const OUTCOMES = ['aborted', 'interrupted', 'failed', 'unreachable', 'not-run', 'waiting', 'drifted', 'changed', 'skipped', 'passed'];
const LAST_ERROR = OUTCOMES.indexOf('unreachable');
const CHANGED = OUTCOMES.indexOf('changed');

/** @type {{started: number, labels: Record<string, string>, resources: [string, string][], findings: Finding[], computers: string[], nodes: StoredNode[]}} */
const run = JSON.parse(document.getElementById('run')?.textContent ?? '');

const nodes = searchable(run.nodes, node => [node.name]);
const resources = searchable(
  run.resources.map(([type, name]) => ({ type, name, identity: type ? `${type}/${name}` : name })),
  resource => [resource.identity]);
const findings = searchable(run.findings, ({ message, restart, differences }) =>
  [message ?? '', restart ? 'needs a restart\nreboot' : '', ...differences?.flat() ?? []]);
const computers = searchable(run.computers.map(name => ({ name })), computer => [computer.name]);

/** @type {Row[]} */
const rows = nodes.flatMap(node => node.rows.map(([resource, outcome, milliseconds, finding, computer]) =>
  ({ node, resource: resources[resource], finding: findings[finding], computer: computers[computer], outcome, milliseconds })));
const allCounts = OUTCOMES.map(() => 0);
for (const row of rows) allCounts[row.outcome]++;
const presentOutcomes = [...OUTCOMES.keys()].filter(outcome => allCounts[outcome]);

/** @template {object} T @param {T[]} items @param {(item: T) => string[]} textsOf @returns {(T & Searchable)[]} */
function searchable(items, textsOf) {
  return items.map((item, place) => Object.assign(item, { place, text: textsOf(item).map(normalised).join('\n') }));
}

/** @param {string} text */
function normalised(text) {
  return text.toLowerCase().replace(/\s+/g, ' ');
}

/** @param {{outcome: number}} item */
function needsALook(item) {
  return item.outcome <= CHANGED;
}

/** @param {{milliseconds: number}[]} timed */
function timeOf(timed) {
  return timed.reduce((sum, item) => sum + item.milliseconds, 0);
}
