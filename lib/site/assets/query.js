
// This file filters, ranks and sorts all the remarks, a data file at a time.
//
// An answer has the tallies `shown` and `folded`, and `added` and `removed` for the shown remarks of a comparison. It has
// the rankings `passes`, `files` and `functions`, and `remarks(count)`, which returns the first remarks.
// A ranking has a `size`, and `first(count)`, which returns pairs of a key and a tally.

const tallyTotal = ([, ...counts]) => counts.reduce((sum, count) => sum + count);
const tallyMissed = ([, failures, missed]) => failures + missed;

// The answer without filters, which lib/site/remarks/index_page.cpp has worked out for the first rows and ranks.
function firstScreen() {
  const data = PAGE.firstScreen;
  const excerpt = new Excerpt(data.remarks, {files, functions});
  const ranking = ({size, first}, keyOf) => ({size, first: () => first.map(([key, tally]) => [keyOf(key), tally])});
  return {
    shown: data.shown, folded: data.folded, added: data.added, removed: data.removed,
    passes: ranking(data.passes, shown), files: ranking(data.files, file => files[file]), functions: ranking(data.functions, fn => functions[fn]),
    remarks: count => Array.from({length: Math.min(count, excerpt.count)}, (_, row) => excerpt.remark(row)),
    rowLimit: excerpt.count < tallyTotal(data.shown) ? excerpt.count : Infinity,
  };
}

const loadCatalog = () => loadData("catalog", readCatalog);
const partsOf = (count, perPart) => [...Array(Math.ceil(count / perPart)).keys()];
const loadExcerpts = catalog => partsOf(PAGE.count, PAGE.remarksPerFile).map(part => loadData(`remarks-${part}`, data => new Excerpt(data, catalog)));
const loadNames = (catalog, form) => partsOf(catalog.functions.length, PAGE.namesPerFile).map(part => loadData(`${form}-${part}`));

// The symbols are searched only for a text that may be part of a mangled name. Its other words are in the full name.
const mayBeMangled = text => /(^|\W)_|\d[A-Za-z_]|[?@$]/.test(text);

// A failure is left for the query that needs the file to report.
const preload = () => loadCatalog().then(catalog => Promise.all([...loadExcerpts(catalog), ...loadNames(catalog, "names")])).catch(() => {});

// The tallies of the keys from 0 to `size`. Remarks come hottest miss first, so the first one of a key gives its heat.
class Tallies {
  constructor(size) {
    this.counts = new Uint32Array(4 * size);
    this.heats = new Array(size).fill(null);
    this.keys = [];
  }

  add(key, kind, hotness) {
    ++this.counts[4 * key + kind];
    if (this.heats[key] !== null) return;
    this.heats[key] = kind < 2 && hotness > 0 ? hotness : 0;
    this.keys.push(key);
  }

  tally(key) {
    return [this.heats[key] ?? 0, ...this.counts.subarray(4 * key, 4 * key + 4)];
  }

  ranking(keyOf) {
    const {counts, heats, keys} = this;
    const missed = key => counts[4 * key] + counts[4 * key + 1];
    const others = key => counts[4 * key + 2] + counts[4 * key + 3];
    keys.sort((a, b) => heats[b] - heats[a] || missed(b) - missed(a) || others(b) - others(a));
    return {size: keys.length, first: count => keys.slice(0, count).map(key => [keyOf(key), this.tally(key)])};
  }
}

// Returns the rank of each item among the sorted texts. Equal texts have equal ranks.
function ranksOf(items, textOf) {
  const texts = items.map(item => textOf(item).toLowerCase());
  const ranks = new Map([...texts].sort().map((text, rank) => [text, rank]));
  return texts.map(text => ranks.get(text));
}

const topicText = ({pass, name}) => `${pass}/${name}`;

