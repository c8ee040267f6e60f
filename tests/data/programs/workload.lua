-- A mixed workload that Lua 5.1 and later can run: calls, tables, closures, strings and the parser.
local seed = 1
local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function tree(depth)
  if depth == 0 then return {value = random(100)} end
  return {left = tree(depth - 1), right = tree(depth - 1)}
end

local function sum(node)
  return node.left and sum(node.left) + sum(node.right) or node.value
end

local words, counts, ranking = {}, {}, {}
for i = 1, 12000 do words[i] = string.format("w%x", random(2000)) end
for word in table.concat(words, " "):gmatch("%w+") do counts[word] = (counts[word] or 0) + 1 end
for word in pairs(counts) do ranking[#ranking + 1] = word end
table.sort(ranking, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)

local sieve, primes = {}, 0
for n = 1, 40000 do sieve[n] = true end
for n = 2, #sieve do
  if sieve[n] then
    primes = primes + 1
    for multiple = 2 * n, #sieve, n do sieve[multiple] = false end
  end
end

local total = 0
for i = 1, 400 do
  local source = "local a, b = ... local t = {a, b, %d} if a < b then return t[3] + a end return #t"
  total = total + (loadstring or load)(source:format(i))(random(9), random(9))
end
print(sum(tree(13)), table.concat(ranking, " ", 1, 5), primes, total)
