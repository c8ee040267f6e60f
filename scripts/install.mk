# These rules install and package profpipe. The Makefile includes this file.

PREFIX ?= /usr/local
NOTICES ?= $(BUILD)/NOTICES
DIST ?= .build/dist
INSTALL ?= install

root = $(DESTDIR)$(PREFIX)
PAGES := $(notdir $(wildcard man/*.[1-9]))
HELPERS := llvm-profdata merge-fleet stat-files merge-on-spark opt-viewer
RELEASE = profpipe-$(VERSION)-$(shell uname -s -m | tr 'A-Z ' 'a-z-')

.PHONY: install uninstall dist deb

$(BUILD)/NOTICES: scripts/notices
	@mkdir -p $(@D)
	scripts/notices >$@

install: all $(NOTICES)
	$(INSTALL) -D -m 755 -t '$(root)/bin' bin/profpipe
	$(INSTALL) -D -m 755 -t '$(root)/libexec/profpipe' -s $(FILTERS:%=$(BIN)/%)
	$(INSTALL) -D -m 755 -t '$(root)/share/profpipe' $(HELPERS:%=scripts/%)
	$(INSTALL) -D -m 644 -t '$(root)/share/profpipe' scripts/profpipe.mk
	$(INSTALL) -D -m 644 scripts/completion.bash '$(root)/share/bash-completion/completions/profpipe'
	$(INSTALL) -D -m 644 -t '$(root)/share/doc/profpipe' README.md
	$(INSTALL) -m 644 $(NOTICES) '$(root)/share/doc/profpipe/NOTICES'
	for page in $(PAGES); do $(INSTALL) -D -m 644 -t '$(root)/share/man/man'"$${page##*.}" man/$$page || exit; done

uninstall:
	$(RM) '$(root)/bin/profpipe' '$(root)/share/bash-completion/completions/profpipe'
	$(RM) -r '$(root)/libexec/profpipe' '$(root)/share/profpipe' '$(root)/share/doc/profpipe'
	for page in $(PAGES); do $(RM) '$(root)/share/man/man'"$${page##*.}/$$page"; done

dist: all $(NOTICES)
	$(RM) -r '$(DIST)/$(RELEASE)'
	$(MAKE) install DESTDIR= PREFIX='$(DIST)/$(RELEASE)'
	tar -C '$(DIST)' --owner=0 --group=0 --sort=name -czf '$(DIST)/$(RELEASE).tar.gz' $(RELEASE)
	$(RM) -r '$(DIST)/$(RELEASE)'
	@echo '$(DIST)/$(RELEASE).tar.gz'

deb: all $(NOTICES)
	$(RM) -r '$(DIST)/deb'
	$(MAKE) install DESTDIR='$(DIST)/deb' PREFIX=/usr
	scripts/make-deb '$(DIST)/deb' $(VERSION) '$(DIST)/profpipe_$(VERSION)_$(shell dpkg --print-architecture).deb'
	$(RM) -r '$(DIST)/deb'
