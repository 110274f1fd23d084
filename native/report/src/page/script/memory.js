// What the reader has unfolded. It is kept with the entry in the browser's history, so reload and Back
// draw the same page again, and the browser finds its own scroll position in it.

/** @param {string} key @returns {number | undefined} */
function recall(key) {
  return history.state?.[key];
}

/** @param {string} key @param {number} value */
function remember(key, value) {
  if (recall(key) !== value) history.replaceState({ ...history.state, [key]: value }, '');
}

/** Goes to another view. Only the panel of nodes stays as it is. @param {string} address @param {boolean} replaces */
function navigate(address, replaces) {
  const kept = Object.entries(history.state ?? {}).filter(([key]) => key.startsWith('tiles'));
  location[replaces ? 'replace' : 'assign'](address);
  history.replaceState(Object.fromEntries(kept), '');
}
