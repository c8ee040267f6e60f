
// This file reads the remarks that lib/site/remarks/excerpt.cpp writes, and shows their parts.

// A tally of remarks is the hotness of the hottest missed optimization, followed by a count for each of these kinds.
const KINDS = {
  failure: {label: "Failure", sign: "!"},
  missed: {label: "Missed", sign: "✗"},
  analysis: {label: "Analysis", sign: "i"},
  passed: {label: "Passed", sign: "✓"},
};
const KIND_NAMES = Object.keys(KINDS);

// Where a hotness comes from. The values are those of Basis in lib/site/remarks/table.h.
const [FROM_COMPILER, FROM_ESTIMATE] = [1, 3];

const passLabel = pass => pass || "(no pass)";

// The words for the values of `change`.
const CHANGES = {added: {label: "New", sign: "+"}, removed: {label: "Gone", sign: "−"}};

function readTopic([type, pass, name, change, isBookkeeping, hasVectorizedCopy]) {
  const kind = type.split("-")[0];
  const advice = hasVectorizedCopy ? COPY_ADVICE : ADVICE.get(`${pass}/${name}`) ?? ADVICE.get(name);
  return {type, kind, pass: shown(pass), name: shown(name), change, isBookkeeping, hasVectorizedCopy, advice};
}

// A column holds the differences between its values, in signed LEB128.
function readColumn([count, text]) {
  const bytes = decodeBase64(text);
  const values = new Uint32Array(count);
  for (let i = 0, next = 0, value = 0; i < count; ++i) {
    let difference = 0;
    let shift = 0;
    do {
      difference |= (bytes[next] & 0x7f) << shift;
      shift += 7;
    } while (bytes[next++] & 0x80);
    const unused = Math.max(32 - shift, 0);
    values[i] = value = value + (difference << unused >> unused) | 0;
  }
  return values;
}

const readColumns = columns => Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, readColumn(column)]));

// Some remarks, by column. Only those that are shown become objects. In a column, a file is its index plus 1.
class Excerpt {
  constructor(data, catalog) {
    this.catalog = catalog;
    this.count = data.count;
    this.rows = readColumns(data.rows);
    this.messages = readColumns(data.messages);
    this.pieces = readColumns(data.pieces);
    this.texts = data.texts;
    this.topics = data.topics.map(readTopic);
    this.hotnesses = [[-1, 0], ...data.hotnesses];
    this.reasons = new Map(data.reasons.map(([row, ...reasons]) => [row, reasons]));
  }

  hotnessOf(row) {
    return Number(this.hotnesses[this.rows.hotness[row]][0]);
  }

  // Whether `test` holds for the value of some piece of a message. An odd value is a function and an even one is a text,
  // whose index is half the value.
  somePiece(message, test) {
    const {end, pieces} = this.messages;
    for (let i = message > 0 ? end[message - 1] : 0; i < end[message]; ++i) {
      if (test(this.pieces.value[pieces[i]])) return true;
    }
    return false;
  }

  piecesOf(message) {
    const {end, pieces} = this.messages;
    return Array.from(pieces.subarray(end[message - 1] ?? 0, end[message]), piece => {
      const value = this.pieces.value[piece];
      const fn = value & 1 ? this.catalog.functions[value >>> 1] : null;
      return {fn, text: fn?.short ?? shown(this.texts[value >>> 1]), file: this.catalog.files[this.pieces.file[piece] - 1], line: this.pieces.line[piece]};
    });
  }

  remark(row, withReasons = true) {
    const {id, topic, fn, file, line, column, hotness, message} = this.rows;
    const [count, basis] = this.hotnesses[hotness[row]];
    return {
      id: id[row], topic: this.topics[topic[row]], fn: this.catalog.functions[fn[row]],
      file: this.catalog.files[file[row] - 1], line: line[row], column: column[row], hotness: count, basis,
      pieces: () => this.piecesOf(message[row]),
      reasons: (withReasons && this.reasons.get(row)?.map(reason => this.remark(reason, false))) || [],
    };
  }
}

function messageText(remark) {
  return el("span.message", remark.pieces().map(piece => {
    const {fn, text, file, line} = piece;
    if (fn) return functionName(fn, line > 0 ? piece : fn);
    return canLink(file, line) ? el("a", {href: sourceUrl(file, line), title: `${file.path}:${line}`}, text) : text;
  }), remark.topic.hasVectorizedCopy && el("span.faint", " (another copy was vectorized)"));
}

function kindBadge({kind, type, change}) {
  const detail = {"analysis-fp-commute": " (FP)", "analysis-aliasing": " (aliasing)"}[type] ?? "";
  return el("span.badges",
      change && el(`span.badge.${change}`, `${CHANGES[change].sign} ${CHANGES[change].label}`),
      el(`span.badge.${kind}`, `${KINDS[kind].sign} ${KINDS[kind].label}${detail}`));
}

const hasHotness = numeric(PAGE.maxHotness ?? 0) > 0;

function hotnessLabel({hotness, basis}) {
  if (hotness < 0 || !hasHotness) return null;
  const origin = basis === FROM_COMPILER ? "The compiler's hotness" :
      `The ${PAGE.unit} of this line within this function${basis === FROM_ESTIMATE ? ", partly estimated by match" : ""}`;
  return el("span.hotness", {title: `${origin}; ${percent(hotness, PAGE.maxHotness)} of the hottest remark`},
      basis === FROM_ESTIMATE && "≈", number(hotness), meter(Math.log1p(hotness), Math.log1p(PAGE.maxHotness)));
}

// Shows a remark's pass and name. If there is advice for the remark, the label expands to show it.
function topicLabel({pass, name, advice}) {
  const label = `${passLabel(pass)} / ${name}`;
  return advice ? el("details.topic", el("summary", {title: advice}, label), el("p.advice", advice)) : el("span.topic", label);
}

function reasonList({reasons}) {
  if (reasons.length === 0) return null;
  const item = reason => el("li", el("span.because", "because "), messageText(reason), " ", placeLink(reason),
      reason.topic.advice && el("p.advice", reason.topic.advice));
  return paged(el("ul.reasons"), reasons, item, {first: 4, batch: 50, wrap: button => el("li", button)});
}
