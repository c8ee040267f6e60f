
// The samples page shows a flame graph of the inline trees, and the hottest lines.

function flameGraph({boxes, total}) {
  const ROW = 19;
  const root = {fn: {short: "all", full: "all"}, parent: null, own: 0, total, children: []};
  const nodes = [];
  for (const [parent, fn, own, boxTotal, file, line] of boxes) {
    nodes.push({fn: functions[fn], parent: nodes[parent] ?? root, own, total: boxTotal, file: files[file], line, children: []});
    nodes.at(-1).parent.children.push(nodes.at(-1));
  }
  for (const node of [root, ...nodes]) node.children.sort((a, b) => b.total - a.total);

  const graph = el("div.flame");
  const reading = el("p.reading", {role: "status"});
  const search = el("input", {type: "search", name: "q", oninput: () => draw(focus)});
  let focus = root;

  const describe = node => reading.replaceChildren(functionName(node.fn, node.file, node.line),
      ` ${number(node.total)} samples (${percent(node.total, total)}), ${number(node.own)} on its own lines`);

  function box(node, depth, start, share) {
    const words = search.value.toLowerCase();
    const isFound = words && `${node.fn.full}\n${node.fn.symbol}`.toLowerCase().includes(words);
    const element = el(isFound ? "button.box.found" : "button.box",
        {title: node.fn.full, onclick: () => draw(node), onpointerenter: () => describe(node), onfocus: () => describe(node)}, node.fn.short);
    Object.assign(element.style, {top: `${depth * ROW}px`, left: `${100 * start}%`, width: `${100 * share}%`});
    element.style.setProperty("--own", node.own / node.total || 0);
    return element;
  }

  // The focused box and its ancestors span the whole width. Boxes narrower than about a pixel are omitted.
  function draw(node) {
    focus = node;
    const above = [];
    for (let at = focus.parent; at; at = at.parent) above.push(at);
    const drawn = document.createDocumentFragment();
    above.reverse().forEach((at, depth) => drawn.append(box(at, depth, 0, 1)));
    let deepest = 0;
    for (const waiting = [[focus, above.length, 0]]; waiting.length > 0;) {
      let [at, depth, start] = waiting.pop();
      drawn.append(box(at, depth, start, at.total / focus.total || 1));
      deepest = Math.max(deepest, depth);
      for (const child of at.children) {
        if (child.total / focus.total >= 0.001) waiting.push([child, depth + 1, start]);
        start += child.total / focus.total;
      }
    }
    graph.replaceChildren(drawn);
    graph.style.height = `${(deepest + 1) * ROW}px`;
    describe(focus);
  }

  draw(root);
  return [el("div.filters", el("label.field.q", "Highlight", search)), reading, el("div.scroller", graph)];
}

PAGES.samples = {title: "Samples", show(data) {
  const lineRow = ([samples, file, line]) => el("tr",
      el("td.count", number(samples), meter(samples, data.lines[0][0])),
      el("td", files[file].hasSource ? placeLink({file: files[file], line}) : el("span.place", `${baseName(files[file].path)}:${line}`)),
      el("td.faint", files[file].path));
  document.body.append(pageHeader("samples", `${counted(data.total, "sample")}. A box is inlined into the one above it; click to zoom.`), el("main",
      flameGraph(data),
      el("h2.list", "Hottest lines", el("span.faint", `${percent(data.placed, data.total)} of the samples have a known line`)),
      data.lines.length === 0 ? el("p.notice", "Lines need a line-based profile, and the symbol records of the same build.") :
          el("table.fit", paged(el("tbody"), data.lines, 25, 100, lineRow, button => el("tr", el("td", {colSpan: 3}, button))))));
}};
