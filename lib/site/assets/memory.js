
// The memory page shows MemProf's byte totals, the effect of each cold threshold, and the allocation sites.

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

const THRESHOLD_FLAG = "-mllvm -memprof-matching-cold-threshold";

// The threshold decreases from left to right, because tuning starts at 100 and lowers it. The pointer previews a
// threshold. A click or a key pins one, and the reading returns to it when the pointer leaves.
function sweepPlot({sweep, atStake, threshold, recommended}) {
  const x = value => 44 + (100 - value) * 5;
  const y = share => 190 - 160 * share;
  const curve = (side, name) => svg("path", {class: `curve ${name}`,
    d: "M" + sweep.map((row, value) => `${x(value) + 2.5},${y(shareOf(row[side], atStake[side]))}h-5`).join("L")});
  const rule = (value, label, height) => svg("g", {class: "rule"},
      svg("line", {x1: x(value), x2: x(value), y1: height + 3, y2: y(0)}),
      svg("text", {x: x(value), y: height, "text-anchor": value > 50 ? "start" : "end"}, `${label} ${value}`));
  const describe = value => `At ${value}: ${number(sweep[value][0])} cold bytes captured (${percent(sweep[value][0], atStake[0])}), ` +
      `${number(sweep[value][1])} non-cold made cold (${percent(sweep[value][1], atStake[1])}).`;

  const reading = el("p.faint", {id: "reading"});
  const flag = el("p", {id: "flag"});
  const pinned = () => sweep[view.state.pin]?.length === 2 ? Number(view.state.pin) : threshold;
  const pin = (value, field) => view.go({pin: `${Math.min(Math.max(value, 0), 100)}`}, field);
  const strips = sweep.map((row, value) => Object.assign(svg("rect", {class: "strip", x: x(value) - 2.5, width: 5, y: y(1), height: 160}),
      {onpointerenter: () => fill(reading, describe(value)), onclick: () => pin(value)}));
  const plot = svg("svg", {class: "plot", viewBox: "0 0 560 212", tabindex: 0, role: "slider", "aria-label": "Cold threshold", "aria-valuemin": 0, "aria-valuemax": 100},
      strips,
      [0, 0.5, 1].flatMap(share => [svg("line", {class: "grid", x1: x(100), x2: x(0), y1: y(share), y2: y(share)}),
        svg("text", {x: 36, y: y(share) + 4, "text-anchor": "end"}, `${100 * share}%`)]),
      [100, 80, 60, 40, 20, 0].map(value => svg("text", {x: x(value), y: 206, "text-anchor": "middle"}, `${value}`)),
      rule(threshold, "now", 24), recommended !== undefined && rule(recommended, "recommended", 11), curve(0, "passed"), curve(1, "missed"));

  const STEPS = {ArrowLeft: 1, ArrowRight: -1, ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10, Home: 100, End: -100};
  plot.onkeydown = event => {
    if (!Object.hasOwn(STEPS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    pin(pinned() + STEPS[event.key], "pin");
  };
  plot.onpointerleave = () => fill(reading, describe(pinned()));

  function draw() {
    const value = pinned();
    strips.forEach((strip, other) => strip.classList.toggle("pinned", other === value));
    plot.setAttribute("aria-valuenow", value);
    plot.setAttribute("aria-valuetext", describe(value));
    fill(reading, describe(value));
    fill(flag, el("code.name", `${THRESHOLD_FLAG}=${value}`), " ", copyButton("Copy", `${THRESHOLD_FLAG}=${value}`));
  }
  const legend = el("p.status", el("span", el("span.key.passed", "cold bytes captured"), el("span.key.missed", "non-cold bytes made cold")));
  return {elements: [plot, legend, reading, flag], draw};
}

VIEWS.memory = {title: "Memory hints", show(data) {
  const frames = data.frames.map(([fn, file, line, offset, column]) => ({fn: functions[fn], file: files[file], line, offset, column}));

  function frameLabel(frame) {
    return el("span", functionName(frame.fn), " ", frame.file ? placeLink(frame) : el("span.place.faint", `+${frame.offset}:${frame.column}`));
  }
  const frameList = stack => el("ol.stack", stack.map(frame => el("li", frameLabel(frames[frame]))));

  function contextRow([bytes, type, fate, stack]) {
    return el("tr", countCell(bytes), el("td", el(`span.badge.${type === "cold" ? "passed" : "analysis"}`, type)), el("td", fate),
        el("td", stack.length === 0 ? el("span.faint", "no caller") :
            stack.length <= 3 ? frameList(stack) : el("details", el("summary", frameLabel(frames[stack[0]]), ` and ${stack.length - 1} more`), frameList(stack.slice(1)))));
  }

  function siteRow(site) {
    const row = el("details.site", {id: site.id}, el("summary",
        el("span.hotness.count", number(site.bytes), meter(site.bytes, data.sites[0].bytes)),
        el(`span.badge.${site.verdict.endsWith(" cold") ? "passed" : "analysis"}`, site.verdict),
        el("span.faint", {title: "The share that LLVM compares with the threshold, which leaves out duplicate contexts"}, `${site.coldShare} cold`),
        frameList(site.call)));
    const contexts = () => el("div.contexts",
        site.coldFrom >= 0 && site.coldFrom < 100 && el("p.advice", `Hinted cold at a threshold of ${site.coldFrom} or less.`),
        el("table.fit", site.contexts.map(contextRow)),
        site.contextCount > site.contexts.length && el("p.advice", `And ${counted(site.contextCount - site.contexts.length, "smaller context")}.`));
    return unfolding(row, site.id, contexts, site.id === view.state.at || wordsIn("open").has(site.id));
  }

  const plot = sweepPlot(data);
  const sites = el("div");
  const note = data.isExact ? "Exact for the matching pass of one compile." : "An estimate from the profile alone; hint-report --sites makes it exact.";
  document.body.append(pageHeader(`Cold threshold ${data.threshold}. ${note}`), el("main",
      el("div.overview.wide",
          el("section", el("h2", "Bytes", el("span.faint", number(data.total))), el("table.fit", data.parts.map(([label, bytes, contexts]) =>
              el("tr", el("td", label), countCell(bytes, data.total), el("td.count", percent(bytes, data.total)), el("td.count.faint", counted(contexts, "context")))))),
          el("section", el("h2", "By cold threshold", el("span.faint", "click or use the arrow keys to pin one")), plot.elements)),
      el("h2.list", data.siteCount > data.sites.length ? `The largest ${number(data.sites.length)} of ${counted(data.siteCount, "site")}` : "Sites by bytes"),
      sites));
  view.start(() => {
    plot.draw();
    paged(fill(sites), data.sites, siteRow, {first: Math.max(50, data.sites.findIndex(site => site.id === view.state.at) + 1), batch: 200, key: "rows"});
  });
}};
