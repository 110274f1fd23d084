// The panel of nodes, by outcome.

const TILES_AT_FIRST = 48;

/** @type {Map<string, HTMLElement>} */
const tiles = new Map();

/** @param {RunNode} node */
function drawTile({ name, outcome }) {
  const pick = () => name === view.node ? show(FIRST_VIEW) : focusOn({ node: name });
  const tile = button(`tile.${OUTCOMES[outcome]}`, pick, name);
  tile.ariaPressed = String(name === view.node);
  tiles.set(name, tile);
  return tile;
}

function drawNodes() {
  for (const [outcome, some] of [...Map.groupBy(nodes, node => node.outcome)].sort(([a], [b]) => a - b)) {
    const list = element('div.tiles');
    appendPaged(list, `tiles ${outcome}`, some, TILES_AT_FIRST, drawTile);
    byId('nodes').append(element('h3', label(outcome), element('span', numbers.format(some.length))), list);
  }
  byId('nodes').hidden = byId('to-nodes').hidden = !nodes.length;
  byId('to-nodes').onclick = () => byId('nodes').querySelector('button')?.focus();
}

function updateNodes() {
  byId('nodes').querySelector('[aria-pressed=true]')?.setAttribute('aria-pressed', 'false');
  tiles.get(view.node)?.setAttribute('aria-pressed', 'true');
}
