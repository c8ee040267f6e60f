# These rules turn a fleet's profiles or perf recordings into one profile for the current build, and a report.
#
#   PROFPIPE_PROFILES := fleet
#   PROFPIPE_BUILD := app.bc
#   include /usr/local/share/profpipe/profpipe.mk
#   app: app.cpp $(PROFPIPE_PROFILE)
#
# profpipe(7) describes the variables and targets. It needs GNU Make 4, bash and GNU coreutils.

profpipe_goal := $(.DEFAULT_GOAL)
profpipe_here := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))

PROFPIPE ?= $(firstword $(wildcard $(profpipe_here)../bin/profpipe $(profpipe_here)../../bin/profpipe) profpipe)
PROFPIPE_OUT ?= pgo
PROFPIPE_MIN_FIT ?= 50
PROFPIPE_SOURCES ?= .

# Other names do not tell, since sample profiles are often called .profdata too.
profpipe_raw = $(filter %.profraw,$(PROFPIPE_PROFILES))$(if $(wildcard $(PROFPIPE_PROFILES)),$(shell \
  find -L $(wildcard $(PROFPIPE_PROFILES)) -name '*.profraw' -print -quit 2>/dev/null))
profpipe_kind := $(or $(strip $(PROFPIPE_KIND)),$(if $(profpipe_raw),instr,sample))
$(if $(filter instr sample,$(profpipe_kind)),,$(error PROFPIPE_KIND must be instr or sample))
profpipe_if_sampled = $(if $(filter sample,$(profpipe_kind)),$(1),$(2))

PROFPIPE_MERGED := $(PROFPIPE_OUT)/merged.jsonl.zst
PROFPIPE_SYMBOLS := $(PROFPIPE_OUT)/symbols.jsonl.zst
PROFPIPE_MATCHES := $(PROFPIPE_OUT)/matches.jsonl
PROFPIPE_PROFILE := $(PROFPIPE_OUT)/profile.$(call profpipe_if_sampled,afdo,profdata)
PROFPIPE_REPORT := $(PROFPIPE_OUT)/report/index.html

$(foreach name,PROFILES $(call profpipe_if_sampled,BUILD),\
  $(if $(PROFPIPE_$(name)),,$(error set PROFPIPE_$(name) before including profpipe.mk)))

# Timestamps do not reveal a removed file, a file copied with an old timestamp, or a changed option.
# So each step has a command that prints the state of its inputs, which is saved when the step succeeds.
profpipe_files = PROFPIPE=$(PROFPIPE) $(profpipe_here)stat-files $(2) $(1)
profpipe_words = echo '$(subst ','\'',$(1))'
profpipe_code := --only '\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inc|def|rs)$$'

# A compilation database stays the same when its sources are edited, so they are part of its state.
profpipe_databases := $(filter %.json,$(PROFPIPE_BUILD))

# The first line of the merge's state has all but the profiles. It changes if a recording becomes readable.
profpipe_recordings = $(if $(PROFPIPE_BINARIES),stat -L --printf '%s %.9Y %n ' $(PROFPIPE_BINARIES) && \
  $(PROFPIPE) ingest --list-recordings $(PROFPIPE_PROFILES) | cksum | tr '\n' ' ' &&)
profpipe_merged_state = $(profpipe_recordings) $(call profpipe_words,$(PROFPIPE_MERGE_FLAGS)) && \
  $(call profpipe_files,$(PROFPIPE_PROFILES))
profpipe_symbols_flags = $(call profpipe_if_sampled,,--instr) $(PROFPIPE_SYMBOLS_FLAGS)
profpipe_sources_state = $(call profpipe_files,$(PROFPIPE_SOURCES),--quiet $(profpipe_code))
profpipe_symbols_state = $(call profpipe_words,$(profpipe_symbols_flags)) && \
  $(call profpipe_files,$(PROFPIPE_BUILD),--quiet) $(if $(profpipe_databases),&& $(profpipe_sources_state))
profpipe_profile_state = $(call profpipe_words,$(PROFPIPE_MIN_FIT) $(PROFPIPE_MATCH_FLAGS) $(PROFPIPE_EMIT_FLAGS) \
  $(PROFPIPE_RENAMES) $(PROFPIPE_DIFF) $(PROFPIPE_OLD_SYMBOLS) $(if $(PROFPIPE_BUILD),matched))
profpipe_report_state = $(call profpipe_words,$(PROFPIPE_RENDER_FLAGS)) && $(profpipe_sources_state) \
  $(if $(PROFPIPE_REMARKS),&& $(call profpipe_files,$(PROFPIPE_REMARKS),--quiet))

# A state that cannot be found counts as changed, so that the step runs and reports the cause.
profpipe_if_changed = $(shell { $(profpipe_$(1)_state) || echo unknown; } 2>/dev/null | \
  cmp -s - $(PROFPIPE_OUT)/state/$(1) || echo profpipe-always)

