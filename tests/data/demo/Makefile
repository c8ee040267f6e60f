# A user's Makefile. An installed profpipe has profpipe.mk in share/profpipe.
PROFPIPE_MK ?= /usr/local/share/profpipe/profpipe.mk
CXX := clang++
CXXFLAGS := -O2 -g -fdebug-info-for-profiling

PROFPIPE_PROFILES := fleet
PROFPIPE_BINARIES := $(wildcard deployed/*)
PROFPIPE_BUILD := app.bc
PROFPIPE_REMARKS := app.opt.yaml
include $(PROFPIPE_MK)

all: app profpipe-report

app.bc: app.cpp
	$(CXX) $(CXXFLAGS) -c -emit-llvm -Xclang -disable-llvm-passes $<

app.o: app.cpp $(PROFPIPE_PROFILE)
	$(CXX) $(CXXFLAGS) -fprofile-sample-use=$(PROFPIPE_PROFILE) -fsave-optimization-record -c $<

app.opt.yaml: app.o ;

app: app.o
	$(CXX) $< -o $@
