
// The index page has filters, rankings, and the table of remarks.

const FIRST_RANKS = 7;
const FIRST_ROWS = 20;
const ROWS_WHILE_TYPING = 10;
const MORE_ROWS = 40;

// A new filter starts the table and the rankings from their tops.
const FROM_THE_TOP = {rows: "", ranks: ""};
const narrow = changes => view.go({...changes, ...FROM_THE_TOP});

const kindLabel = kind => kind === NEW_AND_MISSED ? "new and missed" : CHANGES[kind]?.label.toLowerCase() ?? kind;

function indexFilterBar() {
  const topics = PAGE.topics.map(readTopic);
  const menu = (values, labelOf = value => value) =>
    el("select", el("option", {value: ""}, "any"), [...new Set(values)].filter(Boolean).sort().map(value => el("option", {value}, labelOf(value))));
  const filter = (key, label, input, resets) => control(key, label, input, {...FROM_THE_TOP, ...resets});
  return el("div.filters", {role: "search"},
      searchBox('words, "a phrase" or file.h:58', FROM_THE_TOP),
      filter("kind", "Kind", menu(topics.flatMap(kindsOf), kindLabel)),
      filter("pass", "Pass", menu(topics.map(topic => passLabel(topic.pass)))),
      filter("function", "Function", el("input", {type: "search"}), {defined: ""}),
      filter("file", "File", el("input", {type: "search"})),
      hasHotness && filter("hotness", "Hotness from", el("input", {type: "number", min: 0})),
      filter("system", "System headers", el("input", {type: "checkbox"})),
      filter("bookkeeping", "Bookkeeping", el("input", {type: "checkbox"})));
}

// `describe` gives the label and the tooltip of a key, and a function that gives the filter for it.
function rankingPanel(title, ranking, describe) {
  const rows = ranking.first(Number(view.state.ranks) || FIRST_RANKS);
  const most = rows.reduce((largest, [, tally]) => Math.max(largest, tallyTotal(tally)), 1);
  const render = ([key, tally]) => {
    const {label, tooltip, filter} = describe(key);
    const present = KIND_NAMES.map((kind, i) => [kind, tally[i + 1]]).filter(([, count]) => count);
    const bars = present.map(([kind, count]) => {
      const bar = el(`span.${kind}`);
      bar.style.width = `${100 * count / most}%`;
      return bar;
    });
    const onclick = async () => {
      const changes = Object.entries(await filter());
      const isInForce = changes.every(([name, value]) => (view.state[name] ?? "") === value);
      narrow(Object.fromEntries(changes.map(([name, value]) => [name, isInForce ? "" : value])));
    };
    return el("button.rank", {title: `${tooltip}\n${present.map(([kind, count]) => `${number(count)} ${kind}`).join(", ")}`, onclick},
        el("span.label", label), el("span.bar", bars), el("span.count", number(tallyMissed(tally))), el("span.count.faint", number(tallyTotal(tally))));
  };
  return el("section", el("h2", hasHotness ? `${title}, by hottest miss` : title, el("span.faint", "missed / all")), el("div.ranks", rows.map(render),
      ranking.size > rows.length && el("button.more", {onclick: () => view.go({ranks: rows.length + 20})}, moreLabel(ranking.size - rows.length, 20))));
}

function rankingPanels(answer) {
  return [
    rankingPanel("Passes", answer.passes, pass => ({label: passLabel(pass), tooltip: passLabel(pass), filter: () => ({pass: passLabel(pass)})})),
    rankingPanel("Files", answer.files, ({label, path}) => ({label, tooltip: path, filter: () => ({file: path})})),
    rankingPanel("Functions", answer.functions, fn => ({
      label: el("span.telling", tellingLabel(fn.short), fn.isNamesake && el("span.faint", ` in ${fn.file.label}`)),
      tooltip: fn.full ?? fn.short,
      filter: async () => ({function: await loadFullName(fn), defined: fn.isNamesake ? fn.file.path : ""}),
    })),
  ];
}

// Says so if the fold hides a missed optimization that is hotter than any that is shown.
function hiddenHeatNotice({shown: [shownHeat], folded: [foldedHeat]}) {
  if (numeric(foldedHeat) <= numeric(shownHeat)) return null;
  const ratio = numeric(foldedHeat) / numeric(shownHeat);
  const comparison = ratio >= 2 && ratio < Infinity ? `${number(Math.round(ratio))} times as hot as` : "hotter than";
  return el("span.notice", {id: "hidden-heat"}, `They include a missed optimization ${comparison} any shown (${number(foldedHeat)}).`);
}

// The totals of a comparison. Each narrows the table to what it counts.
function changeTotals({shown: all, added, removed}) {
  if (!PAGE.topics.some(topic => readTopic(topic).change)) return null;
  if (tallyTotal(all) === 0 && !indexFilters()) return el("span.notice", {id: "changes"}, "Nothing differs but in system headers and bookkeeping.");
  const total = (kind, count) => el("button", {onclick: () => narrow({kind: view.state.kind === kind ? "" : kind}), disabled: count === 0}, `${number(count)} ${kindLabel(kind)}`);
  return el("span", {id: "changes"}, total("added", tallyTotal(added)), " ", total(NEW_AND_MISSED, tallyMissed(added)), " ", total("removed", tallyTotal(removed)));
}