# A profile that was skipped may have become readable although it did not change.
profpipe_skipped := $(PROFPIPE_OUT)/state/fleet/skipped
profpipe_if_recovered = $(if $(wildcard $(profpipe_skipped)),$(shell \
  $(PROFPIPE) merge --failure-mode=all -f $(profpipe_skipped) >/dev/null 2>&1 && echo profpipe-always))

profpipe_begin = mkdir -p $(PROFPIPE_OUT)/state && rm -f $@ && { $(profpipe_$(1)_state); } >$(PROFPIPE_OUT)/state/$(1).new
profpipe_end = mv $(PROFPIPE_OUT)/state/$(1).new $(PROFPIPE_OUT)/state/$(1)

profpipe_targets := $(PROFPIPE_MERGED) $(PROFPIPE_SYMBOLS) $(PROFPIPE_PROFILE) $(PROFPIPE_REPORT)
$(profpipe_targets): private SHELL := bash
$(profpipe_targets): private .SHELLFLAGS := -o pipefail -ec

.PHONY: profpipe profpipe-merge profpipe-symbols profpipe-profile profpipe-report profpipe-clean profpipe-always
profpipe: profpipe-profile profpipe-report
profpipe-merge: $(PROFPIPE_MERGED)
profpipe-symbols: $(PROFPIPE_SYMBOLS)
profpipe-profile: $(PROFPIPE_PROFILE)
profpipe-report: $(PROFPIPE_REPORT)

$(PROFPIPE_MERGED): $(call profpipe_if_changed,merged) $(profpipe_if_recovered) | $(PROFPIPE_PROFILES) $(PROFPIPE_BINARIES)
	@$(call profpipe_begin,merged)
	tail -n +2 $(PROFPIPE_OUT)/state/merged.new | PROFPIPE=$(PROFPIPE) $(profpipe_here)merge-fleet $(PROFPIPE_OUT)/state/fleet $@ \
	  $(PROFPIPE_MERGE_FLAGS) $(PROFPIPE_BINARIES:%=--binary=%)
	@$(call profpipe_end,merged)

$(PROFPIPE_SYMBOLS): $(PROFPIPE_BUILD) $(call profpipe_if_changed,symbols)
	@$(call profpipe_begin,symbols)
	$(PROFPIPE) symbols $(PROFPIPE_BUILD) $(if $(profpipe_databases),--cache $(PROFPIPE_OUT)/state/bitcode) \
	  $(profpipe_symbols_flags) -o $@
	@$(call profpipe_end,symbols)

# Without a build to match it to, an instrumented profile is used as it is.
ifeq ($(strip $(PROFPIPE_BUILD)),)
$(PROFPIPE_PROFILE): $(PROFPIPE_MERGED) $(call profpipe_if_changed,profile)
	@$(call profpipe_begin,profile)
	$(PROFPIPE) emit $(PROFPIPE_MERGED) --format profdata $(PROFPIPE_EMIT_FLAGS) -o $@
	@$(call profpipe_end,profile)
else
# If too little of the profile fits, the match report is kept so that it can explain why.
$(PROFPIPE_PROFILE): $(PROFPIPE_MERGED) $(PROFPIPE_SYMBOLS) $(PROFPIPE_OLD_SYMBOLS) $(PROFPIPE_RENAMES) $(PROFPIPE_DIFF) \
    $(call profpipe_if_changed,profile) $(if $(wildcard $(PROFPIPE_MATCHES)),,profpipe-always)
	@$(call profpipe_begin,profile)
	$(PROFPIPE) match $(PROFPIPE_MERGED) --symbols $(PROFPIPE_SYMBOLS) $(PROFPIPE_OLD_SYMBOLS:%=--old-symbols %) \
	  $(PROFPIPE_RENAMES:%=--renames %) $(PROFPIPE_DIFF:%=--diff %) \
	  --report $(PROFPIPE_MATCHES) --fail-below $(PROFPIPE_MIN_FIT) $(PROFPIPE_MATCH_FLAGS) -o $(PROFPIPE_OUT)/state/matched.jsonl.zst
	$(PROFPIPE) emit $(PROFPIPE_OUT)/state/matched.jsonl.zst --format $(call profpipe_if_sampled,extbinary,profdata) $(PROFPIPE_EMIT_FLAGS) -o $@
	@$(call profpipe_end,profile)
endif

$(PROFPIPE_REPORT): $(PROFPIPE_PROFILE) $(PROFPIPE_REMARKS) $(call profpipe_if_changed,report)
	@$(call profpipe_begin,report)
	$(PROFPIPE) ingest $(PROFPIPE_PROFILE) $(if $(PROFPIPE_BUILD),$(PROFPIPE_SYMBOLS) $(PROFPIPE_MATCHES)) $(PROFPIPE_REMARKS) | \
	  $(PROFPIPE) render $(PROFPIPE_SOURCES:%=-s %) $(PROFPIPE_RENDER_FLAGS) -o $(@D)
	@$(call profpipe_end,report)

profpipe-clean:
	rm -rf $(profpipe_targets) $(PROFPIPE_MATCHES) $(PROFPIPE_OUT)/state $(PROFPIPE_OUT)/report

.DEFAULT_GOAL := $(profpipe_goal)
