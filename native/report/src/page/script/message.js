// A message. A long one is folded in the middle, since a program gives its reason last.

const HEAD = /^(?:.{0,100}\n?){3}/u;
const TAIL_LINES = 8;
const TAIL_CHARACTERS = 800;
/** Less than this is not worth a click. */
const LEAST_FOLDED = 200;

/** @param {string} text @param {string} key @param {boolean} isWhole */
function drawMessage(text, key, isWhole) {
  const head = HEAD.exec(text)?.[0] ?? '';
  const tail = text.split('\n').slice(-TAIL_LINES).join('\n').slice(-TAIL_CHARACTERS);
  if (isWhole || text.length - head.length - tail.length < LEAST_FOLDED) return element('p.message', text);
  return fillFolded(element('p.message'), key, unfolder => [head, unfolder('Show what is left out here'), tail], () => [text]);
}
