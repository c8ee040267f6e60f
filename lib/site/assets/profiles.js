
// These are the pages of sample and instrumented profiles. The columns are in the order in which the sections in
// lib/site/profiles write them.

VIEWS.samples = {title: "Samples", show({profiles: [{total}], hasContexts, count, onLines, estimated, placed, lines}) {
  const style = {unit: "sample", relations: ["callers", "callees", "calleesOfInlinees", "hosts", "inlinees"], columns: [
    {key: "total", label: "Total", meaning: `The function's total as llvm-profdata shows it, with the code inlined into it${hasContexts ? ", summed over its contexts" : ""}`},
    {key: "inlined", label: "Inlined", meaning: "The totals of the copies of it that were inlined into other functions"},
    {key: "self", label: "Self", meaning: "The totals of all its copies, less the totals of what was inlined into them"},
    {key: "entries", label: "Entries", meaning: "Its head samples, which are those at its entry"},
  ]};
  const measured = exactValue(onLines) - exactValue(estimated);
  showExplorer(style, {
    header: pageHeader(`${counted(total, "sample")} in the totals of ${counted(count, hasContexts ? "context" : "out-of-line function")}. ` +
        `A box is ${hasContexts ? "called from or " : ""}inlined into the one above it; click to zoom.`),
    notice: numeric(estimated) > 0 && el("p.notice", {id: "estimates"},
        `This profile was repaired. Of the ${number(onLines)} samples on its lines, ${number(measured)} were measured and ${number(estimated)} are estimates by match. `,
        "A figure that includes estimates is marked ≈."),
    lines: hottestLines(lines, `The lines add up to ${counted(onLines, "sample")}; ${percent(placed, onLines)} of those have a known source line`,
        "Lines need a line-based profile, and the symbol records of the same build."),
  });
}};

VIEWS.counters = {title: "Counters", show({profiles, lines}) {
  const style = {unit: "count", relations: ["callers", "callees"], columns: [
    {key: "total", label: "Total", meaning: "The sum of the function's counters, by which summary ranks it"},
    {key: "maximum", label: "Maximum", meaning: "Its largest counter, by which llvm-profdata show --topn ranks it"},
    {key: "entries", label: "Entries", meaning: "Its first counter, if the profile is of a kind that counts the entry there"},
    {key: "counters", label: "Counters", meaning: "The number of its counters"},
  ]};
  const totals = profiles.map(({title, total}) => `${title}: a total count of ${number(total)}`).join("; ");
  showExplorer(style, {
    header: pageHeader(`${totals}. The profile knows callers and callees only for indirect calls.`),
    lines: hottestLines(lines, "in executions", "Lines need the records of symbols --instr for the same build."),
  });
}};
