
// Whatever the reader has chosen on a page is kept in the URL's fragment, so that Back, a reload and a copied link all
// restore it. The fragment is a query string, which may start with an anchor, as in "#L12&hide=passed". In the state, the
// anchor is `at`, the scroll position is `y`, and `index` holds the filters of the index that the reader came from.

const withoutEmpty = state => Object.fromEntries(Object.entries(state).filter(([, value]) => value).map(([key, value]) => [key, `${value}`]));

function fragmentOf(state) {
  const {at, ...rest} = withoutEmpty(state);
  const text = [at, `${new URLSearchParams(rest)}`].filter(Boolean).join("&");
  return text && `#${text}`;
}

function stateIn(fragment) {
  const [, at, rest] = /^#?(?:([^&=]*)(?:&|$))?(.*)/s.exec(fragment);
  return withoutEmpty({...Object.fromEntries(new URLSearchParams(rest)), at});
}

const view = {
  state: stateIn(location.hash),
  draw: null,
  scroller: null,
  settledAt: null,  // The scroll position that the URL already leads to.
  typingIn: null,

  // Changes the state without a new history entry, and without drawing.
  note(changes) {
    this.state = withoutEmpty({...this.state, ...changes});
    history.replaceState(null, "", fragmentOf(this.state) || "#");
  },

  // Changes the state and draws the page. Consecutive changes from one text field share a history entry.
  go(changes, field = null) {
    this.noteScroll();
    if (field === null || field !== this.typingIn) history.pushState(null, "", location.href);
    this.typingIn = field;
    this.note(changes);
    this.draw();
  },

  noteScroll() {
    const y = this.scroller.position();
    if (this.settledAt === null || y === this.settledAt) return;
    this.settledAt = y;
    this.note({y});
  },

  // Draws the page, and scrolls to the position in the URL or else to its anchor.
  async restore() {
    Object.assign(this, {state: stateIn(location.hash), settledAt: null, typingIn: null});
    const {state} = this;
    await this.draw();
    if (state.y) this.scroller.moveTo(state.y);
    else this.showAnchor();
    this.settledAt = this.scroller.position();
  },

  showAnchor() {
    const anchor = document.querySelector(".wanted") ?? document.getElementById(this.state.at);
    if (anchor) anchor.scrollIntoView();
    else if (scrollY > 0) scrollTo(0, 0);
    this.settledAt = this.scroller.position();
  },

  // `draw` brings the page in line with the state, and may be asynchronous.
  start(draw, scroller = {position: () => `${Math.round(scrollY)}`, moveTo: y => scrollTo(0, Number(y))}) {
    Object.assign(this, {draw, scroller});
    history.scrollRestoration = "manual";
    let timer;
    addEventListener("scroll", () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.noteScroll(), 200);
    });
    addEventListener("click", () => this.noteScroll(), {capture: true});
    addEventListener("hashchange", () => this.restore());
    this.restore();
  },
};

// Some values of the state are sets of words.
const wordsIn = key => new Set(view.state[key]?.split("."));
function withWord(key, word, isIn) {
  const words = wordsIn(key);
  if (isIn) words.add(word);
  else words.delete(word);
  return {[key]: [...words].join(".")};
}

const INDEX_FILTERS = ["q", "kind", "pass", "function", "defined", "file", "hotness", "system", "bookkeeping", "sort", "reverse"];

// Returns the index's filters as a query string. Every link hands them on, so that the way back to the index keeps them.
function indexFilters() {
  if (PAGE.view !== "index") return view.state.index ?? "";
  return `${new URLSearchParams(INDEX_FILTERS.filter(key => view.state[key]).map(key => [key, view.state[key]]))}`;
}

const siteUrl = (path, state = {}) => PAGE.root + path + fragmentOf({...state, index: indexFilters()});
const indexUrl = state => `${PAGE.root}index.html${fragmentOf(state)}`;
const sourceUrl = (file, line, remark) => siteUrl(`files/${file.page}`, {at: line > 0 && `L${line}`, remark: remark >= 0 && `${remark}`});
