
// The matches page is for reviewing a repair: the functions that match renamed, and those that it could not pair.

// Why two functions were paired. The keys are the tiers of lib/match/rename/tier.h.
const TIERS = new Map(Object.entries({
  "forced": "The pair was given with --renames",
  "same-name": "The name is unchanged",
  "prefix": "Only a prefix differs, as for many other names",
  "suffix": "Only a compiler's suffix differs",
  "signature": "Only the signature differs",
  "substitution": "The names agree after substitutions that other pairs taught",
  "template-arguments": "The base name and the template arguments are the same",
  "base-name": "The base name is the same",
  "structure": "The names differ, so the pair rests on calls and bodies",
  "split": "Its callers now call several functions in its place",
  "folded": "Its callers now call another function of this base name",
}));

const wholePercent = share => `${Math.round(100 * share)}%`;
const likeness = noun => share => share === 1 ? `same ${noun}` : share === 0 ? `different ${noun}` : `${noun} ${wholePercent(share)} alike`;

// The words for each aspect of the evidence, which is a similarity from 0 to 1.
const ASPECTS = new Map(Object.entries({
  definition: share => share >= 0.5 ? "the diff replaces one definition by the other" : "the new function was there before",
  base_name: likeness("base name"),
  scope: likeness("scope"),
  template_arguments: likeness("template arguments"),
  signature: likeness("signature"),
  callers: share => `${wholePercent(share)} of its callers now call the new function`,
  call_sites: share => `${wholePercent(share)} do so at the same call site`,
  new_callers: share => `${wholePercent(share)} of the new function's callers called the old one`,
  callees: likeness("callees"),
  rare_callees: () => "shared callees that few other functions call",
  body: likeness("body"),
  source: likeness("source text"),
}));

// Below this confidence, match's own summary calls a pair doubtful.
const SURE = 0.9;

function evidenceInWords({tier, evidence}, substitutions = []) {
  const order = [...ASPECTS.keys()];
  // Rare callees speak for a pair, but their absence does not speak against it.
  const telling = evidence.filter(([aspect, share]) => aspect !== "rare_callees" || share >= 0.5);
  const words = telling.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b)).map(([aspect, share]) =>
      el(share >= 0.5 ? "span.for" : "span.against", (ASPECTS.get(aspect) ?? likeness(aspect.replaceAll("_", " ")))(share)));
  return el("div.evidence", tier && el("span", {title: tier}, TIERS.get(tier) ?? tier, substitutions.length > 0 && ` (${shown(substitutions.join("; "))})`, "."), words);
}

function confidenceBadge({confidence}) {
  if (confidence === undefined) return null;
  return el(`span.badge.confidence.${confidence >= SURE ? "passed" : "missed"}`, {title: "match's estimate of the probability that the pair is right"},
      `${confidence >= SURE ? "confidence" : "doubtful:"} ${confidence.toFixed(2)}`);
}

// Returns the word by which a --renames file names a function.
const renamesWord = ({fn, guid}) => guid ?? functions[fn].symbol;

// Shows the pairing of an old function with a candidate: how the names differ, the evidence, and the buttons.
function pairView(row, candidate, substitutions) {
  const [old, now] = [functions[row.fn], functions[candidate.fn]];
  const [oldName, newName] = nameDifference(old, now);
  const place = readPlace(candidate.place);
  const line = `${renamesWord(row)} ${renamesWord(candidate)}`;
  return el("div.pair",
      el("div.names", el("div.name.old", {title: old.full}, oldName), el("div.name.new", {title: now.full}, newName, place.file && [" ", placeLink(place)]),
          evidenceInWords(candidate, substitutions)),
      el("div.verdict", confidenceBadge(candidate), el("span.buttons", copyButton("Force", line), copyButton("Forbid", `!${line}`))));
}

function matchCard(row, mostSamples) {
  const rivalList = () => el("div", row.rivals.map(rival => pairView(row, rival)));
  const rivals = row.rivals.length > 0 && unfolding(el("details.rivals", el("summary", counted(row.rivals.length, row.chosen ? "rival" : "candidate"))),
      `${row.index}`, rivalList, row.kind === "ambiguous" || wordsIn("open").has(`${row.index}`));
  return el("div.match", el("span.hotness.count", number(row.samples), meter(row.samples, mostSamples)), el("div",
      row.chosen ? pairView(row, row.chosen, row.substitutions) : functionName(functions[row.fn]),
      row.successors > 1 && el("p.advice", `The old function was split: its samples are shared among ${row.successors} new ones.`),
      row.contenders.length > 0 && el("p.advice", "Competes with ", row.contenders.map((fn, i) => [i > 0 && ", ", functionName(functions[fn])])),
      rivals));
}

VIEWS.matches = {title: "Renamed and lost", show(data) {
  const GROUPS = {rename: "Renamed", ambiguous: "Lost: several fit equally", unmatched: "Lost: no new function fits"};
  const renamesOf = groupBy(data.rows.filter(row => row.chosen), row => row.fn);
  const rows = data.rows.map((row, index) => ({...row, index, successors: row.chosen ? renamesOf.get(row.fn).length : 0}))
      .sort((a, b) => numeric(b.samples) - numeric(a.samples));

  // Each record of a split repeats the samples of the old function.
  const oldFunctions = members => [...groupBy(members, row => row.fn).values()].map(([row]) => row);
  const samplesOf = members => sumOf(oldFunctions(members).map(row => row.samples));

  function section(kind, members) {
    return el("section", {id: kind},
        el("h2.list", GROUPS[kind], el("span.faint", `${counted(oldFunctions(members).length, "function")}, ${counted(samplesOf(members), "sample")}`)),
        paged(el("div"), members, row => matchCard(row, rows[0].samples), {first: 20, batch: 100, key: kind}));
  }

  const sections = el("div");
  const orders = el("select", el("option", {value: ""}, "most samples"), el("option", {value: "confidence"}, "least confidence"));
  document.body.append(
      pageHeader(`Of the samples under names that are gone, ${percent(samplesOf(rows.filter(row => row.chosen)), samplesOf(rows))} found a new name. ` +
          "Force and Forbid copy a line for match --renames."),
      el("main", el("div.filters", {role: "search"}, searchBox("part of an old or a new name, or a tier"),
          rows.some(row => row.chosen?.confidence !== undefined) && control("sort", "First", orders)), sections));
  view.start(() => {
    updateControls();
    const matches = textSearch(view.state.q);
    const textOf = row => [row, row.chosen ?? [], row.rivals].flat().map(({fn}) => searchedNames(functions[fn])).join("\n");
    const found = rows.filter(row => !view.state.q || matches(`${textOf(row)}\n${row.chosen?.tier ?? row.kind}`));
    if (view.state.sort === "confidence") found.sort((a, b) => (a.chosen?.confidence ?? 1) - (b.chosen?.confidence ?? 1));
    const byKind = groupBy(found, row => row.kind);
    fill(sections, found.length === 0 && el("p", "No function matches the search."),
        Object.keys(GROUPS).filter(kind => byKind.has(kind)).map(kind => section(kind, byKind.get(kind))));
  });
}};
