// Finding the rows that a view asks for.

/**
 * @typedef {object} Found
 * @property {{members: Row[], tally: number[]}[]} groups The rows that are shown, by node or by resource.
 * @property {number} total
 * @property {number} nodeCount
 * @property {string[]} phrases What the search was taken to mean.
 * @property {number} hidden The rows that the search finds and another filter hides.
 * @property {number[]} counts By outcome, whichever outcomes are chosen.
 * @property {number} restarts How many nodes need one.
 */

const TABLES = [nodes, resources, findings, computers];

// Each key passes over all rows, which is several times faster in columns than in their objects.
const [nodeOf, resourceOf, findingOf, computerOf] = /** @type {const} */ (['node', 'resource', 'finding', 'computer'])
  .map(part => Uint32Array.from(rows, row => row[part].place));
const outcomeOf = Uint8Array.from(rows, row => row.outcome);

/**
 * Text in quotes is one phrase. Other words stay together as far as the run has them together.
 * @param {string} search
 */
function phrasesOf(search) {
  const occurs = (/** @type {string} */ phrase) => TABLES.some(table => table.some(item => item.text.includes(phrase)));
  /** @type {string[]} */
  const phrases = [];
  for (const [, quoted, plain] of normalised(search).matchAll(/["“”]([^"“”]*)["“”]?|([^"“”]+)/g)) {
    const [first, ...words] = quoted === undefined ? plain.trim().split(' ') : [quoted];
    phrases.push(first);
    for (const word of words) {
      const longer = `${phrases.at(-1)} ${word}`;
      if (occurs(longer)) phrases[phrases.length - 1] = longer;
      else phrases.push(word);
    }
  }
  return phrases.filter(Boolean);
}

/** @param {string[]} phrases @returns {Uint8Array} For each row, whether it has them all. */
function rowsWith(phrases) {
  const matching = new Uint8Array(rows.length).fill(1);
  for (const phrase of phrases) {
    const [inNode, inResource, inFinding, inComputer] = TABLES.map(table => Uint8Array.from(table, item => Number(item.text.includes(phrase))));
    for (let row = 0; row < rows.length; row++) {
      matching[row] &= inNode[nodeOf[row]] | inResource[resourceOf[row]] | inFinding[findingOf[row]] | inComputer[computerOf[row]];
    }
  }
  return matching;
}

/** @param {View} view @returns {Found} */
function findRows({ search, outcomes, restart, node, type, resource, by }) {
  const phrases = phrasesOf(search);
  const matching = rowsWith(phrases);
  const isChosen = OUTCOMES.map((_, outcome) => !outcomes.size || outcomes.has(outcome));
  const isNodeChosen = nodes.map(({ name }) => !node || name === node);
  const isResourceChosen = resources.map(it => (!type || it.type === type) && (!resource || it.identity === resource));
  const needsRestart = findings.map(finding => Boolean(finding.restart));
  const groupOf = by === 'node' ? nodeOf : resourceOf;
  /** @type {Found['groups']} */
  const groups = new Array((by === 'node' ? nodes : resources).length);
  const counts = OUTCOMES.map(() => 0);
  const restarting = new Set();
  let matches = 0, total = 0, nodeCount = 0, lastNode = -1;
  for (let row = 0; row < rows.length; row++) {
    matches += matching[row];
    if (!matching[row] || !isNodeChosen[nodeOf[row]] || !isResourceChosen[resourceOf[row]]) continue;
    if (needsRestart[findingOf[row]]) restarting.add(nodeOf[row]);
    else if (restart) continue;
    counts[outcomeOf[row]]++;
    if (!isChosen[outcomeOf[row]]) continue;
    const group = groups[groupOf[row]] ??= { members: [], tally: OUTCOMES.map(() => 0) };
    group.members.push(rows[row]);
    group.tally[outcomeOf[row]]++;
    total++;
    // Rows are in the order of their nodes.
    if (nodeOf[row] !== lastNode) nodeCount++;
    lastNode = nodeOf[row];
  }
  return { groups: groups.filter(Boolean), total, nodeCount, phrases, hidden: phrases.length && matches - total, counts, restarts: restarting.size };
}
