
// The variants page lists the weak functions whose bodies differ between modules.

function variantRow([what, modules, definitions], i) {
  const list = shown(modules.join(", "));
  return el("tr", el("td.whole", `Variant ${i + 1}`), el("td.definitions", definitions.map(place => el("div", placeLink(readPlace(place))))), el("td", shown(what)),
      el("td.place", modules.length <= 3 ? list : el("details", el("summary", counted(modules.length, "module")), list)));
}

function findingCard({id, fn, place, differs, canBeInlined, variants, conflict, advice}) {
  return el("section.finding", {id},
      el("div.head", functionName(functions[fn], readPlace(place)), place[0] >= 0 && variants.every(([, , definitions]) => definitions.length === 0) && placeLink(readPlace(place)),
          differs && [el("span.badge.missed", differs), el("span.faint", canBeInlined ? "can still be inlined" : "cannot be inlined")]),
      el("table.fit", variants.map(variantRow),
          conflict.map(([what, source]) => el("tr", el("td", {colSpan: 2}, el("span.badge.failure", "In the profile")), el("td", what), el("td.place", shown(source))))),
      el("p.advice", advice));
}

VIEWS.variants = {title: "Weak variants", show({findings}) {
  const main = el("main");
  document.body.append(pageHeader(`${counted(findings.length, "finding")}; those that spoil a profile come first.`), main);
  view.start(() => paged(fill(main), findings, findingCard, {first: Math.max(50, findings.findIndex(({id}) => id === view.state.at) + 1), batch: 200, key: "rows"}));
}};
