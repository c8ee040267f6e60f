# Prints a workload for CaDiCaL: a random 3-SAT formula near the threshold, which is hard to solve.
BEGIN {
    variables = 400
    clauses = 1720
    print "p cnf", variables, clauses

    seed = 7
    for (clause = 0; clause < clauses; clause++) {
        for (i = 0; i < 3; i++) {
            seed = seed * 16807 % 2147483647
            printf "%d ", (int(seed / variables) % 2 ? 1 : -1) * (seed % variables + 1)
        }
        print 0
    }
}
