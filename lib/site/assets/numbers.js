
// A count is a number, or a decimal string if a number could not hold it exactly. If match estimated a part of it, it is
// the pair [count, estimated part]. See lib/site/count.h.

const NUMBERS = new Intl.NumberFormat("en");
const exactValue = count => BigInt(Array.isArray(count) ? count[0] : count);
const numeric = count => Number(Array.isArray(count) ? count[0] : count);
const number = count => (Array.isArray(count) ? "≈" : "") + NUMBERS.format(exactValue(count));
const counted = (count, noun) => `${number(count)} ${noun}${numeric(count) === 1 ? "" : "s"}`;
const sumOf = counts => counts.reduce((sum, count) => sum + exactValue(count), 0n);
const shareOf = (part, whole) => numeric(whole) > 0 ? numeric(part) / numeric(whole) : 0;
const percent = (part, whole) => `${(100 * shareOf(part, whole)).toFixed(1)}%`;
const estimateNote = count => Array.isArray(count) ? `Includes ${number(count[1])} that match estimated and no profiler measured` : "";
