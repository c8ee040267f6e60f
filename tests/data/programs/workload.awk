# A mixed workload for awk: calls, arithmetic, arrays, fields, strings and regular expressions.
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }

function sort(list, count,    i, j, item) {
    for (i = 2; i <= count; i++) {
        item = list[i]
        for (j = i - 1; j > 0 && list[j] > item; j--) list[j + 1] = list[j]
        list[j + 1] = item
    }
}

BEGIN {
    print fib(18)

    seed = 7
    for (i = 1; i <= 250; i++) numbers[i] = (seed = (seed * 16807) % 2147483647) % 1000
    sort(numbers, 250)
    print numbers[125]

    for (i = 0; i < 2000; i++) {
        $0 = sprintf("host%d GET /item/%d/view?page=%d %d", i % 37, numbers[i % 250 + 1], i % 9, 200 + i % 3)
        bytes[$1] += length($3)
        if ($3 ~ /^\/item\/[0-9]*7\// && $NF == 200) hits++
        parts += split($3, part, "/")
        gsub(/[aeiou]/, "_", $3)
        last = toupper(substr($0, index($0, "/"), 12)) part[2]
    }
    for (host in bytes) total += bytes[host]
    print total, hits, parts, last
}
