# A workload for GNU Make: text functions, evaluated templates, and a search for implicit rules.
# It is meant for a dry run, in which no process is started.
digits := 0 1 2 3 4 5 6 7 8 9
files := $(foreach tens,0 1 2,$(addprefix $(tens),$(digits)))
libraries := $(foreach tens,a b c,$(addprefix $(tens),$(digits)))
reverse = $(if $1,$(call reverse,$(wordlist 2,$(words $1),$1)) $(firstword $1))

FLAGS = -O2 $(addprefix -I,$(sort $(dir $^))) $(EXTRA)

all: $(libraries:%=bin/%)

define library
$1_sources := $$(patsubst %,src/$1/file%.c,$(files))
$1_objects := $$($1_sources:src/%.c=objects/%.o)
$1_headers := $$(filter %1.h %5.h,$$(subst .c,.h,$$($1_sources)))
$$($1_sources) $$($1_headers): ;
$$($1_objects): $$($1_headers)
$$(filter-out %0.o %7.o,$$($1_objects)): EXTRA += -DPART=$1
lib/$1.a: $$(call reverse,$$($1_objects))
endef

$(foreach name,$(libraries),$(eval $(call library,$(name))))

objects/%.o: src/%.c
	cc $(strip $(FLAGS)) -c $< -o $@

lib/%.a:
	ar rcs $@ $(notdir $(basename $^))

bin/%: lib/%.a
	cc $^ -o $@
