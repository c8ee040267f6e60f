
// The explorer of a profile has a flame graph, a table of functions, and the details of the selected function.
//
// A `style` describes the kind of profile. It has the `unit` of the counts, the `columns` of the figures as
// {key, label, meaning}, and the `relations` that the kind knows, which are keys of RELATIONS.

const RELATIONS = {
  callers: {label: "Callers", title: "Called from"},
  callees: {label: "Callees", title: "Calls"},
  calleesOfInlinees: {title: "Calls from inlined code"},
  hosts: {label: "Inlined in", title: "Inlined into"},
  inlinees: {title: "Has inlined"},
};

// Returns the functions and the boxes that lib/site/profiles/explorer.cpp writes, as objects.
function readProfile(profile) {
  const rows = profile.functions.map(([fn, place, note, ...figures]) => ({
    fn: functions[fn], place: readPlace(place), note: shown(note), figures, key: [functions[fn].symbol, note].filter(Boolean).join(" "),
    callers: [], callees: [], calleesOfInlinees: [], hosts: [], inlinees: [], boxes: [],
  }));
  for (const [links, upwards, downwards] of [[profile.calls, "callers", "callees"], [profile.inlinings, "hosts", "inlinees"]]) {
    for (const [from, to, count] of links) {
      rows[to][upwards].push({row: rows[from], count});
      rows[from][downwards].push({row: rows[to], count});
    }
  }
  for (const [from, to, count] of profile.callsFromInlinees) rows[from].calleesOfInlinees.push({row: rows[to], count});
  return {rows, ...readBoxes(profile, rows)};
}

const largestBox = boxes => boxes.reduce((largest, box) => numeric(box.total) > numeric(largest.total) ? box : largest, boxes[0]);

class Explorer {
  constructor(profile, style) {
    Object.assign(this, {style, total: profile.total}, readProfile(profile));
    this.graph = el("div.flame");
    this.reading = el("p.reading", {role: "status"});
    this.hovered = el("p.hovered.faint");
    this.table = el("div.functions");
    this.details = el("aside.details");
    this.picture = el("section.picture", this.reading, el("div.scroller", {onpointerleave: () => fill(this.hovered)}, this.graph), this.hovered);
    this.listing = el("div.explorer", this.table, this.details);
  }

  // Selecting a function zooms to `box`, or else to the function's own code, or else to its largest inlined copy.
  select(row, box) {
    view.go({fn: row?.key, box: box?.row && `${box.index}`});
  }

  zoomedBox(selected) {
    const boxes = selected?.boxes ?? [];
    return boxes.find(box => `${box.index}` === view.state.box) ?? boxes.find(box => box.parent === this.root) ?? largestBox(boxes) ?? this.root;
  }

  figuresOf(box) {
    const own = box.row && box.children.length > 0 ? `, ${number(box.self)} self` : "";
    return `${counted(box.total, this.style.unit)} (${percent(box.total, this.total)})${own}`;
  }

  drawPicture(selected, isFound) {
    const zoomed = this.zoomedBox(selected);
    const describe = box => `${box.row?.fn.short ?? "all"}: ${this.figuresOf(box)}`;
    drawFlame(this.graph, zoomed, {describe, isFound, onHover: box => fill(this.hovered, describe(box)), onChoose: box => this.select(box.row, box)});
    fill(this.reading, el("span.label", zoomed.row ? functionName(zoomed.row.fn, zoomed.row.place) : "all"), " ",
        el("span.whole", {title: estimateNote(zoomed.total)}, this.figuresOf(zoomed)));
  }

  // Each column has a `value` by which it sorts, largest first, and a `cell`.
  columns() {
    const largest = this.rows.reduce((most, row) => Math.max(most, numeric(row.figures[0] ?? 0)), 0);
    const figures = this.style.columns.map((column, i) => ({
      ...column, value: row => numeric(row.figures[i] ?? -1), cell: row => countCell(row.figures[i], i === 0 ? largest : undefined),
    }));
    const related = (row, key) => key === "callees" ? new Set([...row.callees, ...row.calleesOfInlinees].map(link => link.row)).size : row[key].length;
    const relations = this.style.relations.filter(key => RELATIONS[key].label).map(key => ({
      key, label: RELATIONS[key].label, meaning: "The number of functions",
      value: row => related(row, key), cell: row => el("td.count.faint.related", related(row, key) || ""),
    }));
    return [...figures.filter(({value}, i) => i === 0 || this.rows.some(row => value(row) >= 0)), ...relations];
  }

  pickButton(row, label, box) {
    return el("button.pick.name", {title: row.fn.full, onclick: () => this.select(row, box)}, label);
  }

