
// A source page shows the code, with each remark under its line.

// Returns the part of a line before a column. Columns count bytes, starting at 1.
function beforeColumn(line, column) {
  let prefix = "";
  let bytes = 1;
  for (const character of line) {
    if (bytes >= column) break;
    const code = character.codePointAt(0);
    bytes += code < 0x80 || (code >= 0xef80 && code <= 0xefff) ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    prefix += character;
  }
  return shown(prefix);
}

// Returns a list of [text, token type] pairs for each line.
function highlightedLines(text, grammar) {
  const lines = [[]];
  const add = (token, type) => {
    if (Array.isArray(token)) {
      token.forEach(part => add(part, type));
    } else if (typeof token !== "string") {
      add(token.content, token.type);
    } else {
      token.split("\n").forEach((part, i) => {
        if (i > 0) lines.push([]);
        if (part) lines.at(-1).push([part, type]);
      });
    }
  };
  add(Prism.tokenize(text, grammar), "");
  return lines;
}

const LINES_PER_CHUNK = 50;

// The remark that the link to this page was about. It is shown whatever else is folded or hidden.
const isWanted = remark => `${remark.id}` === view.state.remark;
const groupOf = remark => remark.topic.isBookkeeping ? "bookkeeping" : remark.topic.kind;

function remarkNote(remark) {
  return el(`div.remark.${remark.topic.kind}${isWanted(remark) ? ".wanted" : ""}`,
      el("div.head", kindBadge(remark.topic), hotnessLabel(remark), topicLabel(remark.topic), el("span.within", "in ", functionName(remark.fn))),
      messageText(remark), reasonList(remark));
}

// Remarks at one location are mostly similar, so only one for each topic is shown at first.
function remarkNotes(members) {
  return el("div.remarks", [...groupBy(members, remark => remark.topic).values()].map(alike =>
      paged(el("div"), alike.sort((a, b) => isWanted(b) - isWanted(a)), remarkNote, {first: alike.length <= 2 ? 2 : 1, batch: 50})));
}

function notesOn(text, members) {
  // A remark that explains another is shown under that remark, and not separately.
  const reasons = new Set(members.flatMap(remark => remark.reasons.map(reason => reason.id)));
  const separate = members.filter(remark => !reasons.has(remark.id) || isWanted(remark));
  const columns = [...groupBy(separate, remark => remark.column)].sort(([a], [b]) => a - b);
  const notes = ([column, here]) => el("div",
      column !== columns[0][0] && el("code.echo", {"aria-hidden": true}, shown(text.slice(0, 300))),
      column > 0 && el("code.caret", {"aria-label": `column ${column}`}, el("span", beforeColumn(text, column)), "▲"),
      remarkNotes(here));
  return paged(el("div.notes"), columns, notes, {first: Math.max(8, columns.findIndex(([, here]) => here.some(isWanted)) + 1), batch: 20});
}

function markList(marks) {
  const note = ([, column, label, text, link]) => {
    const [page, at] = link.split("#");
    return el("div.remark.analysis.mark", el("span.badge", label), column > 0 && el("span.faint", ` at column ${column}`), " ",
        link ? el("a", {href: siteUrl(page, {at})}, shown(text)) : shown(text));
  };
  return paged(el("div.remarks"), marks, note, {first: 4, batch: 50});
}

function callerList([definedAt, siteCount, sites]) {
  const item = ([file, line, column, remarkCount, id, kind, fn]) => el("li",
      kindBadge({kind}), " ", placeLink({file: files[file], line, column, id}), " in ", functionName(functions[fn]),
      remarkCount > 1 && `, and ${counted(remarkCount - 1, "more remark")} on this call`);
  return unfolding(el("details.callers", el("summary", `Called from ${counted(siteCount, "place")}`)), `${definedAt}`, () => el("div",
      paged(el("ul"), sites, item, {first: 20, batch: 100}),
      siteCount > sites.length && `These are the first ${sites.length}. Search the index for the function's name to find the others.`));
}

class Listing {
  constructor(file, remarks) {
    this.file = file;
    this.remarks = remarks;
    this.lines = PAGE.lines ?? [];
    this.marksAt = groupBy(PAGE.marks, ([line]) => line);
    this.callersAt = new Map(PAGE.callers.map(callers => [callers[0], callers]));
    this.heatAt = new Map(PAGE.heat);
    this.hottest = PAGE.heat.reduce((most, [, count]) => Math.max(most, numeric(count)), 0);
    this.element = el(this.hottest > 0 ? "div.listing.has-heat" : "div.listing");
    this.codes = [];
    this.stops = [];  // The lines that have notes, or else those that have heat, in order.
  }

