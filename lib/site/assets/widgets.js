
// These widgets are shared by all pages. They insert text only as text nodes, never as markup.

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
  return fill(element, ...rest);
}

// Replaces the children of an element, which are given as for el().
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(2)) if (child || child === 0) element.append(child);
  return element;
}

// Creates a bar that is filled to the fraction `part` / `whole`.
function meter(part, whole) {
  const bar = el("span.heat");
  bar.style.setProperty("--share", percent(part, whole));
  return bar;
}

const countCell = (count, whole) => el("td.count", {title: estimateNote(count)}, count !== null && [number(count), whole !== undefined && meter(count, whole)]);

const canLink = (file, line) => file?.hasSource && line > 0;

// Shows a location, which may be broken across lines anywhere but in its numbers.
function placeText({file, line, column}) {
  return [file.label, line > 0 && el("span.whole", `:${line}${column ? `:${column}` : ""}`)];
}

// Links to a place. If it is that of a remark, the page that opens shows this remark.
function placeLink(place) {
  const {file, line, id} = place;
  if (!file) return el("span.faint", "no location");
  if (!file.page) return el("span.place.faint", {title: file.path}, placeText(place));
  return el("a.place", {href: sourceUrl(file, line, id), title: file.path}, placeText(place));
}

const moreLabel = (left, batch) => left <= batch ? `Show ${left} more` : `Show ${batch} more of ${number(left)}`;

// Adds items a batch at a time, with a button for the next batch. With `key`, the URL remembers how many are shown.
function paged(parent, items, render, {first, batch, key, wrap = button => button}) {
  let next = 0;
  const button = el("button.more");
  const holder = wrap(button);
  const show = count => {
    for (const end = Math.min(next + count, items.length); next < end; ++next) holder.before(render(items[next]));
    button.textContent = moreLabel(items.length - next, batch);
    if (next >= items.length) holder.remove();
  };
  parent.append(holder);
  button.onclick = () => {
    show(batch);
    if (key) view.note({[key]: next});
  };
  show(Math.max(first, Number(view.state[key]) || 0));
  return parent;
}

const spanning = columns => content => el("tr", el("td", {colSpan: columns}, content));

// Gives a <details> element its content when it is first opened. The URL remembers that it is open.
function unfolding(details, word, content, isOpen = wordsIn("open").has(word)) {
  let wasOpen = isOpen;
  let isFilled = false;
  const update = () => {
    if (details.open && !isFilled) details.append(content());
    isFilled ||= details.open;
    if (details.open !== wasOpen) view.note(withWord("open", word, details.open));
    wasOpen = details.open;
  };
  details.open = isOpen;
  details.ontoggle = update;
  update();
  return details;
}

// Binds an input to the state under `key`. Using it also clears the keys in `resets`.
function control(key, label, input, resets = {}) {
  const isBox = input.type === "checkbox";
  input.name = key;
  input.oninput = () => view.go({...resets, [key]: isBox ? input.checked && "1" : input.value}, isBox || input.tagName === "SELECT" ? null : key);
  return isBox ? el("label.check", input, label) : el(`label.field.${key}`, label, input);
}

// Sets every control from the state.
function updateControls() {
  for (const input of document.querySelectorAll(".filters [name]")) {
    const value = view.state[input.name] ?? "";
    if (input.type === "checkbox") input.checked = Boolean(value);
    else if (input.value !== value) input.value = value;
  }
}

function searchBox(placeholder, resets) {
  const input = el("input", {type: "search", placeholder});
  onKeys({"/": () => input.focus()});
  return control("q", "Search", input, resets);
}

// A heading that sorts its table by `order`, or reverses it. `current` is the order in force.
function sortHeading(label, order, current, {title = "", isDescending = false} = {}) {
  const isCurrent = order === current;
  const isDown = isDescending !== Boolean(view.state.reverse);
  const onclick = () => {
    view.go({sort: order, reverse: isCurrent && !view.state.reverse && "1", rows: ""});
    document.getElementById(`by-${order}`).focus();
  };
  return el(`th.by-${order}`, {title, "aria-sort": !isCurrent ? "none" : isDown ? "descending" : "ascending"},
      el("button", {id: `by-${order}`, onclick}, label, isCurrent && (isDown ? " ▾" : " ▴")));
}

// Lists the files whose source was not found. `getFiles` may return a promise, and is called when the list is opened.
function missingSources(count, comfort, getFiles) {
  if (count === 0) return null;
  const notice = el("details.notice", el("summary", `${counted(count, "source file")} not found. ${comfort}`));
  return unfolding(notice, "missing", () => {
    const list = el("ul");
    Promise.resolve(getFiles()).then(missing =>
        paged(list, missing, file => el("li", el("a", {href: sourceUrl(file)}, file.path)), {first: 50, batch: 200}));
    return el("div", "Give render their directory with -s, or use --prefix-map.", list);
  });
}

// Copies a text when it is clicked. If the browser refuses, the text is shown and selected instead.
function copyButton(label, text) {
  const button = el("button.copy", {title: text, async onclick() {
    try {
      await navigator.clipboard.writeText(`${text}\n`);
      button.textContent = "Copied";
      setTimeout(() => { button.textContent = label; }, 1500);
    } catch {
      const code = el("code.name", text);
      button.replaceWith(code);
      getSelection().selectAllChildren(code);
    }
  }}, label);
  return button;
}

function onKeys(actions) {
  document.addEventListener("keydown", event => {
    const isTyping = event.target.matches?.("input:not([type=checkbox]), select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
