// A mixed workload for a JavaScript interpreter: calls, objects, arrays, strings and JSON.
var seed = 1;
function random(limit) {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
}

function tree(depth) {
  return depth === 0 ? {value: random(100)} : {left: tree(depth - 1), right: tree(depth - 1)};
}

function sum(node) {
  return node.left ? sum(node.left) + sum(node.right) : node.value;
}

var words = [];
for (var i = 0; i < 3000; i++) words.push("w" + random(700).toString(36));
var counts = {};
words.forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });
var ranking = Object.keys(counts).filter(function (word) { return counts[word] > 8; });

var sieve = [];
for (var n = 0; n < 6000; n++) sieve[n] = 1;
for (n = 2; n < 6000; n++) {
  for (var multiple = 2 * n; sieve[n] && multiple < 6000; multiple += n) sieve[multiple] = 0;
}

print(sum(JSON.parse(JSON.stringify(tree(10)))), ranking.length);
print(words.slice(0, 500).join(" ").replace(/w(\d+)/g, "<$1>").toUpperCase().length);
print(sieve.reduce(function (total, flag) { return total + flag; }, 0));