  codeAt(line) {
    this.codes[line] ??= el("code", shown(this.lines[line - 1]));
    return this.codes[line];
  }

  heatCell(line) {
    const count = this.heatAt.get(line);
    const cell = el("span.samples", count && [number(count)]);
    if (count) cell.title = `${number(count)} ${PAGE.unit}, in all copies of this line. ${estimateNote(count)}`;
    cell.style.setProperty("--share", percent(count ?? 0, this.hottest));
    return cell;
  }

  // The lines around `firstLine` are drawn now, and the others after those are visible.
  draw(hidden, firstLine) {
    const {lines, marksAt, callersAt, heatAt} = this;
    const byLine = groupBy(this.remarks.filter(remark => !hidden.has(groupOf(remark)) || isWanted(remark)), remark => remark.line);
    const noted = new Set([...byLine.keys(), ...marksAt.keys()]);
    this.stops = [...noted.size > 0 ? noted : heatAt.keys()].sort((a, b) => a - b);
    const holder = (line, ...children) => el(noted.has(line) ? "div.row.stop" : "div.row", {id: `L${line}`, tabIndex: -1}, ...children);
    const marks = line => marksAt.has(line) && markList(marksAt.get(line));

    const unplaced = [...new Set([...noted, ...heatAt.keys()])].filter(line => line === 0 || line > lines.length).sort((a, b) => a - b).map(line => holder(line,
        el("h2", line === 0 ? "Without a line" : `Line ${line}${this.file.hasSource ? ", past the end of the file" : ""}`,
            heatAt.has(line) && el("span.faint", `${number(heatAt.get(line))} ${PAGE.unit}`)),
        marks(line), byLine.has(line) && remarkNotes(byLine.get(line))));
    const row = line => holder(line,
        el("div.line", this.hottest > 0 && this.heatCell(line), el("a.number", {href: `#L${line}`, tabIndex: -1}, line), this.codeAt(line)),
        marks(line), callersAt.has(line) && callerList(callersAt.get(line)), byLine.has(line) && notesOn(lines[line - 1], byLine.get(line)));
    // The browser only guesses the height of a chunk that is off screen, which would make a scroll to `firstLine` miss.
    const distance = i => Math.abs(i + 0.5 - firstLine / LINES_PER_CHUNK);
    const chunks = partsOf(lines.length, LINES_PER_CHUNK).map(i => el(distance(i) <= 1 ? "div.chunk.near" : "div.chunk"));
    const drawChunk = i => {
      const first = i * LINES_PER_CHUNK;
      if (chunks[i].isConnected) fill(chunks[i], lines.slice(first, first + LINES_PER_CHUNK).map((text, k) => row(first + k + 1)));
    };
    fill(this.element, unplaced, chunks);
    this.finishDrawing = gradually([...chunks.keys()].sort((a, b) => distance(a) - distance(b)).map(i => () => drawChunk(i)), 3);
  }

  // Returns the element of a line, and draws it first if need be.
  rowAt(line) {
    if (!document.getElementById(`L${line}`)) this.finishDrawing();
    return document.getElementById(`L${line}`);
  }

  highlight() {
    const language = /\.rs$/.test(this.file.path) ? "rust" : /\.c$/.test(this.file.path) ? "c" : "cpp";
    if (!window.Prism || this.lines.length === 0 || this.lines.some(line => line.length > 10000)) return;
    const run = ([text, type]) => ["", "punctuation", "operator"].includes(type) ? text : el(`span.t-${type}`, text);
    const coloured = highlightedLines(shown(this.lines.join("\n")), Prism.languages[language]);
    gradually(coloured.map((runs, i) => () => fill(this.codeAt(i + 1), runs.map(run))), 500);
  }
}

// The heights of the lines off screen are not known, so the scroll position is a line and the pixels of it that have
// passed under the header, as in "120.14".
function lineScroller(listing, header) {
  const pixelsPast = row => Math.round(header.getBoundingClientRect().bottom - row.getBoundingClientRect().top);
  return {
    position() {
      const row = scrollY > 0 && document.elementFromPoint(1, header.getBoundingClientRect().bottom + 1)?.closest(".row");
      return row ? `${row.id.slice(1)}.${pixelsPast(row)}` : "0";
    },
    moveTo(y) {
      const [line, pixels] = y.split(".");
      const row = pixels && listing.rowAt(line);
      if (row) {
        row.scrollIntoView();
        scrollBy(0, pixels - pixelsPast(row));
      } else {
        scrollTo(0, 0);
      }
    },
  };
}

