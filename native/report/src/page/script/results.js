// The list of results: groups, and in each its lines. A line is the rows that say the same.

/**
 * @typedef {{members: Row[], tally: number[], worst: number, outcome: number}} Group
 * @typedef {{groups: number, lines: number, names: number}} Portion How much is drawn before a "Show more".
 */

/** @type {Portion} */
const AMONG_MANY = { groups: 25, lines: 6, names: 12 };
/** @type {Portion} */
const AMONG_FEW = { ...AMONG_MANY, lines: 50 };
const FEW_GROUPS = 3;
const FEW_ROWS = 50;

/** @param {Found} found @returns {Group[]} Worst first. */
function groupsOf(found) {
  const byNode = view.by === 'node';
  const groups = found.groups.map(({ members, tally }) => {
    const worst = tally.findIndex(Boolean);
    // A node that passed is not marked by the resources that its conditions skipped.
    return { members, tally, worst, outcome: byNode && worst > CHANGED ? members[0].node.outcome : worst };
  });
  return groups.sort((a, b) => a.outcome - b.outcome || (byNode ? 0 : b.tally[b.worst] - a.tally[a.worst]));
}

/** @param {Row[]} members @returns {Row[][]} */
function linesOf(members) {
  if (view.by === 'node') {
    // Errors keep the order in which they happened: the first is often the cause of the others.
    const rank = (/** @type {Row} */ row) => Math.max(row.outcome, LAST_ERROR);
    return members.toSorted((a, b) => rank(a) - rank(b)).map(row => [row]);
  }
  const equal = Map.groupBy(members, ({ finding, outcome }) => finding.place * OUTCOMES.length + outcome);
  const alike = Map.groupBy(equal.values(), ([{ finding, outcome }]) =>
    JSON.stringify([outcome, finding.nameless ?? finding.message, finding.restart, finding.set, finding.differences]));
  return [...alike.values()].map(lines => lines.flat()).sort((a, b) => a[0].outcome - b[0].outcome || b.length - a.length);
}

/** @param {Row[]} line @param {Portion} portion */
function drawLine(line, portion) {
  const [{ node, resource, outcome, finding, computer }] = line;
  const key = `${node.place}/${resource.place}`;
  const isShared = line.length > 1;
  const name = view.by === 'node' ? identity(resource) : [isShared ? plural(line.length, 'node') : element('bdi', node.name)];
  const message = line.every(row => row.finding.message === finding.message) ? finding.message : finding.nameless;
  const drawn = element(`div.row.${OUTCOMES[outcome]}`,
    element('span.badge', label(outcome)),
    element('span.name', ...name,
      !isShared && computer.name && element('bdi.tag', computer.name),
      finding.restart && element('span.tag.restart', 'needs a restart')),
    element('span.duration', resource.type && OUTCOMES[outcome] !== 'not-run' && duration(timeOf(line))),
    message && drawMessage(message, `message ${key}`, portion.lines === Infinity),
    finding.differences && differenceTable(finding.differences, finding.set, key));
  if (isShared) {
    appendPaged(drawn.appendChild(element('p.names')), `names ${key}`, line, portion.names, ({ node }) =>
      button('link', () => focusOn({ node: node.name }), element('bdi', node.name)));
  }
  return drawn;
}

/** @param {Group} group */
function drawGroup({ members, tally, outcome }) {
  const { node, resource } = members[0];
  const byNode = view.by === 'node';
  const parts = tally.flatMap((count, place) => count ? `${numbers.format(count)} ${label(place).toLowerCase()}` : []);
  if (byNode && node.stopped) parts.push('stopped early');
  if (byNode && node.earlier) parts.push(`from the run of ${moment(node.earlier)}`);
  const milliseconds = byNode ? node.milliseconds : timeOf(members);
  const heading = byNode ? Object.assign(element('h3', node.name), { title: node.file }) : element('h3', ...identity(resource));
  return /** @type {HTMLDetailsElement} */ (element(`details.card.group.${OUTCOMES[outcome]}`, element('summary',
    element('div', heading, element('span.tally', parts.join(' · '))),
    element('span.duration', milliseconds > 0 && duration(milliseconds)))));
}

/** Its lines are drawn when it is first open. @param {Group} group @param {boolean} isOpenAtFirst @param {Portion} portion */
function drawFoldingGroup(group, isOpenAtFirst, portion) {
  const drawn = drawGroup(group);
  const { place } = group.members[0][view.by];
  const fillIfOpen = () => drawn.open && drawn.childElementCount === 1
    && appendPaged(drawn, `lines ${place}`, linesOf(group.members), portion.lines, line => drawLine(line, portion));
  const isOpen = () => Boolean(recall(`open ${place}`) ?? isOpenAtFirst);
  drawn.open = isOpen();
  fillIfOpen();
  drawn.ontoggle = () => {
    if (drawn.isConnected && drawn.open !== isOpen()) remember(`open ${place}`, Number(drawn.open));
    fillIfOpen();
  };
  return drawn;
}

/** @param {Found} found */
function drawResults(found) {
  const groups = groupsOf(found);
  const isShort = groups.length === 1 || found.total <= FEW_ROWS;
  const list = element('div');
  appendPaged(list, 'groups', groups, AMONG_MANY.groups, group => {
    const isOpen = isShort || group.worst <= CHANGED || view.outcomes.size > 0;
    return drawFoldingGroup(group, isOpen, isShort || !isOpen || groups.length <= FEW_GROUPS ? AMONG_FEW : AMONG_MANY);
  });
  if (!found.total) {
    const notice = found.hidden ? 'The filters hide all that matches.' : rows.length ? 'Nothing matches.' : 'There are no results.';
    list.append(element('p.card.notice', notice));
  }
  return list;
}
