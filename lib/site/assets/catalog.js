
// This file turns the lists of files and functions that lib/site/catalog.cpp writes into objects.

// A byte that was not valid UTF-8 is encoded as a private-use character.
const STRAY_BYTE = /[\uef80-\uefff]/g;
const shown = text => text.replace(STRAY_BYTE, "\ufffd");

const files = PROFPIPE.files.map(([path, page, hasSource, isSystem]) => ({path: shown(path), page, hasSource, isSystem}));
const functions = PROFPIPE.functions.map(([short, full, symbol]) => ({short: shown(short), full: shown(full), symbol, file: null, line: 0}));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
