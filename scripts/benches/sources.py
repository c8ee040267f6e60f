"""Make whole-program pairs from Debian's source packages, in the layout of the shared ones."""

from typing import NamedTuple

from .harness import Bench

SUITES = ("bookworm", "trixie")
SOURCE = "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian"


class Program(NamedTuple):
    """Two source packages, as PACKAGE/SUITE, and how to make one executable of each."""

    old: str
    new: str
    directory: str
    left_out: str  # The files of other programs in that directory.
    flags: tuple[str, ...]
    arguments: str  # The last is the workload, a file in tests/data/programs unless it is generated.
    prepare: str = ":"  # A command that generates sources, or edits them to make the runs repeatable.
    libraries: str = "-lm"
    generator: str = ""  # An awk script in tests/data/programs that prints the workload.
    subdirectories: str = ""  # Those of `directory` that have sources of the program too.


def lua(old: str, new: str) -> Program:
    # From 5.2 on, Lua would otherwise seed its hash tables from the clock and from addresses.
    return Program(f"lua{old}/bookworm", f"lua{new}/bookworm", "src", "luac.c print.c", ("-DLUA_USE_POSIX",),
                   "workload.lua", "sed -i 's/g->seed = makeseed(L)/g->seed = 1/' ./*.c")


PROGRAMS = {
    "lua-5.2": lua("5.1", "5.2"),
    "lua-5.3": lua("5.2", "5.3"),
    "mujs": Program("mujs/bookworm", "mujs/trixie", ".", "one.c pp.c", ("-std=c99",), "workload.js"),
    "jim": Program("jimtcl/bookworm", "jimtcl/trixie", "autosetup", "", (), "workload.tcl"),
    "awk": Program("original-awk/bookworm", "original-awk/trixie", ".", "maketab.c", (), "-f workload.awk",
                   "bison -d awkgram.y; clang -w maketab.c -o maketab; ./maketab awkgram.tab.h >proctab.c"),
    # The files of mawk's regular expressions are included in one module, so they become headers.
    "mawk": Program("mawk/bookworm", "mawk/trixie", ".", "fpe_check.c make*.c regexp_system.c trace.c",
                    ("-I.", "-DHAVE_CONFIG_H", "-DLOCAL_REGEXP", "-D_DEFAULT_SOURCE"), "-f workload.awk",
                    "CC=clang ./configure; make; for file in rexp*.c; do mv $file $file.h; done; "
                    "sed -i 's/include .rexp.*[.]c/&.h/' regexp.c"),
    "ninja": Program("ninja-build/bookworm", "ninja-build/trixie", "src",
                     "*test.cc *bench.cc *.in.cc *-win32.cc browse.cc getopt.[ch]", ("-DNDEBUG",),
                     "-n -j8 -f workload.ninja", libraries="-lstdc++ -lm", generator="manifest.awk"),
    # Make 4.3 comes without its configure script, and names one file twice in the source for it.
    "make": Program("make-dfsg/bookworm", "make-dfsg/trixie", "src", "amiga.c vms*.c remote-cstms.c",
                    ("-I.", "-DHAVE_CONFIG_H", *(f'-D{name}DIR=\\"/none\\"' for name in ("INCLUDE", "LIB", "LOCALE"))),
                    "-n -f workload.mk",
                    "(cd ..; [ -f configure ] || { sed -i 's/in Makefile /in /' configure.ac; aclocal -I m4; autoconf; }; "
                    "CC=clang ./configure --no-create --disable-nls --disable-load --disable-posix-spawn "
                    "--without-guile; ./config.status src/config.h; cp lib/{filename,intprops*}.h src); "
                    "sed -i 's,[.][.]/src/,,' config.h"),
    # The limit on conflicts stops the search, since a solved formula gives a status that is not 0.
    "cadical": Program("cadical/bookworm", "cadical/trixie", "src", "mobical.cpp", ("-DNDEBUG", "-DNBUILD"),
                       "-q -c 3000 workload.cnf", libraries="-lstdc++ -lm", generator="formula.awk"),
    # Hunspell would otherwise cut its search for suggestions short by the clock.
    "hunspell": Program("hunspell/bookworm", "hunspell/trixie", "src/hunspell", "", ("-DNDEBUG",),
                        "workload.aff workload.dic workload.txt",
                        "for file in *.cxx ../tools/example.cxx; do "
                        "sed 's,[.][.]/hunspell/,,; s/clock()/0/' $file >$(basename $file xx)c; done",
                        libraries="-lstdc++ -lm", generator="dictionary.awk"),
    # Expat would otherwise salt its hash tables at random.
    "expat": Program("expat/bookworm", "expat/trixie", "expat/lib", "random_*.c",
                     ("-I.", "-DNDEBUG", "-DBYTEORDER=1234", "-DHAVE_UNISTD_H", "-DXML_CONTEXT_BYTES=1024",
                      "-DXML_DTD", "-DXML_GE", "-DXML_NS", "-DXML_POOR_ENTROPY"), "-n workload.xml",
                     "cp ../xmlwf/{*.h,codepage.c,readfilemap.c,xmlfile.c,xmlwf.c} .; touch expat_config.h; "
                     "sed -i 's,[.][.]/lib/,,; s/= gather_time_entropy()/= 1/; s/getpid();/0;/' ./*.c",
                     generator="document.awk"),
    # libdeflate asks for the target feature evex512, which clang 22 no longer has.
    "libdeflate": Program("libdeflate/bookworm", "libdeflate/trixie", ".", "", ("-I.", "-Ilib"), "-c workload.xml",
                          "cp programs/{gzip.c,prog_util.[ch],tgetopt.c} .; sed -i 's,\"[.][.]/,\",' ./*.[ch]; "
                          "sed -i -E 's/,(no-)?evex512//' lib/x86/*",
                          generator="document.awk", subdirectories="lib"),
    "brotli": Program("brotli/bookworm", "brotli/trixie", "c", "", ("-Iinclude", "-DNDEBUG"), "-c -q 6 workload.xml",
                      generator="document.awk", subdirectories="common dec enc include tools"),
    "zstd": Program("libzstd/bookworm", "libzstd/trixie", "lib", "", ("-I.", "-DNDEBUG"), "workload.xml",
                    "cp ../examples/{common.h,simple_compression.c} .",
                    generator="document.awk", subdirectories="common compress"),
}
# No rule or weight is tuned on this program.
HELD_OUT = "zstd"


