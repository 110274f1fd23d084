// The results on paper, which has nothing to click.

/** @type {Portion} */
const ON_PAPER = { groups: Infinity, lines: Infinity, names: Infinity };
const MOST_PRINTED = 5000;

/** All that needs a look is unfolded. The rest is only counted, unless a filter has asked for it. @param {Found} found */
function drawForPaper(found) {
  const printsAll = !isFirstView() && found.total <= MOST_PRINTED;
  const { loud = [], quiet = [] } = Object.groupBy(groupsOf(found), group => printsAll || group.worst <= CHANGED ? 'loud' : 'quiet');
  const list = element('div');
  for (const group of loud) {
    const printed = printsAll ? group.members : group.members.filter(needsALook);
    const drawn = list.appendChild(Object.assign(drawGroup(group), { open: true }));
    for (const line of linesOf(printed)) drawn.append(drawLine(line, ON_PAPER));
    const left = group.members.length - printed.length;
    if (left) drawn.append(element('p.more', `${plural(left, 'other result')} not printed`));
  }
  const names = quiet.map(({ members: [{ node, resource }] }) => view.by === 'node' ? node.name : resource.identity);
  if (names.length) list.append(element('p.card.quiet', element('b', `Nothing to look at in ${plural(names.length, view.by)}: `), names.join(', ')));
  return list;
}
