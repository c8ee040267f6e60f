
// The index page has filters, whose state is kept in the URL, rankings, and the table of remarks.

function showIndex() {
  const collator = new Intl.Collator("en");
  const ORDERS = {
    kind: byAttention,
    hotness: (a, b) => b.hotness - a.hotness || byAttention(a, b),
    place: (a, b) => a.id - b.id,
    pass: (a, b) => a.topic === b.topic ? 0 : collator.compare(`${a.topic.pass}/${a.topic.name}`, `${b.topic.pass}/${b.topic.name}`),
    function: (a, b) => a.fn.rank - b.fn.rank,
  };
  const sorted = new Map();
  let state = {};

  function ordered() {
    const order = Object.hasOwn(ORDERS, state.sort) ? state.sort : "kind";
    if (order === "function" && !sorted.has(order)) {
      [...functions].sort((a, b) => collator.compare(a.short, b.short)).forEach((fn, rank) => { fn.rank = rank; });
    }
    if (!sorted.has(order)) sorted.set(order, [...remarks].sort(ORDERS[order]));
    return state.reverse ? [...sorted.get(order)].reverse() : sorted.get(order);
  }

  // If the filter is the full name of a function or file, only that one matches. Otherwise the filter
  // matches as a substring.
  function chosen(items, nameOf, wanted) {
    prepareSearch();
    const exact = items.filter(item => nameOf(item) === wanted);
    return new Set(exact.length ? exact : items.filter(item => item.searchText.includes(wanted.toLowerCase())));
  }

  function select() {
    const tests = state.q ? [mentionsAll(state.q.toLowerCase().split(/\s+/))] : [];
    if (state.kind) tests.unshift(({topic}) => [topic.kind, topic.type, topic.change].includes(state.kind));
    if (state.pass) tests.unshift(({topic}) => passLabel(topic.pass) === state.pass);
    if (state.hotness) tests.unshift(({hotness}) => hotness >= Number(state.hotness));
    if (state.function) {
      const wanted = chosen(functions, fn => fn.full, state.function);
      tests.unshift(({fn}) => wanted.has(fn));
    }
    if (state.file) {
      const wanted = chosen(files, file => file.path, state.file);
      tests.unshift(({file}) => wanted.has(file));
    }
    const matches = tests.reduce((left, test) => left.filter(test), ordered());
    const isFolded = ({topic, file}) =>
        (topic.isBookkeeping && !state.bookkeeping && !state.pass) || (file?.isSystem && !state.system && !state.file);
    const visible = matches.filter(remark => !isFolded(remark));
    return {visible, folded: matches.length - visible.length};
  }

  function change(changes) {
    state = Object.fromEntries(Object.entries({...state, ...changes}).filter(([, value]) => value));
    history.replaceState(null, "", `#${new URLSearchParams(state)}`);
    update(true);
  }

  const controls = new Map();
  function control(name, label, input) {
    controls.set(name, input);
    input.name = name;
    input.oninput = () => change({[name]: input.type === "checkbox" ? input.checked && "1" : input.value});
    return input.type === "checkbox" ? el("label.check", input, label) : el(`label.field.${name}`, label, input);
  }
  const menu = values => el("select", el("option", {value: ""}, "any"), [...new Set(values)].filter(Boolean).sort().map(value => el("option", value)));

  function ranking(title, groups, labelOf, filterOf) {
    const rows = [...groups].map(([key, members]) => {
      const kinds = {failure: 0, missed: 0, analysis: 0, passed: 0};
      let heat = 0;
      for (const {topic, hotness} of members) {
        ++kinds[topic.kind];
        if (KINDS[topic.kind].rank === 0) heat = Math.max(heat, hotness);
      }
      return {key, kinds, heat, missed: kinds.failure + kinds.missed, total: members.length};
    }).sort((a, b) => b.heat - a.heat || b.missed - a.missed || b.total - a.total);
    const most = rows.reduce((largest, row) => Math.max(largest, row.total), 1);
    const render = ({key, kinds, missed, total}) => {
      const present = Object.entries(kinds).filter(([, count]) => count);
      const bars = present.map(([kind, count]) => {
        const bar = el(`span.${kind}`);
        bar.style.width = `${100 * count / most}%`;
        return bar;
      });
      const [filter, value] = Object.entries(filterOf(key))[0];
      const tooltip = `${value}\n${present.map(([kind, count]) => `${number(count)} ${kind}`).join(", ")}`;
      return el("button.rank", {title: tooltip, onclick: () => change({[filter]: state[filter] === value ? "" : value})},
          el("span.label", labelOf(key)), el("span.bar", bars), el("span.count", number(missed)), el("span.count.faint", number(total)));
    };
    return el("section", el("h2", maxHotness > 0 ? `${title}, by hottest miss` : title, el("span.faint", "missed / all")), paged(el("div.ranks"), rows, 7, 20, render));
  }

  // Keeps the last two components of a name, which are the most informative:
  // "app::detail::Table::find(int) const" becomes "Table::find".
  const lastScopes = fn => fn.short.replaceAll("(anonymous namespace)::", "").split("(")[0].split("::").slice(-2).join("::");

  function heading(label, order) {
    if (!order) return el("th", label);
    const isCurrent = (state.sort ?? "kind") === order;
    const onclick = () => {
      change({sort: order, reverse: isCurrent && !state.reverse && "1"});
      document.getElementById(`by-${order}`).focus();
    };
    return el(`th.${order}`, {"aria-sort": !isCurrent ? "none" : state.reverse ? "descending" : "ascending"},
        el("button", {id: `by-${order}`, onclick}, label, isCurrent && (state.reverse ? " ▴" : " ▾")));
  }

  // More rows are added when the end of the table scrolls into view.
  const whenInView = new IntersectionObserver(entries => entries.forEach(entry => entry.isIntersecting && entry.target.click()), {rootMargin: "600px"});

  function table(visible, rowCount) {
    const hasHeat = maxHotness > 0;
    const row = remark => el("tr.remark",
        el("td", kindBadge(remark.topic)), hasHeat && el("td", hotnessLabel(remark)), el("td", placeLink(remark)),
        el("td", topicLabel(remark.topic)), el("td", messageText(remark), reasonList(remark)), el("td", functionName(remark.fn)));
    return el("table",
        el("thead", el("tr", heading("Kind", "kind"), hasHeat && heading("Hotness", "hotness"), heading("Location", "place"),
            heading("Pass / name", "pass"), heading("Message"), heading("Function", "function"))),
        paged(el("tbody"), visible, rowCount, 40, row, button => {
          whenInView.disconnect();
          whenInView.observe(button);
          return el("tr", el("td", {colSpan: 6}, button));
        }));
  }

  const overview = el("div.overview");
  const status = el("p.status", {role: "status"});
  const results = el("div");

  function showOverview(visible) {
    const placed = visible.filter(remark => remark.file);
    overview.replaceChildren(
        ranking("Passes", groupBy(visible, remark => passLabel(remark.topic.pass)), pass => pass, pass => ({pass})),
        ranking("Files", groupBy(placed, remark => remark.file), file => baseName(file.path), file => ({file: file.path})),
        ranking("Functions", groupBy(visible, remark => remark.fn), lastScopes, fn => ({function: fn.full})));
  }

  // While the user types, the first rows are drawn immediately and the rankings a frame later.
  function update(isTyping) {
    for (const [name, input] of controls) {
      if (input.type === "checkbox") input.checked = Boolean(state[name]);
      else if (input.value !== (state[name] ?? "")) input.value = state[name] ?? "";
    }
    const {visible, folded} = select();
    const kinds = groupBy(visible, remark => remark.topic.kind);
    status.replaceChildren(el("span",
        el("strong", counted(visible.length, "remark")),
        Object.keys(KINDS).filter(kind => kinds.has(kind)).map(kind =>
            el(`span.key.${kind}`, `${number(kinds.get(kind).length)} ${kind}`)),
        folded > 0 && el("button", {id: "unfold", onclick: () => change({system: "1", bookkeeping: "1"})},
            `Show ${number(folded)} more from system headers and bookkeeping`),
        Object.keys(state).length > 0 && el("a", {href: "#"}, "Reset")));
    results.replaceChildren(table(visible, isTyping ? 8 : 30));
    const shownState = state;
    gradually([() => state === shownState && showOverview(visible)], isTyping ? 0 : 1);
  }

  function readUrl() {
    state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    update();
  }

  const missing = [...new Set(remarks.map(remark => remark.file))].filter(file => file && !file.hasSource);
  document.body.append(
      pageHeader("index", `${counted(remarks.length, "distinct remark")}${
          PROFPIPE.rankedBySamples ? `, ${number(PROFPIPE.rankedBySamples)} as hot as the samples on their line` : ""}. Press / to search.`),
      el("main",
          el("div.filters", {role: "search"},
              control("q", "Search", el("input", {type: "search", placeholder: "words in a message, name or path"})),
              control("kind", "Kind", menu(topics.flatMap(topic => [topic.kind, topic.type, topic.change]))),
              control("pass", "Pass", menu(topics.map(topic => passLabel(topic.pass)))),
              control("function", "Function", el("input", {type: "search"})),
              control("file", "File", el("input", {type: "search"})),
              maxHotness > 0 && control("hotness", "Hotness from", el("input", {type: "number", min: 0})),
              control("system", "System headers", el("input", {type: "checkbox"})),
              control("bookkeeping", "Bookkeeping", el("input", {type: "checkbox"}))),
          missing.length > 0 && el("details.notice", el("summary", `${counted(missing.length, "source file")} not found. The remarks are still here.`),
              paged(el("ul"), missing, 50, 200, file => el("li", el("a", {href: pageUrl(file)}, file.path)))),
          overview, status, results));
  onKeys({"/": () => controls.get("q").focus()});
  addEventListener("hashchange", readUrl);
  readUrl();
  gradually([prepareSearch], 0);
}
