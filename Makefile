# make              build the filters into bin/
# make check        run the unit and command-line tests
# make check-asan   run them under AddressSanitizer and UndefinedBehaviorSanitizer
# make check-tsan   run the threaded paths under ThreadSanitizer
# make check-site   test the web site in headless Chromium
# make check-shared compare with LLVM on the data in ../shared, or in SHARED
# make check-faults cut every format at every byte, and pass every limit
# make check-package install, pack and clone, and run the main job from each
# make test-spark   merge on a local Spark cluster; see scripts/setup spark
# make fuzz         fuzz each parser for FUZZ_SECONDS
# make install      into PREFIX, below DESTDIR; also uninstall, dist and deb
# make lint         check format, warnings, scripts and man pages
# make clean        remove all that was built
#
# CXX, CPPFLAGS, CXXFLAGS, LDFLAGS and LDLIBS work as usual. LLVM_CONFIG chooses the LLVM to link,
# and PRISM the directory of the highlighter to embed.
# Nothing here installs packages: scripts/setup does.

VERSION := 0.1.0

LLVM_CONFIG ?= llvm-config-22
PRISM ?= /usr/share/nodejs/prismjs
CXXFLAGS ?= -O2
BUILD ?= .build/release
BIN ?= bin

FILTERS := $(basename $(notdir $(wildcard src/*.cpp)))
LIB_SOURCES := $(sort $(shell find lib -name '*.cpp'))
TEST_SOURCES := $(sort $(shell find tests/unit -name '*.cpp')) tests/fuzz/targets.cpp
SOURCES := $(LIB_SOURCES) $(FILTERS:%=src/%.cpp) $(TEST_SOURCES) tests/fuzz/main.cpp
objects = $(1:%.cpp=$(BUILD)/%.o)

ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
  LLVM_INCLUDE := $(shell $(LLVM_CONFIG) --includedir 2>/dev/null)
  ifeq ($(LLVM_INCLUDE),)
    $(error cannot run $(LLVM_CONFIG): run scripts/setup, or set LLVM_CONFIG to LLVM 22's llvm-config)
  endif
  LLVM_BIN := $(shell $(LLVM_CONFIG) --bindir)
endif
llvm_libs = $(shell $(LLVM_CONFIG) --link-static --ldflags --libs $(1))

# NDEBUG is for the headers of LLVM and RapidJSON; our own checks do not use assert.
PROJECT_FLAGS := -std=c++20 -Wall -Wextra $(WERROR) -pthread -DNDEBUG -Ilib -isystem $(LLVM_INCLUDE) \
  -DPROFPIPE_VERSION='"$(VERSION)"' -DPROFPIPE_PRISM='"$(PRISM)"'
LINK = $(CXX) $(CXXFLAGS) -pthread -Wl,--gc-sections $(LDFLAGS) -o $@ $^ \
  $(call llvm_libs,$(COMPONENTS)) $(BOOST_LIBS) -lzstd -lz $(LDLIBS)
COMPONENTS := profiledata remarks asmparser bitreader bitwriter object debuginfodwarf ipo scalaropts
# Only two filters disassemble. If another came to need these, its link would fail.
$(BIN)/ingest $(BIN)/symbols $(BUILD)/unit-tests $(BUILD)/fuzzer: COMPONENTS += \
  x86disassembler x86desc aarch64disassembler aarch64desc
# The cost models of these targets decide what is inlined before a function is instrumented.
$(BIN)/symbols: COMPONENTS += passes x86codegen aarch64codegen
# Boost's shared library changes its name with each release, so a tarball must not need it.
BOOST_LIBS ?= $(or $(filter /%,$(shell $(CXX) -print-file-name=libboost_program_options.a)),-lboost_program_options)

.PHONY: all check check-asan check-tsan check-site check-shared check-faults check-package test-spark fuzz fuzzer lint clean
.DELETE_ON_ERROR:

all: $(FILTERS:%=$(BIN)/%)

$(BUILD)/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/site/assets.o: $(wildcard lib/site/assets/*) $(PRISM)/components/prism-core.min.js

IS_CLANG = $(findstring clang,$(shell $(CXX) --version))

# LLVM's demangler is made of so many small functions that GCC would stop inlining them.
GCC_INLINING := inline-unit-growth=1000 max-inline-insns-auto=100 large-function-growth=400
$(BUILD)/lib/names/demangle/itanium.o: CXXFLAGS += -O3 $(if $(IS_CLANG),,$(GCC_INLINING:%=--param=%))

# RapidJSON's parser is a tenth faster as one function.
$(BUILD)/lib/stream/json.o: CXXFLAGS += $(if $(IS_CLANG),,$(GCC_INLINING:%=--param=%) \
  --param=max-inline-insns-auto=1000 --param=max-inline-insns-single=1000)

# The linker takes from these archives only what a filter uses, so a filter that calls nothing in an
# llvm/ subfolder contains no more of LLVM than Support and Demangle.
$(BUILD)/libprofpipe.a: $(call objects,$(LIB_SOURCES))
	$(RM) $@
	$(AR) rcs $@ $^

$(FILTERS:%=$(BIN)/%): $(BIN)/%: $(BUILD)/src/%.o $(BUILD)/libprofpipe.a
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/tests/%.o $(BUILD)/tidy/tests/%: PROJECT_FLAGS += -Itests/unit -Itests
$(BUILD)/tests/%.o: override CXXFLAGS += -O0
$(BUILD)/unit-tests: $(call objects,$(TEST_SOURCES)) $(BUILD)/libprofpipe.a
	$(LINK) -lgmock -lgtest_main -lgtest

BATS = PROFPIPE_BIN='$(abspath $(BIN))' LLVM_BIN=$(LLVM_BIN) bats

check: all $(BUILD)/unit-tests
	$(BUILD)/unit-tests --gtest_brief=1
	$(BATS) tests/cli </dev/null

check-site: all
	PROFPIPE_BIN='$(abspath $(BIN))' PYTHONPATH=scripts python3 -B -m unittest discover -s tests/browser

check-shared: all
	$(BATS) tests/shared </dev/null

check-faults: all
	$(BATS) tests/faults </dev/null

check-package: all
	$(BATS) tests/package </dev/null

SPARK_PYTHON ?= $(firstword $(wildcard $(CURDIR)/.build/spark/bin/python) python3)

test-spark: all
	SPARK_PYTHON='$(SPARK_PYTHON)' $(BATS) tests/spark </dev/null

# clang warns of a deprecated function inside libstdc++ 12's own stable_sort.
CLANG_FLAGS := -Wno-deprecated-declarations

# LLVM's arena poisons its slabs in our instrumented copy, and LLVM's own code never unpoisons them.
export ASAN_OPTIONS := allow_user_poisoning=0
ASAN_FLAGS := -fsanitize=address,undefined -fno-sanitize-recover=all

# RapidJSON 1.1.0 adds to a null pointer to find out that its stack is still empty.
$(BUILD)/lib/remarks/gcc/parser.o: override CXXFLAGS += -fno-sanitize=pointer-overflow

# The sanitizer builds spend more time compiling than testing, so they optimize nothing and
# precompile the common headers.
sanitized = BUILD=.build/$(1) BIN=.build/$(1)/bin CXX=$(LLVM_BIN)/clang++ \
  CXXFLAGS='-O0 $(CLANG_FLAGS) $(2)' PCH=.build/$(1)/precompiled.pch

# Only the sanitizer builds name a precompiled header, and the environment never does.
PCH :=
ifneq ($(PCH),)
$(PCH): tests/precompiled.h
	@mkdir -p $(@D)
	$(CXX) $(PROJECT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -fpch-instantiate-templates -x c++-header $< -o $@

$(call objects,$(SOURCES)): $(PCH)
$(call objects,$(SOURCES)): private PROJECT_FLAGS += -include-pch $(PCH)
endif

check-asan:
	$(MAKE) check $(call sanitized,asan,$(ASAN_FLAGS))

THREADED := merge demangle render ingest symbols match hint-report
check-tsan: all
	$(MAKE) $(THREADED:%=.build/tsan/bin/%) $(call sanitized,tsan,-fsanitize=thread)
	TSAN_OPTIONS=halt_on_error=1 PROFPIPE_BIN='$(abspath .build/tsan/bin):$(abspath $(BIN))' LLVM_BIN=$(LLVM_BIN) \
	  bats tests/cli/threads.bats </dev/null

FUZZ_TARGETS := profraw profdata proftext sample-text extbinary gcc perf-data perf-script \
  remark-yaml remark-gcc stream match diff repair intern site-log names
FUZZ_SECONDS ?= 600

$(BUILD)/fuzzer: $(call objects,tests/fuzz/main.cpp tests/fuzz/targets.cpp) $(BUILD)/libprofpipe.a
	$(LINK) -fsanitize=fuzzer

fuzzer: all
	$(MAKE) .build/fuzz/fuzzer BUILD=.build/fuzz CXX=$(LLVM_BIN)/clang++ \
	  CXXFLAGS='-O1 -gline-tables-only $(CLANG_FLAGS) $(ASAN_FLAGS) -fsanitize=fuzzer-no-link'

fuzz: $(FUZZ_TARGETS:%=fuzz-%)
fuzz-%: fuzzer
	LLVM_BIN=$(LLVM_BIN) scripts/fuzz $* $(FUZZ_SECONDS)

# A source is checked again when its object is rebuilt, which follows its headers.
$(BUILD)/tidy/%: %.cpp $(BUILD)/%.o .clang-tidy
	$(LLVM_BIN)/clang-tidy --quiet $< -- $(PROJECT_FLAGS) $(CLANG_FLAGS)
	@mkdir -p $(@D) && touch $@

lint: $(SOURCES:%.cpp=$(BUILD)/tidy/%)
	LLVM_BIN=$(LLVM_BIN) scripts/lint

include scripts/install.mk

clean:
	$(RM) -r .build $(FILTERS:%=$(BIN)/%)

-include $(SOURCES:%.cpp=$(BUILD)/%.d)
