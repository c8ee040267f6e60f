
// The matches page lists the functions that match renamed and those that it could not pair.

PAGES.matches = {title: "Renamed and lost", show({rows}) {
  const GROUPS = [
    ["unmatched", "Lost: no new function fits", null],
    ["ambiguous", "Lost: several fit equally; match --renames decides", "Candidates"],
    ["rename", "Renamed", "New name"],
  ];
  const byKind = groupBy(rows, ([kind]) => kind);
  const samplesOf = members => members.reduce((sum, [, samples]) => sum + samples, 0);

  function table([kind, title, othersLabel]) {
    const members = byKind.get(kind);
    const row = ([, samples, why, fn, ...others]) => el("tr",
        el("td.count", number(samples), meter(samples, rows[0][1])), el("td", functionName(functions[fn])),
        othersLabel && el("td", others.map(other => el("div", functionName(functions[other])))), kind === "rename" && el("td.faint", shown(why)));
    return el("section", {id: kind},
        el("h2.list", title, el("span.faint", `${counted(members.length, "function")}, ${counted(samplesOf(members), "sample")}`)),
        el("table", el("thead", el("tr", el("th.kind.count", "Samples"), el("th", "Old name"), othersLabel && el("th", othersLabel), kind === "rename" && el("th.pass", "Evidence"))),
            paged(el("tbody"), members, 20, 200, row, button => el("tr", el("td", {colSpan: 4}, button)))));
  }

  const kept = samplesOf(byKind.get("rename") ?? []);
  document.body.append(pageHeader("matches", `Of the samples under names that are gone, ${percent(kept, samplesOf(rows))} found a new name.`),
      el("main", GROUPS.filter(([kind]) => byKind.has(kind)).map(table)));
}};