// Each order gives, for an excerpt, the function from a row to its sort key. Ties stay in the order of the data files.
const ORDERS = {
  kind: null,
  hotness: () => excerpt => row => -excerpt.hotnessOf(row),
  place(catalog) {
    const ranks = [-1, ...ranksOf(catalog.files, file => file.path)];
    return ({rows: {file, line, column}}) => row => ranks[file[row]] * 2 ** 32 + line[row] + Math.min(column[row], 1023) / 1024;
  },
  pass() {
    const texts = PAGE.topics.map(readTopic).map(topicText).sort();
    return ({topics, rows}) => {
      const ranks = topics.map(topic => texts.indexOf(topicText(topic)));
      return row => ranks[rows.topic[row]];
    };
  },
  function(catalog) {
    const ranks = (catalog.functionRanks ??= ranksOf(catalog.functions, fn => fn.short));
    return ({rows}) => row => ranks[rows.fn[row]];
  },
};

const orderIn = state => Object.hasOwn(ORDERS, state.sort) ? state.sort : "kind";

// Returns a function that gives the first of `ids` in the chosen order. A comparison function would take seconds on
// millions of remarks, so only the keys are sorted, as a typed array, to find the largest one that is wanted.
function sorter(ids, excerpts, catalog, state) {
  if (state.reverse) ids.reverse();
  const keyFor = ORDERS[orderIn(state)]?.(catalog);
  if (!keyFor || ids.length === 0) return count => [...ids.subarray(0, count)];
  const keyOf = excerpts.map(keyFor);
  const keys = new Float64Array(ids.length);
  const [sign, {remarksPerFile}] = [state.reverse ? -1 : 1, PAGE];
  for (let i = 0; i < ids.length; ++i) keys[i] = sign * keyOf[Math.floor(ids[i] / remarksPerFile)](ids[i] % remarksPerFile);
  const sortedKeys = keys.toSorted();
  return count => {
    const largest = sortedKeys[Math.min(count, ids.length) - 1];
    const [below, equal] = [[], []];
    for (let i = 0; i < keys.length; ++i) {
      if (keys[i] < largest) below.push(i);
      else if (keys[i] === largest && equal.length < count) equal.push(i);
    }
    return [...below.sort((a, b) => keys[a] - keys[b]), ...equal].slice(0, count).map(i => ids[i]);
  };
}

// The values of the filter `kind` that a topic passes.
const NEW_AND_MISSED = "added-missed";
const kindsOf = ({kind, type, change}) => [kind, type, change, change === "added" && ["missed", "failure"].includes(kind) && NEW_AND_MISSED];

// Returns the filters of the state. Each gives, for an excerpt, a predicate on its rows.
function filtersOf(state, catalog, {names, symbols}) {
  const hasName = (pattern, fn) => pattern.test(names[fn]) || pattern.test(catalog.functions[fn].short) || (symbols.length > 0 && pattern.test(symbols[fn]));
  const byTopic = test => ({topics, rows}) => {
    const passes = topics.map(test);
    return row => passes[rows.topic[row]];
  };
  // If the filter is the whole name of a function or a file, only that one matches. Otherwise it matches as a substring.
  const chosen = (items, wanted, isExactly, contains) => {
    const pattern = patternOf(wanted);
    return remembered(items.length, items.some((_, i) => isExactly(i)) ? isExactly : i => contains(pattern, i));
  };

  const filters = [];
  if (state.kind) filters.push(byTopic(topic => kindsOf(topic).includes(state.kind)));
  if (state.pass) filters.push(byTopic(({pass}) => passLabel(pass) === state.pass));
  if (state.hotness) filters.push(excerpt => row => excerpt.hotnessOf(row) >= Number(state.hotness));
  if (state.file) {
    const isWanted = chosen(catalog.files, state.file, i => catalog.files[i].path === state.file, (pattern, i) => pattern.test(catalog.files[i].path));
    filters.push(({rows}) => row => rows.file[row] > 0 && isWanted(rows.file[row] - 1));
  }
  if (state.function) {
    const isExactly = i => names[i].length === state.function.length && shown(names[i]) === state.function &&
        (!state.defined || catalog.functions[i].file?.path === state.defined);
    const isWanted = chosen(catalog.functions, state.function, isExactly, hasName);
    filters.push(({rows}) => row => isWanted(rows.fn[row]));
  }
  for (const text of termsOf(state.q)) {
    const term = new RemarkTerm(text, catalog, hasName);
    filters.push(excerpt => term.rowTest(excerpt));
  }
  return filters;
}

