
// A flame graph that grows downwards. A box is {row, parent, children, total, self}, where `row` is a function of the
// explorer's table. The root has no row.

const BOX_HEIGHT = 19;
const CHARACTER_WIDTH = 7;
const NARROWEST_BOX = 2;
const MOST_ROWS_IN_VIEW = 12;

// Returns the root, and the height in pixels that the graph should be given. A box has its `index` among the profile's.
function readBoxes(profile, rows) {
  const root = {row: null, parent: null, children: [], depth: 0, total: profile.total, self: 0};
  const boxes = [];
  for (const [parentIndex, row, total, self] of profile.boxes) {
    const box = {index: boxes.length, row: rows[row], parent: boxes[parentIndex] ?? root, children: [], total, self};
    box.depth = box.parent.depth + 1;
    boxes.push(box);
    box.parent.children.push(box);
    box.row.boxes.push(box);
  }
  for (const box of [root, ...boxes]) box.children.sort((a, b) => numeric(b.total) - numeric(a.total));
  const rowCount = boxes.reduce((most, box) => Math.max(most, box.depth + 1), 1);
  return {root, graphHeight: Math.min(rowCount, MOST_ROWS_IN_VIEW) * BOX_HEIGHT};
}

// Returns the longest form of a name that fits the width, or else its base name.
function boxLabel({short}, width) {
  const fits = label => label.length * CHARACTER_WIDTH <= width;
  if (fits(short)) return short;
  if (width < 3 * CHARACTER_WIDTH) return "";
  const end = tellingEnd(short);
  return fits(end) ? end : nameParts(short).at(-1);
}

// Draws `zoomed` and its ancestors across the whole width, and below it the descendants that are wide enough to see.
function drawFlame(graph, zoomed, {describe, isFound, onHover, onChoose}) {
  const width = graph.clientWidth;
  const elements = [];
  let depthCount = 0;
  const add = (box, start, share) => {
    const element = el(`button.box${box.row && isFound(box.row) ? ".found" : ""}${box === zoomed ? ".selected" : ""}`,
        {title: describe(box), onclick: () => onChoose(box), onpointerenter: () => onHover(box), onfocus: () => onHover(box)},
        box.row ? boxLabel(box.row.fn, share * width) : "all");
    Object.assign(element.style, {top: `${box.depth * BOX_HEIGHT}px`, left: `${100 * start}%`, width: `${100 * share}%`});
    element.style.setProperty("--own", shareOf(box.self, box.total));
    elements.push(element);
    depthCount = Math.max(depthCount, box.depth + 1);
  };

  const ancestors = [];
  for (let box = zoomed.parent; box; box = box.parent) ancestors.push(box);
  ancestors.reverse().forEach(box => add(box, 0, 1));
  for (const waiting = [[zoomed, 0, 1]]; waiting.length > 0;) {
    const [box, boxStart, share] = waiting.pop();
    add(box, boxStart, share);
    // A profiler may state totals for the inlinees that add up to more than that of their caller.
    const whole = Math.max(numeric(box.total), box.children.reduce((sum, child) => sum + numeric(child.total), 0));
    const visible = [];
    let start = boxStart;
    for (const child of box.children) {
      const childShare = share * numeric(child.total) / whole;
      if (childShare * width < NARROWEST_BOX) break;
      visible.push([child, start, childShare]);
      start += childShare;
    }
    waiting.push(...visible.reverse());
  }
  const hadFocus = graph.contains(document.activeElement);
  fill(graph, elements).style.height = `${depthCount * BOX_HEIGHT}px`;
  graph.parentElement.scrollTop = (ancestors.length - 3) * BOX_HEIGHT;
  if (hadFocus) graph.querySelector(".selected").focus({preventScroll: true});
}
