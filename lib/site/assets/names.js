
// This file shows the names of functions.

const OPERATOR = /\boperator ?(\(\)|\[\]|[-+*/%^&|~!=<>,]+)/g;
const INNERMOST_BRACKETS = /<[^<>()[\]{}]*>|\([^<>()[\]{}]*\)|\[[^<>()[\]{}]*\]|\{[^<>()[\]{}]*\}/g;
const UNNAMED_SCOPE = /^('lambda|'unnamed|\{|\$_\d)/;

// Splits a short name into its scopes and its base name, without the parameters. In a mask of the same length, whatever is
// in brackets or is part of an operator's name is blanked out, so that only the outermost "::" and "(" remain.
function nameParts(short) {
  const text = short.replaceAll("(anonymous namespace)::", "");
  const blank = match => "_".repeat(match.length);
  let mask = text.replaceAll("<...>", blank).replace(OPERATOR, blank).replaceAll("->", blank);
  for (let before = ""; before !== mask;) {
    before = mask;
    mask = mask.replace(INNERMOST_BRACKETS, match => (match[0] === "(" ? "\n" : "_") + blank(match.slice(1)));
  }
  let start = 0;
  return mask.split("::").map(masked => {
    const parameters = masked.indexOf("\n");
    const part = text.slice(start, start + (parameters > 0 ? parameters : masked.length));
    start += masked.length + 2;
    return part;
  });
}

// Keeps the end of a name, which tells most: "app::detail::Table::find(int) const" becomes "Table::find", and Rust's
// "<demo::Ring as demo::Walk>::fold" becomes "<Ring as Walk>::fold". A lambda keeps the function around it.
function tellingParts(short) {
  const parts = nameParts(short).map(part => part.startsWith("<") ? part.replace(/\w+::/g, "") : part);
  let first = Math.max(parts.length - 2, 0);
  while (first > 0 && UNNAMED_SCOPE.test(parts[first])) --first;
  return parts.slice(first);
}
const tellingEnd = short => tellingParts(short).join("::");

// Shows the telling end of a name on one line. If there is too little room, the scope is cut before the base name is.
function tellingLabel(short) {
  const parts = tellingParts(short);
  const base = parts.pop();
  return parts.length === 0 ? el("span.base", base) : [el("span.scope", parts.join("::")), el("span.base", `::${base}`)];
}

// Lets a name be broken across lines after a scope, rather than within a word.
const breakable = name => name.split(/(?<=::)/).map((part, i) => [i > 0 && el("wbr"), part]);

// Shows a function's short name, linked to its definition if that is known. A button beside it switches to the full name.
function functionName(fn, {file, line} = fn) {
  const name = el(canLink(file, line) ? "a.name" : "span.name", {title: fn.full ?? ""}, breakable(fn.short));
  if (canLink(file, line)) name.href = sourceUrl(file, line);
  if (fn.short === fn.full) return name;
  name.onpointerenter = () => loadFullName(fn).then(full => { name.title = full; });
  const toggle = el("button.expand", {title: "Show the full name", "aria-label": "Full name", "aria-expanded": false});
  toggle.onclick = () => loadFullName(fn).then(full => {
    const expands = name.textContent !== full;
    fill(name, breakable(expands ? full : fn.short));
    toggle.setAttribute("aria-expanded", expands);
  });
  return el("span", name, toggle);
}

const searchedNames = fn => `${fn.short}\n${fn.full}\n${fn.symbol}`;
