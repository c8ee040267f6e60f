
// This file turns the tables that lib/site/remark_table.cpp writes into objects.

const KINDS = {
  failure: {label: "Failure", sign: "!", rank: 0},
  missed: {label: "Missed", sign: "✗", rank: 0},
  analysis: {label: "Analysis", sign: "i", rank: 1},
  passed: {label: "Passed", sign: "✓", rank: 2},
};

const topics = PROFPIPE.topics.map(([type, pass, name, change]) => ({
  type, pass, name, change,
  kind: type.split("-")[0],
  advice: ADVICE.get(`${pass}/${name}`) ?? ADVICE.get(name),
  isBookkeeping: BOOKKEEPING.has(pass),
  promise: (PROMISING.indexOf(pass) + PROMISING.length + 1) % (PROMISING.length + 1),
}));

const pieces = PROFPIPE.pieces.map(([value, key, file, line]) => {
  const fn = typeof value === "number" ? functions[value] : null;
  const piece = {fn, text: fn ? "" : shown(value), key, file: files[file] ?? null, line};
  if (fn && line > 0) Object.assign(fn, {file: piece.file, line});
  return piece;
});

const messages = PROFPIPE.messages.map(places => ({pieces: places.map(place => pieces[place]), hits: 0}));

// The remarks are sorted by file, line and column.
const remarks = [];
for (let rows = PROFPIPE.remarks, i = 0; i < rows.length; i += 7) {
  remarks.push({
    id: remarks.length,
    topic: topics[rows[i]],
    fn: functions[rows[i + 1]],
    file: rows[i + 2] < 0 ? null : files[rows[i + 2]],
    line: rows[i + 3],
    column: rows[i + 4],
    hotness: rows[i + 5],
    message: messages[rows[i + 6]],
    reasons: null,
  });
}
for (const [verdict, ...reasons] of PROFPIPE.reasons) remarks[verdict].reasons = reasons.map(id => remarks[id]);

const maxHotness = remarks.reduce((most, remark) => Math.max(most, remark.hotness), 0);

// Orders remarks so that the hottest missed optimizations come first.
function byAttention(a, b) {
  return KINDS[a.topic.kind].rank - KINDS[b.topic.kind].rank || b.hotness - a.hotness ||
      a.topic.promise - b.topic.promise || a.id - b.id;
}

// A search looks through these tables. Each distinct text is searched once, not once for each remark.
const SEARCHED = [
  [functions, fn => `${fn.short}\n${fn.full}\n${fn.symbol}`],
  [files, file => file.path],
  [topics, topic => `${topic.type} ${topic.pass}/${topic.name} ${topic.change}`],
  [pieces, piece => piece.text],
];

function prepareSearch() {
  for (const [items, textOf] of SEARCHED) {
    for (const item of items) item.searchText ??= textOf(item).toLowerCase();
  }
}

// Returns a predicate that tests whether a remark contains all of the given lower-case words.
// The predicate is valid until the next call.
function mentionsAll(allWords) {
  const words = allWords.slice(0, 30);  // Each word takes one bit of a mask.
  prepareSearch();
  for (const [items] of SEARCHED) {
    for (const item of items) item.hits = words.reduce((hits, word, bit) => hits | item.searchText.includes(word) << bit, 0);
  }
  for (const message of messages) message.hits = message.pieces.reduce((hits, piece) => hits | (piece.fn ?? piece).hits, 0);
  const all = (1 << words.length) - 1;
  return remark => (remark.topic.hits | remark.fn.hits | remark.file?.hits | remark.message.hits) === all;
}
