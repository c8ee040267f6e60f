
// The variants page lists the weak functions whose bodies differ between modules.

PAGES.variants = {title: "Weak variants", show({findings}) {
  const modules = (count, list) => count <= 3 ? shown(list) : el("details", el("summary", counted(count, "module")), shown(list));
  const card = ({id, fn, place: [file, line], differs, canBeInlined, variants, conflict, advice}) => el("section.finding", {id},
      el("div.head", functionName(functions[fn], files[file], line), differs && el("span.badge.missed", differs),
          differs && el("span.faint", canBeInlined ? "can still be inlined" : "cannot be inlined")),
      el("table.fit",
          variants.map(([what, count, list], i) => el("tr", el("td", `Variant ${i + 1}`), el("td", shown(what)), el("td.place", modules(count, list)))),
          conflict.map(([what, source]) => el("tr", el("td", el("span.badge.failure", "In the profile")), el("td", what), el("td.place", shown(source))))),
      el("p.advice", advice));
  const wanted = findings.findIndex(({id}) => `#${id}` === location.hash);
  document.body.append(pageHeader("variants", `${counted(findings.length, "finding")}; those that spoil a profile come first.`),
      paged(el("main"), findings, Math.max(50, wanted + 1), 200, card));
  if (wanted >= 0) document.getElementById(findings[wanted].id).scrollIntoView();
}};