function statusLine(answer) {
  const folded = tallyTotal(answer.folded);
  return el("span",
      el("strong", counted(tallyTotal(answer.shown), "remark")), changeTotals(answer),
      KIND_NAMES.map((kind, i) => answer.shown[i + 1] > 0 && el(`span.key.${kind}`, `${number(answer.shown[i + 1])} ${kind}`)),
      folded > 0 && el("button", {id: "unfold", onclick: () => narrow({system: "1", bookkeeping: "1"})},
          `Show ${number(folded)} more from system headers and bookkeeping`),
      hiddenHeatNotice(answer),
      indexFilters() && el("a", {href: "#"}, "Reset"));
}

function remarkHeadings() {
  const heading = (label, order, options) => sortHeading(label, order, orderIn(view.state), options);
  return el("tr", heading("Kind", "kind"), hasHotness && heading("Hotness", "hotness", {isDescending: true}), heading("Location", "place"),
      heading("Pass / name", "pass"), el("th.text", "Message"), heading("Function", "function"));
}

function remarkTableRow(remark) {
  return el("tr.remark",
      el("td", kindBadge(remark.topic)), hasHotness && el("td", hotnessLabel(remark)), el("td", placeLink(remark)),
      el("td", topicLabel(remark.topic)), el("td.text", messageText(remark), reasonList(remark)), el("td.owner", functionName(remark.fn)));
}

VIEWS.index = {title: "Remarks", show() {
  const overview = el("div.overview");
  const summary = el("p.status", {role: "status"});
  const progress = el("progress", {"aria-label": "Searching"});
  const [head, body] = [el("thead"), el("tbody")];
  const more = el("button.more", {onclick() {
    view.note({rows: body.rows.length + MORE_ROWS});
    draw();
  }});
  const main = el("main", indexFilterBar(), progress,
      missingSources(PAGE.missingSources, "The remarks are still here.", async () => (await loadCatalog()).files.filter(file => file.page && !file.hasSource)),
      overview, summary, el("table.remark-table", head, body), more);

  // More rows are added when the end of the table scrolls into view.
  const whenInView = new IntersectionObserver(entries => entries.at(-1).isIntersecting && more.click(), {rootMargin: "300px"});

  let current = {filters: "", answer: firstScreen(), isComplete: false};
  let drawnFilters = null;
  let latestDrawing = 0;

  // Returns whether `current` now answers the state. It does not if a later drawing has begun, or if a file is missing.
  async function query(filters, drawing) {
    main.setAttribute("aria-busy", true);
    progress.value = 0.02;
    whenInView.disconnect();
    try {
      const answer = await runQuery(view.state, share => {
        // Each change of the bar costs a frame.
        if (drawing === latestDrawing && share > progress.value + 0.08) progress.value = share;
        return drawing === latestDrawing;
      });
      if (answer) current = {filters, answer, isComplete: true};
      return answer !== null;
    } catch (error) {
      fill(summary, el("span.notice", error.message));
      main.removeAttribute("aria-busy");
      return false;
    }
  }

  async function draw() {
    const drawing = ++latestDrawing;
    const filters = indexFilters();
    const rowCount = Number(view.state.rows) || (view.typingIn ? ROWS_WHILE_TYPING : FIRST_ROWS);
    updateControls();
    updateNavigation();
    fill(head, remarkHeadings());
    if (!filters && current.filters) current = {filters, answer: firstScreen(), isComplete: false};
    const suffices = filters === current.filters && rowCount <= current.answer.rowLimit && (current.isComplete || !view.state.ranks);
    if (!suffices && !await query(filters, drawing)) return;
    main.removeAttribute("aria-busy");

    const {answer} = current;
    fill(overview, rankingPanels(answer));
    fill(summary, statusLine(answer));
    if (filters !== drawnFilters) fill(body);
    drawnFilters = filters;
    for (const remark of answer.remarks(rowCount).slice(body.rows.length)) body.append(remarkTableRow(remark));
    const left = tallyTotal(answer.shown) - body.rows.length;
    Object.assign(more, {hidden: left <= 0, textContent: moreLabel(left, MORE_ROWS)});
    whenInView.disconnect();
    whenInView.observe(more);
  }

  const ranked = PAGE.rankedByHeat ? `, ${number(PAGE.rankedByHeat)} ranked by the ${PAGE.unit} of their line in their function` : "";
  document.body.append(pageHeader(`${counted(PAGE.count, "distinct remark")}${ranked}. Press / to search.`), main);
  view.start(draw);
  // Scripts that start to load now delay the page's load event, which only a small site can afford.
  if (PAGE.count <= 5000) preload();
  else addEventListener("load", () => afterDrawing(() => setTimeout(preload, 100)));
}};
