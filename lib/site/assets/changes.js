
// The changes page shows what compare found between two profiles: which functions gained a share, and which lost one.

function readComparison({unit, before, after, overlap, changes}) {
  const rows = changes.map(([fn, place, file, old, now, gain]) => ({fn: functions[fn], place: readPlace(place), file: shown(file), old, now, gain}));
  return {unit, before, after, overlap, rows, largestGain: rows.reduce((most, {gain}) => Math.max(most, Math.abs(gain)), 0)};
}

// A bar that grows from the middle: to the right for a gain, and to the left for a loss.
function gainBar(gain, largestGain) {
  const bar = el(gain > 0 ? "span.gain" : "span.loss");
  bar.style.width = `${50 * shareOf(Math.abs(gain), largestGain)}%`;
  return el("div.diverging", bar);
}

function comparisonSection({unit, before, after, overlap, rows, largestGain}) {
  const KEYS = {change: row => Math.abs(row.gain), gain: row => row.gain, old: row => numeric(row.old), new: row => numeric(row.now)};
  const order = Object.hasOwn(KEYS, view.state.sort) ? view.state.sort : "change";
  const matches = textSearch(view.state.q);
  const found = rows.filter(row => matches(`${searchedNames(row.fn)}\n${row.file}`)).sort((a, b) => KEYS[order](b) - KEYS[order](a));
  if (view.state.reverse) found.reverse();

  const countWithShare = (count, whole) => el("td.count", number(count), whole !== undefined && el("div.faint", percent(count, whole)));
  const render = ({fn, place, file, old, now, gain}) => el("tr.change",
      el("td", functionName(fn, place), file && el("span.faint", ` ${file}`),
          numeric(old) === 0 && [" ", el("span.badge.added", "+ New")], numeric(now) === 0 && [" ", el("span.badge.removed", "− Gone")]),
      countWithShare(old, before), countWithShare(now, after), el("td.count.points", `${gain > 0 ? "+" : ""}${gain.toFixed(3)}`), el("td", gainBar(gain, largestGain)));
  const heading = (label, key, title) => sortHeading(label, key, order, {title, isDescending: true});
  const measure = unit === "samples" ? "The sum of the function's lines and of those inlined into it, which is not its total" : "The sum of the function's counters";
  return el("section",
      el("h2.list", overlap === undefined ? `The ${unit}` : `The ${unit} overlap by ${overlap.toFixed(3)}%`,
          overlap !== undefined && el("span.faint", `${number(before)} old and ${number(after)} new${unit === "samples" ? ", as sums of lines" : ""}`)),
      rows.length === 0 ? el("p", "No function's share has changed.") : el("table.fit.changes",
          el("thead", el("tr", el("th", "Function"), heading("Old", "old", measure), heading("New", "new", measure),
              heading("Points", "gain", "The gain in its share of the profile, in percentage points"), heading("Size of change", "change"))),
          paged(el("tbody"), found, render, {first: 50, batch: 200, key: "rows", wrap: spanning(5)})));
}

VIEWS.changes = {title: "Profile changes", show(data) {
  const comparisons = data.comparisons.map(readComparison);
  const sections = el("div");
  document.body.append(pageHeader("The functions whose share of the profile grew or shrank most. compare --top lists more of them."),
      el("main", el("div.filters", {role: "search"}, searchBox("part of a name", {rows: ""})), sections));
  view.start(() => {
    updateControls();
    fill(sections, comparisons.map(comparisonSection));
  });
}};
