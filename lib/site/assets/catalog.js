"use strict";

// This file reads the page's data, and turns the lists of files and functions that lib/site/page.cpp writes into objects.

const PAGE = JSON.parse(document.getElementById("page").textContent);

// A byte that was not valid UTF-8 is encoded as a private-use character.
const STRAY_BYTE = /[\uef80-\uefff]/g;
const shown = text => text.replace(STRAY_BYTE, "\ufffd");

// A function whose full name is not among the data has null there, and has the `id` by which loadFullName() finds it.
function readCatalog(data) {
  const allFiles = data.files.map(([path, label, page, hasSource, isSystem]) => ({path: shown(path), label: shown(label), page, hasSource, isSystem}));
  const allFunctions = data.functions.map(([short, full, file, line, isNamesake], i) => {
    const isAbsent = typeof full === "number";
    return {
      short: shown(short), full: isAbsent ? null : shown(full || short), id: isAbsent ? full : -1, symbol: data.symbols?.[i],
      file: allFiles[file], line, isNamesake: isNamesake === 1,
    };
  });
  return {files: allFiles, functions: allFunctions};
}

const {files, functions} = readCatalog(PAGE);
const readPlace = ([file, line]) => ({file: files[file], line});

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
