
// This file shows the parts in which two names differ. Names run to kilobytes, so long common parts are cut short.

const LONGEST_RUN = 120;
const LONGEST_ARGUMENTS = 16;

// Returns, for each of two lists, whether each element is outside a longest common subsequence. If the lists are too long
// to align, everything between their common start and their common end counts as changed.
function changedElements(a, b) {
  let start = 0;
  while (start < a.length && a[start] === b[start]) ++start;
  let end = 0;
  while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) ++end;
  const changed = [a, b].map(list => list.map((_, i) => i >= start && i < list.length - end));
  const [n, m] = [a.length - start - end, b.length - start - end];
  if (n * m > 1e6) return changed;

  const common = Array.from({length: n + 1}, () => new Uint16Array(m + 1));
  for (let i = n - 1; i >= 0; --i) {
    for (let j = m - 1; j >= 0; --j) common[i][j] = a[start + i] === b[start + j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  }
  for (let i = 0, j = 0; i < n && j < m;) {
    if (a[start + i] === b[start + j]) changed[0][start + i++] = changed[1][start + j++] = false;
    else if (common[i + 1][j] >= common[i][j + 1]) ++i;
    else ++j;
  }
  return changed;
}

const elided = (text, length) => text.length > length + 1 ? `${text.slice(0, length / 2)}…${text.slice(-length / 2)}` : text;

// Splits a name into words and punctuation. A list of template arguments that `other` also has stays in one piece.
function tokensOf(name, other) {
  const tokens = [];
  const openings = [];
  for (const token of name.match(/operator[-<>=]+|->|::|\w+|\W/gs) ?? []) {
    if (token === "<") openings.push(tokens.length);
    tokens.push(token);
    if (token !== ">" || openings.length === 0) continue;
    const start = openings.pop();
    const list = tokens.slice(start).join("");
    if (other.includes(list)) tokens.splice(start, Infinity, list);
  }
  return tokens;
}

// Returns the children that show one name, with its changed runs of tokens in elements of type `tag`.
function markedName(tokens, isChanged, tag) {
  const runs = [];
  tokens.forEach((token, i) => {
    if (i === 0 || isChanged[i] !== isChanged[i - 1]) runs.push({text: "", isChanged: isChanged[i]});
    const isLongList = token.startsWith("<") && token.length > LONGEST_ARGUMENTS;
    runs.at(-1).text += !isLongList ? token : isChanged[i] ? elided(token, 2 * LONGEST_ARGUMENTS) : "<...>";
  });
  return runs.map(run => el(run.isChanged ? tag : "span", breakable(elided(run.text, LONGEST_RUN))));
}

// Returns an element for the old name and one for the new name. If the full names are equal, as for the
// variants of a constructor, the symbols are compared.
function nameDifference(old, now) {
  const usesSymbols = old !== now && old.full === now.full;
  const tokens = usesSymbols ? [old, now].map(fn => shown(fn.symbol).match(/\d+|\D/gs)) : [tokensOf(old.full, now.full), tokensOf(now.full, old.full)];
  const changed = changedElements(...tokens);
  return ["del", "ins"].map((tag, side) => el("span", usesSymbols && `${old.short} as `, markedName(tokens[side], changed[side], tag)));
}
