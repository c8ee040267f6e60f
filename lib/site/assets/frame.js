
// Every page has a header that links to the others.

// Maps the name of each view to the page's title and the function that draws it.
const VIEWS = {};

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

const navigation = el("nav");

// The links depend on the state, because they hand on the filters of the index.
function updateNavigation() {
  const url = page => page === "index" ? indexUrl(Object.fromEntries(new URLSearchParams(indexFilters()))) : siteUrl(`${page}.html`);
  fill(navigation, PAGE.pages.map(page => el("a", {href: url(page), "aria-current": page === PAGE.view && "page"}, VIEWS[page].title)));
  return navigation;
}

function pageHeader(note) {
  document.title = VIEWS[PAGE.view].title;
  return el("header", el("h1", document.title), el("span.faint", note), PAGE.pages.length > 1 && updateNavigation(), themeButton());
}

VIEWS.nothing = {title: "Nothing to report", show() {
  document.body.append(pageHeader(""), el("main", el("p", "The input had no findings, differences, remarks, profiles, renames or hints."),
      el("p", "If it came from compare, then nothing differs between the two builds. If it came from an audit, then that found nothing.")));
}};