  drawTable(found) {
    const columns = this.columns();
    const column = view.state.sort === "name" ? null : columns.find(({key}) => key === view.state.sort) ?? columns[0];
    const order = column?.key ?? "name";
    const sortedBy = ({value}, rows) => rows.map(row => [value(row), row]).sort(([a], [b]) => b - a).map(([, row]) => row);
    const sorted = column ? sortedBy(column, sortedBy(columns[1], found)) : found.toSorted((a, b) => a.fn.short.localeCompare(b.fn.short, "en"));
    if (view.state.reverse) sorted.reverse();
    this.rowElements = new Map();
    const render = row => {
      const element = el("tr",
          el("td", this.pickButton(row, breakable(row.fn.short)), row.note && row.note !== row.place.file?.path && el("span.faint", ` ${row.note}`), row.place.file && [" ", placeLink(row.place)]),
          columns.map(({cell}) => cell(row)));
      this.rowElements.set(row, element);
      return element;
    };
    const headings = columns.map(({key, label, meaning}) => sortHeading(label, key, order, {title: meaning, isDescending: true}));
    fill(this.table, el("table.fit",
        el("thead", el("tr", sortHeading(counted(found.length, "function"), "name", order), headings)),
        paged(el("tbody"), sorted, render, {first: 25, batch: 100, key: "rows", wrap: spanning(columns.length + 1)})));
  }

  relationList(selected, key) {
    const links = selected[key].toSorted((a, b) => numeric(b.count) - numeric(a.count));
    if (links.length === 0) return null;
    // Following an inlining zooms to the place where it happened.
    const boxOf = row => key === "hosts" ? largestBox(selected.boxes.filter(box => box.parent.row === row))?.parent :
        key === "inlinees" ? largestBox(row.boxes.filter(box => box.parent.row === selected)) : undefined;
    const item = ({row, count}) => el("li", el("span.count", number(count)), this.pickButton(row, breakable(tellingEnd(row.fn.short)), boxOf(row)));
    return el(`section.${key}-list`, el("h2", RELATIONS[key].title, el("span.faint", counted(links.length, "function"))), paged(el("ul"), links, item, {first: 8, batch: 50}));
  }

  drawDetails(selected) {
    fill(this.details, !selected ? this.style.columns.map(({label, meaning}) => el("p.advice", el("strong", `${label}: `), `${meaning}.`)) : [
      el("div", functionName(selected.fn, selected.place), " ", selected.place.file && placeLink(selected.place)),
      el("p.advice", this.style.columns.flatMap(({label}, i) => selected.figures[i] === null ? [] : `${label}\u00a0${number(selected.figures[i])}`).join(" · ")),
      selected.boxes.length === 0 && el("p.advice", `It has no ${this.style.unit}s of its own, so the graph has no box for it.`),
      this.style.relations.map(key => this.relationList(selected, key)),
    ]);
  }

  // The table is left alone if only the selection has changed, so that it keeps the focus.
  draw() {
    const {q, sort, reverse, fn} = view.state;
    const choices = JSON.stringify([q, sort, reverse]);
    if (choices !== this.drawnFor) {
      const matches = textSearch(q);
      this.found = new Set(this.rows.filter(row => matches(`${searchedNames(row.fn)}\n${row.note}\n${row.place.file?.path ?? ""}:${row.place.line}`)));
      this.drawTable([...this.found]);
    }
    this.drawnFor = choices;
    const selected = this.rows.find(row => row.key === fn);
    for (const [row, element] of this.rowElements) element.classList.toggle("selected", row === selected);
    this.drawPicture(selected, row => q && this.found.has(row));
    this.drawDetails(selected);
  }
}

function hottestLines({hottest}, note, advice) {
  const row = ([place, count]) => {
    const {file} = readPlace(place);
    return el("tr", countCell(count, hottest[0][1]), el("td", placeLink(readPlace(place))), el("td.path.faint", file.path !== file.label && file.path));
  };
  return el("section", {id: "lines"}, el("h2.list", "Hottest lines", el("span.faint", note)), hottest.length === 0 ? el("p.advice", advice) :
      el("table.fit", paged(el("tbody"), hottest, row, {first: 25, batch: 100, key: "lines", wrap: spanning(3)})));
}

// Shows the page's profiles, one at a time. `notice` goes above the explorer, and `lines` below it.
function showExplorer(style, {header, notice, lines}) {
  const explorers = [];
  const [picture, listing] = [el("div.pinned-picture"), el("div")];
  const choice = el("select", PAGE.profiles.map(({title}, i) => el("option", {value: i || ""}, title)));
  const missing = PAGE.lines.missing.map(file => files[file]);
  document.body.append(header, el("main", notice, missingSources(missing.length, "Their lines still have counts.", () => missing),
      el("div", picture,
          el("div.filters", {role: "search"}, searchBox("part of a name or a path", {rows: ""}),
              PAGE.profiles.length > 1 && control("profile", "Profile", choice, {fn: "", box: "", rows: ""})),
          listing),
      lines));
  const draw = () => {
    const i = Object.hasOwn(PAGE.profiles, view.state.profile) ? parseInt(view.state.profile, 10) || 0 : 0;
    const explorer = (explorers[i] ??= new Explorer(PAGE.profiles[i], style));
    if (!explorer.picture.isConnected) {
      fill(picture, explorer.picture);
      fill(listing, explorer.listing);
      document.body.style.setProperty("--graph-height", `${explorer.graphHeight}px`);
    }
    updateControls();
    explorer.draw();
  };
  addEventListener("resize", draw);
  view.start(draw);
}
