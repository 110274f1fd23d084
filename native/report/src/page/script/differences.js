// The table of desired and actual values.

const SHARED_LINES = 3;
const SHARED_CHARACTERS = 60;
const WORDS = /[\p{L}\p{N}]+|./gsu;
const ITEMS = /'[^']*'|[\p{L}\p{N}]+|./gsu;

/**
 * Marks the words in which `text` departs from `other`, with a little of what they share around it.
 * @param {string} text @param {string} other @param {string} tone @param {string} key
 */
function comparedValue(text, other, tone, key) {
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
  const mark = () => element(`mark.${tone}`, visible);
  return element('td', fillFolded(element('div'), key,
    unfolder => [lead !== before && unfolder('…'), lead && element('span', lead), mark(), tail, tail !== after && unfolder('…')],
    () => [before && element('span', before), mark(), after]));
}

/** A unified diff, across both columns. @param {string} diff @param {string} removedTone */
function diffCell(diff, removedTone) {
  const lines = diff.split('\n').map(line => {
    const kind = { '+': 'mark.passed', '-': `mark.${removedTone}`, '@': 'span' }[line[0]];
    const visible = line.replaceAll('\r', '␍');
    return element('p', kind ? element(kind, visible) : visible);
  });
  return Object.assign(element('td', element('div.diff', ...lines)), { colSpan: 2 });
}

/** @param {Difference[]} differences @param {boolean | undefined} wasSet @param {string} key */
function differenceTable(differences, wasSet, key) {
  const actualTone = wasSet ? 'skipped' : 'failed';
  const hasDiff = differences.some(difference => difference.length === 2);
  const [ofDesired, ofActual] = [`Desired${hasDiff ? ' (+)' : ''}`, `${wasSet ? 'Was' : 'Actual'}${hasDiff ? ' (-)' : ''}`];
  /** A narrow screen has the heading in each cell. @param {HTMLElement} cell @param {string} heading */
  const headed = (cell, heading) => {
    cell.dataset.heading = heading;
    return cell;
  };
  return element('table.differences',
    element('thead', element('tr', ...['Property', ofDesired, ofActual].map(heading => element('th', heading)))),
    element('tbody', ...differences.map(([property, desired, actual], place) => element('tr',
      element('th', property),
      ...actual === undefined
        ? [headed(diffCell(desired, actualTone), `${ofDesired}, ${ofActual}`)]
        : [headed(comparedValue(desired, actual, 'passed', `${key} desired ${place}`), ofDesired),
          headed(comparedValue(actual, desired, actualTone, `${key} actual ${place}`), ofActual)]))));
}