// Takes a class from the element that has it, and gives it to `element`, if there is one.
function moveClass(className, element) {
  for (const old of document.querySelectorAll(`.${className}`)) old.classList.remove(className);
  if (element) element.classList.add(className);
}

VIEWS.source = {show() {
  const file = files[PAGE.file];
  const excerpt = new Excerpt(PAGE.remarks, {files, functions});
  const remarks = Array.from({length: excerpt.count}, (_, row) => excerpt.remark(row));
  const groups = groupBy(remarks, groupOf);
  const listing = new Listing(file, remarks);
  const lineIn = text => parseInt(text?.replace("L", ""), 10);

  // Bookkeeping is hidden unless it is asked for or is all that there is. The other groups are shown unless they are hidden.
  const isOptional = group => group === "bookkeeping" && groups.size > 1;
  const isHidden = group => isOptional(group) ? !view.state.bookkeeping : wordsIn("hide").has(group);
  const boxes = [...KIND_NAMES, "bookkeeping"].filter(group => groups.has(group)).map(group => el("input", {type: "checkbox", name: group, onchange({target}) {
    view.go(isOptional(group) ? {bookkeeping: target.checked && "1"} : withWord("hide", group, !target.checked));
  }}));

  // Steps from the chosen line if it is on screen, and otherwise from the top of the screen.
  function step(direction) {
    const {stops} = listing;
    if (stops.length === 0) return;
    const chosen = document.getElementById(view.state.at)?.getBoundingClientRect();
    const from = chosen && chosen.bottom > 0 && chosen.top < innerHeight ? lineIn(view.state.at) : lineIn(scroller.position()) - 0.5;
    const line = direction > 0 ? stops.find(stop => stop > from) ?? stops[0] : stops.findLast(stop => stop < from) ?? stops.at(-1);
    moveClass("wanted", null);
    view.note({at: `L${line}`, y: "", remark: ""});
    markChosenLine();
    view.showAnchor();
    listing.rowAt(line).focus({preventScroll: true});
  }

  const markChosenLine = () => moveClass("chosen", view.state.at && listing.rowAt(lineIn(view.state.at)));

  let drawnFor = null;
  function draw() {
    const hidden = new Set([...groups.keys()].filter(isHidden));
    for (const box of boxes) box.checked = !hidden.has(box.name);
    updateNavigation();
    const choices = [...hidden, view.state.remark, view.state.index].join();
    if (choices !== drawnFor) {
      // While the state is being restored, the view scrolls by itself afterwards.
      const y = view.settledAt === null ? view.state.y : scroller.position();
      listing.draw(hidden, lineIn(y ?? view.state.at) || 0);
      if (view.settledAt !== null) scroller.moveTo(y);
    }
    drawnFor = choices;
    markChosenLine();
  }

  // A link within this page keeps the checkboxes.
  listing.element.onclick = ({target}) => {
    const link = target.closest("a");
    if (link?.pathname !== location.pathname) return;
    const {hide, bookkeeping, open: unfolded, index} = view.state;
    link.hash = fragmentOf({...stateIn(link.hash), hide, bookkeeping, open: unfolded, index});
  };

  const header = el("header.sticky", el("h1.path", file.path), navigation, themeButton(), el("div.tools",
      listing.hottest > 0 && el("span.faint", {id: "unit"}, `The margin counts ${PAGE.unit}${PAGE.heat.some(([, count]) => estimateNote(count)) ? "; ≈ marks estimates by match" : ""}.`),
      boxes.map(box => el("label.check", box, `${number(groups.get(box.name).length)} ${box.name}`)),
      remarks.length > 0 && el("a", {href: indexUrl({file: file.path})}, "As a table"),
      el("button", {onclick: () => step(-1)}, "Previous (p)"), el("button", {id: "next", onclick: () => step(1)}, "Next (n)")));
  const scroller = lineScroller(listing, header);
  document.title = file.label;
  document.body.append(header, el("main.source",
      !file.hasSource && el("p.notice", "The source was not found. Give render its directory with -s, or use --prefix-map."), listing.element));
  view.start(draw, scroller);
  onKeys({n: () => step(1), j: () => step(1), p: () => step(-1), k: () => step(-1)});
  gradually([() => listing.highlight()], listing.lines.length < 1000 ? 1 : 0);
}};
