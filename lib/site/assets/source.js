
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

function showSource() {
  const LINES_PER_CHUNK = 50;
  const source = JSON.parse(sourceElement.textContent);
  const file = files[source.file];
  const lines = source.lines ?? [];
  const own = remarks.filter(remark => remark.file === file).sort(byAttention);
  const hidden = new Set(own.some(remark => !remark.topic.isBookkeeping) ? ["bookkeeping"] : []);
  const groupOf = remark => remark.topic.isBookkeeping ? "bookkeeping" : remark.topic.kind;

  // Remarks about calls are grouped by the line on which the callee is defined.
  const calleeLine = remark => remark.message.pieces.find(piece => piece.key === "Callee" && piece.file === file)?.line;
  const callsAt = groupBy(remarks.filter(calleeLine), calleeLine);

  const marksAt = groupBy(source.marks, ([line]) => line);

  const heat = new Map(source.heat);
  const hottest = source.heat.reduce((most, [, samples]) => Math.max(most, samples), 0);
  function heatCell(line) {
    const cell = el("span.samples", heat.has(line) && number(heat.get(line)));
    cell.style.setProperty("--share", percent(heat.get(line) ?? 0, hottest));
    return cell;
  }

  const codes = [];
  const codeAt = i => (codes[i] ??= el("code", shown(lines[i])));
  const listing = el(hottest > 0 ? "div.listing.has-heat" : "div.listing");
  let finishDrawing;

  function remarkRow(remark) {
    return el(`div.remark.${remark.topic.kind}`,
        el("div.head", kindBadge(remark.topic), hotnessLabel(remark), topicLabel(remark.topic),
            el("span.within", "in ", functionName(remark.fn))),
        messageText(remark), reasonList(remark));
  }

  // Remarks at one location are mostly similar, so only one for each topic is shown at first.
  function remarkList(members) {
    const sorts = [...groupBy(members, remark => remark.topic).values()];
    return el("div.remarks", sorts.map(alike => paged(el("div"), alike, alike.length <= 2 ? 2 : 1, 50, remarkRow)));
  }

  function notesOn(line, members) {
    // A remark that explains another is shown under that remark, and not separately.
    const reasons = new Set(members.flatMap(remark => remark.reasons ?? []));
    const columns = [...groupBy(members.filter(remark => !reasons.has(remark)), remark => remark.column)].sort(([a], [b]) => a - b);
    return paged(el("div.notes"), columns, 8, 20, ([column, here]) => el("div",
        column !== columns[0][0] && el("code.echo", {"aria-hidden": true}, shown(line.slice(0, 300))),
        column > 0 && el("code.caret", {"aria-label": `column ${column}`}, el("span", beforeColumn(line, column)), "▲"),
        remarkList(here)));
  }

  function markList(marks) {
    return paged(el("div.remarks"), marks, 4, 50, ([, column, label, text, link]) => el("div.remark.analysis.mark",
        el("span.badge", label), column > 0 && el("span.faint", ` at column ${column}`), " ",
        link ? el("a", {href: ROOT + link}, shown(text)) : shown(text)));
  }

  function callerList(calls) {
    const list = el("details.callers", el("summary", `Called from ${counted(calls.length, "place")}`));
    list.addEventListener("toggle", () => list.append(paged(el("ul"), calls, 20, 100,
        call => el("li", kindBadge(call.topic), " ", placeLink(call), " in ", functionName(call.fn)))), {once: true});
    return list;
  }

  // The lines around the link target are drawn first, and the others after those are visible.
  function update() {
    const byLine = groupBy(own.filter(remark => !hidden.has(groupOf(remark))), remark => remark.line);
    const noted = new Set([...byLine.keys(), ...marksAt.keys()]);
    const holder = (line, ...children) =>
        noted.has(line) ? el("div.stop", {id: `L${line}`, tabIndex: -1}, ...children) : el("div", {id: `L${line}`}, ...children);
    const marks = line => marksAt.has(line) && markList(marksAt.get(line));

    const unplaced = [...noted].filter(line => line === 0 || line > lines.length).sort((a, b) => a - b).map(line => holder(line,
        el("h2", line === 0 ? "Without a line" : `Line ${line}${file.hasSource ? ", past the end of the file" : ""}`),
        marks(line), byLine.has(line) && remarkList(byLine.get(line))));
    const row = line => holder(line,
        el("div.line", hottest > 0 && heatCell(line), el("a.number", {href: `#L${line}`, tabIndex: -1}, line), codeAt(line - 1)),
        marks(line), callsAt.has(line) && callerList(callsAt.get(line)), byLine.has(line) && notesOn(lines[line - 1], byLine.get(line)));
    const chunks = Array.from({length: Math.ceil(lines.length / LINES_PER_CHUNK)}, () => el("div.chunk"));
    const fill = i => {
      const first = i * LINES_PER_CHUNK;
      if (chunks[i].isConnected) chunks[i].append(...lines.slice(first, first + LINES_PER_CHUNK).map((text, k) => row(first + k + 1)));
    };
    const isFirstTime = !finishDrawing;
    listing.replaceChildren(...unplaced, ...chunks);

    const target = (Number(location.hash.slice(2)) || 0) / LINES_PER_CHUNK - 0.5;
    const order = [...chunks.keys()].sort((a, b) => Math.abs(a - target) - Math.abs(b - target));
    finishDrawing = gradually(order.map(i => () => fill(i)), isFirstTime ? 3 : order.length);
  }

  function step(direction) {
    finishDrawing();
    const stops = [...listing.querySelectorAll(".stop")];
    const current = stops.findIndex(stop => stop.contains(document.activeElement) || `#${stop.id}` === location.hash);
    const isInView = current >= 0 && stops[current].getBoundingClientRect().top >= 0 && stops[current].getBoundingClientRect().top < innerHeight;
    const below = stops.findIndex(stop => stop.getBoundingClientRect().top > 0);
    const next = stops.at((isInView ? current + direction : direction > 0 ? Math.max(below, 0) : Math.max(below, 0) - 1) % stops.length);
    if (!next) return;
    location.replace(`#${next.id}`);
    next.focus({preventScroll: true});
  }

  function highlight() {
    const language = /\.rs$/.test(file.path) ? "rust" : /\.c$/.test(file.path) ? "c" : "cpp";
    if (!window.Prism || lines.length === 0 || lines.some(line => line.length > 10000)) return;
    const run = ([text, type]) => ["", "punctuation", "operator"].includes(type) ? text : el(`span.t-${type}`, text);
    const coloured = highlightedLines(shown(lines.join("\n")), Prism.languages[language]);
    gradually(coloured.map((runs, i) => () => codeAt(i).replaceChildren(...runs.map(run))), 500);
  }

  const groups = groupBy(own, groupOf);
  document.title = baseName(file.path);
  document.body.append(
      el("header.sticky", el("a", {href: `${ROOT}index.html`}, "← Index"), el("h1.path", file.path),
          [...Object.keys(KINDS), "bookkeeping"].filter(group => groups.has(group)).map(group =>
              checkbox(`${number(groups.get(group).length)} ${group}`, !hidden.has(group), on => {
                if (on) hidden.delete(group);
                else hidden.add(group);
                update();
              })),
          own.length > 0 && el("a", {href: indexUrl({file: file.path})}, "As a table"),
          el("button", {onclick: () => step(-1)}, "Previous (p)"), el("button", {id: "next", onclick: () => step(1)}, "Next (n)"), themeButton()),
      el("main.source", !file.hasSource && el("p.notice", "The source was not found. Give render its directory with -s, or use --prefix-map."), listing));
  update();
  onKeys({n: () => step(1), j: () => step(1), p: () => step(-1), k: () => step(-1)});
  const showTarget = () => document.getElementById(location.hash.slice(1))?.scrollIntoView();
  showTarget();
  addEventListener("hashchange", () => finishDrawing() && showTarget());
  gradually([highlight], lines.length < 1000 ? 1 : 0);
}