// Collects the remarks that pass the filters, from one excerpt after another.
class Sieve {
  constructor(state, catalog, names) {
    Object.assign(this, {state, catalog, filters: filtersOf(state, catalog, names), excerpts: [], ids: new Uint32Array(PAGE.count), size: 0});
    this.passNames = [...new Set(PAGE.topics.map(topic => readTopic(topic).pass))];
    this.isFoldedFile = [false, ...catalog.files.map(file => file.isSystem && !state.system && !state.file)];
    this.byFold = new Tallies(2);
    this.byChange = new Tallies(2);
    this.byPass = new Tallies(this.passNames.length);
    this.byFile = new Tallies(catalog.files.length);
    this.byFunction = new Tallies(catalog.functions.length);
  }

  add(excerpt) {
    this.excerpts.push(excerpt);
    const {id, topic, fn, file, hotness} = excerpt.rows;
    const test = this.filters.map(filter => filter(excerpt)).reduce((first, second) => row => first(row) && second(row), () => true);
    const topics = excerpt.topics.map(({kind, pass, change, isBookkeeping}) => ({
      kind: KIND_NAMES.indexOf(kind), pass: this.passNames.indexOf(pass), change: Object.keys(CHANGES).indexOf(change),
      isFolded: isBookkeeping && !this.state.bookkeeping && !this.state.pass,
    }));
    for (let row = 0; row < excerpt.count; ++row) {
      if (!test(row)) continue;
      const {kind, pass, change, isFolded} = topics[topic[row]];
      const heat = excerpt.hotnesses[hotness[row]][0];
      if (isFolded || this.isFoldedFile[file[row]]) {
        this.byFold.add(1, kind, heat);
        continue;
      }
      this.ids[this.size++] = id[row];
      this.byFold.add(0, kind, heat);
      if (change >= 0) this.byChange.add(change, kind, heat);
      this.byPass.add(pass, kind, heat);
      this.byFunction.add(fn[row], kind, heat);
      if (file[row] > 0) this.byFile.add(file[row] - 1, kind, heat);
    }
  }

  answer() {
    const {catalog, excerpts} = this;
    const firstIds = sorter(this.ids.subarray(0, this.size), excerpts, catalog, this.state);
    return {
      shown: this.byFold.tally(0), folded: this.byFold.tally(1), added: this.byChange.tally(0), removed: this.byChange.tally(1),
      passes: this.byPass.ranking(pass => this.passNames[pass]),
      files: this.byFile.ranking(file => catalog.files[file]), functions: this.byFunction.ranking(fn => catalog.functions[fn]),
      remarks: count => firstIds(count).map(id => excerpts[Math.floor(id / PAGE.remarksPerFile)].remark(id % PAGE.remarksPerFile)),
      rowLimit: Infinity,
    };
  }
}

// Returns the answer for a state. After each step, `report` hears the share that is done, and cancels the query by
// returning false; the result is then null.
async function runQuery(state, report) {
  const catalog = await loadCatalog();
  const text = `${state.q ?? ""} ${state.function ?? ""}`;
  const excerptFiles = loadExcerpts(catalog);
  const nameFiles = {names: state.q || state.function ? loadNames(catalog, "names") : [], symbols: mayBeMangled(text) ? loadNames(catalog, "symbols") : []};
  const stepCount = excerptFiles.length + nameFiles.names.length + nameFiles.symbols.length;
  let steps = 0;
  let pausedAt = performance.now();
  const proceeds = async () => {
    if (performance.now() - pausedAt > 60) {
      await new Promise(resolve => { setTimeout(resolve); }).then(() => { pausedAt = performance.now(); });
    }
    return report(++steps / stepCount);
  };
  const names = {names: [], symbols: []};
  for (const form of Object.keys(names)) {
    for (const file of nameFiles[form]) {
      names[form].push(...await file);
      if (!await proceeds()) return null;
    }
  }
  const sieve = new Sieve(state, catalog, names);
  for (const file of excerptFiles) {
    sieve.add(await file);
    if (!await proceeds()) return null;
  }
  return sieve.answer();
}
