# Prints a workload for Ninja: the manifest of a project with many libraries, for a dry run.
BEGIN {
    print "flags = -O2 -Wall"
    print "rule cxx\n  command = c++ $flags $includes -c $in -o $out\n  description = CXX $out"
    print "rule ar\n  command = ar rcs $out $in"
    print "rule link\n  command = c++ $in -o $out\n  pool = links"
    print "pool links\n  depth = 2"

    seed = 7
    for (library = 0; library < 60; library++) {
        directory = "src/part" library % 7 "/../library" library
        objects = ""
        for (file = 0; file < 40; file++) {
            print "build " directory "/file" file ".cc " directory "/file" file ".h: phony"
            headers = ""
            for (i = 0; i < 8; i++) {
                seed = seed * 16807 % 2147483647
                headers = headers " ./src/library" seed % (library + 1) "/file" seed % 37 ".h"
            }
            object = "objects/library" library "/file" file ".o"
            print "build " object ": cxx " directory "/file" file ".cc |" headers
            print "  includes = -I" directory " $\n      -Isrc/library" int(library / 2)
            objects = objects " " object
        }
        print "build lib/library" library ".a: ar" objects
        print "build bin/tool" library ": link lib/library" library ".a lib/library" int(library / 2) ".a"
    }
}
