
// These widgets are shared by all pages. They insert text only as text nodes, never as markup.

const sourceElement = document.getElementById("source");
const ROOT = sourceElement ? "../" : "";

// Creates an element, as in el("a.class", {href}, children...). A child that is false or null is left out.
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("aria-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  for (const child of rest.flat()) if (child || child === 0) element.append(child);
  return element;
}

const NUMBERS = new Intl.NumberFormat("en");
const number = value => NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const baseName = path => path.slice(path.lastIndexOf("/") + 1);
const passLabel = pass => pass || "(no pass)";

const pageUrl = (file, line) => `${ROOT}files/${file.page}${line > 0 ? `#L${line}` : ""}`;
const indexUrl = state => `${ROOT}index.html#${new URLSearchParams(state)}`;
const canLink = (file, line) => file?.hasSource && line > 0;

function placeLink({file, line, column}) {
  if (!file) return el("span.faint", "no location");
  const label = [baseName(file.path), line, column].filter(Boolean).join(":");
  return el("a.place", {href: pageUrl(file, line), title: file.path}, label);
}

// Shows a function's short name, linked to its definition if that is known. A button beside it
// switches to the full name.
function functionName(fn, file = fn.file, line = fn.line) {
  const name = el(canLink(file, line) ? "a.name" : "span.name", {title: fn.full}, fn.short);
  if (canLink(file, line)) name.href = pageUrl(file, line);
  if (fn.short === fn.full) return name;
  const toggle = el("button.expand", {title: "Show the full name", "aria-label": "Full name", "aria-expanded": false});
  toggle.onclick = () => {
    const expands = name.textContent !== fn.full;
    name.textContent = expands ? fn.full : fn.short;
    toggle.setAttribute("aria-expanded", expands);
  };
  return el("span", name, toggle);
}

function messageText(remark) {
  return el("span.message", remark.message.pieces.map(({fn, text, file, line}) => {
    if (fn) return functionName(fn, file, line);
    return canLink(file, line) ? el("a", {href: pageUrl(file, line), title: `${file.path}:${line}`}, text) : text;
  }));
}

function kindBadge({kind, type, change}) {
  const detail = {"analysis-fp-commute": " (FP)", "analysis-aliasing": " (aliasing)"}[type] ?? "";
  return el("span.badges",
      change && el(`span.badge.${change}`, change === "added" ? "+ New" : "− Gone"),
      el(`span.badge.${kind}`, `${KINDS[kind].sign} ${KINDS[kind].label}${detail}`));
}

function hotnessLabel({hotness}) {
  if (hotness < 0 || maxHotness === 0) return null;
  return el("span.hotness", {title: `${(100 * hotness / maxHotness).toFixed(2)}% of the hottest remark`},
      number(hotness), meter(Math.log1p(hotness), Math.log1p(maxHotness)));
}

// Shows a remark's pass and name. If there is advice for the remark, the label expands to show it.
function topicLabel({pass, name, advice}) {
  const label = `${passLabel(pass)} / ${name}`;
  return advice ? el("details.topic", el("summary", {title: advice}, label), el("p.advice", advice)) : el("span.topic", label);
}

// Adds items a batch at a time, with a button for the next batch.
function paged(parent, items, first, batch, render, wrap = button => button) {
  let next = 0;
  const button = el("button.more");
  const holder = wrap(button);
  const show = count => {
    const added = items.slice(next, next + count).map(render);
    holder.before(...added);
    next += added.length;
    const left = items.length - next;
    button.textContent = left <= batch ? `Show ${left} more` : `Show ${batch} more of ${number(left)}`;
    if (next >= items.length) holder.remove();
  };
  parent.append(holder);
  button.onclick = () => show(batch);
  show(first);
  return parent;
}

function reasonList({reasons}) {
  if (!reasons?.length) return null;
  return paged(el("ul.reasons"), reasons, 4, 50, reason => el("li",
      el("span.because", "because "), messageText(reason), " ", placeLink(reason),
      reason.topic.advice && el("p.advice", reason.topic.advice)), button => el("li", button));
}

// Runs the first `countNow` jobs now, and the rest in short batches after the page has been drawn.
// The returned function runs all remaining jobs immediately and reports whether there were any.
function gradually(jobs, countNow) {
  let next = 0;
  while (next < Math.min(countNow, jobs.length)) jobs[next++]();
  const later = () => requestAnimationFrame(() => setTimeout(() => {
    for (const deadline = performance.now() + 30; next < jobs.length && performance.now() < deadline;) jobs[next++]();
    if (next < jobs.length) later();
  }));
  later();
  return () => {
    const hasRest = next < jobs.length;
    while (next < jobs.length) jobs[next++]();
    return hasRest;
  };
}

function checkbox(label, checked, onchange) {
  const input = el("input", {type: "checkbox", checked, onchange: () => onchange(input.checked)});
  return el("label.check", input, label);
}

function themeButton() {
  const apply = theme => { document.documentElement.dataset.theme = theme; };
  const isDark = () => getComputedStyle(document.documentElement).colorScheme === "dark";
  try {
    apply(localStorage.getItem("profpipe-theme") ?? "");
  } catch {
    // Some browsers give file:// pages no storage, so the default theme applies.
  }
  return el("button", {onclick() {
    apply(isDark() ? "light" : "dark");
    try {
      localStorage.setItem("profpipe-theme", document.documentElement.dataset.theme);
    } catch {
      // Without storage, the choice applies only to this page.
    }
  }}, "Light / dark");
}

// Maps the stem of each page's file name to the page's title and the function that draws it.
const PAGES = {index: {title: "Optimization remarks"}};

function pageHeader(name, note) {
  const names = [...remarks.length > 0 ? ["index"] : [], ...PROFPIPE.pages];
  const link = other => el("a", {href: `${other}.html`, "aria-current": other === name && "page"}, PAGES[other].title);
  document.title = PAGES[name].title;
  return el("header", el("h1", PAGES[name].title), el("span.faint", note), names.length > 1 && el("nav", names.map(link)), themeButton());
}

const percent = (part, whole) => `${(whole > 0 ? 100 * part / whole : 0).toFixed(1)}%`;

// Creates a bar that is filled to the fraction `part` / `whole`.
function meter(part, whole) {
  const bar = el("span.heat");
  bar.style.setProperty("--share", percent(part, whole));
  return bar;
}

function onKeys(actions) {
  document.addEventListener("keydown", event => {
    const isTyping = event.target.matches?.("input:not([type=checkbox]), select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