def unpack(bench: Bench, package: str) -> str:
    """Return a directory with the upstream sources of a package, without Debian's patches."""
    state = bench.work / "apt"
    (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    (state / "sources.list").write_text("".join(f"{SOURCE} {suite} main\n" for suite in SUITES))
    # apt keeps its state in the work directory, and leaves that of the system alone.
    apt = (f'apt-get -qq -o Dir::Etc::sourcelist="{state}/sources.list" -o Dir::Etc::sourceparts=- '
           f'-o Dir::State::lists="{state}/lists" -o Dir::Cache="{state}"')
    name = package.replace("/", "-")
    bench.make(name, f"{apt} update; mkdir $OUT; (cd $OUT; {apt} source --download-only {package}; "
                     "tar -xf ./*.orig.tar.?z --strip-components=1)")
    return name


def make_pair(bench: Bench, name: str) -> str:
    program = PROGRAMS[name]
    workload = program.arguments.split()[-1]
    data = '"$ROOT"/tests/data/programs'
    printer = f"awk -f {data}/{program.generator}" if program.generator else f"cat {data}/{workload}"
    steps = [f"mkdir -p $OUT/workload; (cd $OUT/workload; {printer} >{workload})",
             f"echo '{program.arguments}' >$OUT/arguments; echo {program.libraries} >$OUT/link-flags"]
    flags = " ".join(f"'{flag}'" for flag in program.flags)
    for version, package in ("old", program.old), ("new", program.new):
        steps.append(f"(archive=$PWD/$OUT/{version}.src.tar.zst; "
                     f"cd {unpack(bench, package)}/{program.directory}; {program.prepare}; "
                     f"rm -f {program.left_out}; printf '%s\\n' {flags} >compile_flags.txt; "
                     'shopt -s nullglob; tar -caf "$archive" -- *.[ch] *.cc *.[ch]pp *.hxx compile_flags.txt '
                     f"{program.subdirectories})")
    bench.make(f"program-{name}", "; ".join([*steps, '"$SHARED"/programs/make-pair $OUT']))
    return f"program-{name}"
