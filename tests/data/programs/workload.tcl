# A mixed workload for Jim Tcl: calls, arithmetic, lists, dictionaries and strings.
proc fib {n} {
    if {$n < 2} { return $n }
    expr {[fib [expr {$n - 1}]] + [fib [expr {$n - 2}]]}
}
puts [fib 17]

set numbers {}
set seed 7
for {set i 0} {$i < 6000} {incr i} {
    set seed [expr {($seed * 1103515245 + 12345) % 2147483648}]
    lappend numbers [expr {$seed % 1000}]
}
puts [lindex [lsort -integer $numbers] 3000]

set counts [dict create]
foreach n $numbers { dict incr counts "key[expr {$n % 97}]" }
puts [dict get $counts key5]

set text ""
foreach n $numbers { append text [format "%04d," $n] }
set total 0
foreach word [split [string map {0 o 1 l} $text] ,] {
    if {[string match *o* $word]} { incr total [string length [string toupper $word]] }
}
puts $total

for {set i 0} {$i < 500} {incr i} { eval "set v$i \[list $i [string repeat x [expr {$i % 9}]]\]" }
puts [llength $v499]
