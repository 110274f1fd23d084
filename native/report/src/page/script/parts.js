// Small parts. Strings only ever enter the document through `append`, as text.

/** @typedef {Node | string | false | null | undefined} Child */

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

/** @param {string} classes @param {(click: MouseEvent) => void} onclick @param {Child[]} children */
function button(classes, onclick, ...children) {
  return Object.assign(element(`button.${classes}`, ...children), { onclick });
}

const numbers = new Intl.NumberFormat('en');

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${numbers.format(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} outcome */
function label(outcome) {
  return run.labels[OUTCOMES[outcome]] ?? OUTCOMES[outcome].replace('-', ' ').replace(/^./, letter => letter.toUpperCase());
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {number} seconds Since 1970. */
function moment(seconds) {
  return moments.format(seconds * 1000);
}

/** @param {number} milliseconds */
function duration(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {Resource} resource */
function identity({ type, name }) {
  return [type && element('bdi.type', `${type}/`), element('bdi', name)];
}

/**
 * Appends `size` of `items`, or as many as were shown under `key` before, and a button for twice as many more.
 * @template T @param {HTMLElement} parent @param {string} key @param {T[]} items @param {number} size @param {(item: T) => HTMLElement} draw
 */
function appendPaged(parent, key, items, size, draw) {
  /** @param {number} start @param {number} end */
  function append(start, end) {
    const drawn = items.slice(start, end).map(item => parent.appendChild(draw(item)));
    if (items.length > end) {
      const more = parent.appendChild(button('more', () => {
        more.remove();
        remember(key, 2 * end + size);
        const [first] = append(end, 2 * end + size);
        // The keyboard goes on from where the button was.
        const next = first.querySelector('summary') ?? first;
        if (next.tabIndex < 0) next.tabIndex = -1;
        next.focus({ preventScroll: true });
      }, `Show more (${numbers.format(items.length - end)} left)`));
    }
    return drawn;
  }
  append(0, Math.max(size, recall(key) ?? 0));
}

/**
 * Fills `parent` with `short`, in which each button made by its argument unfolds it to `whole`.
 * @param {HTMLElement} parent @param {string} key @param {(unfolder: (text: string) => HTMLElement) => Child[]} short @param {() => Child[]} whole
 */
function fillFolded(parent, key, short, whole) {
  const unfold = () => parent.replaceChildren(element('span.whole', ...whole()));
  const unfolder = (/** @type {string} */ text) => Object.assign(button('link', () => {
    remember(key, 1);
    unfold();
    Object.assign(parent, { tabIndex: -1 }).focus({ preventScroll: true });
  }, text), { title: 'Show all of it' });
  if (recall(key)) unfold();
  else parent.append(...short(unfolder).filter(child => !!child));
  return parent;
}
