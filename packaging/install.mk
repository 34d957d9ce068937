# Installing, the source tarball and the Debian package. See docs/install.md.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
LDCONFIG ?= ldconfig

LIBRARY_FILE := libtopdown.so.$(VERSION)
FUNCTIONS = $(shell sed -n 's/^TOPDOWN_API .*\(topdown_[a-z_]*\)[^a-z_ ].*/\1/p' include/topdown.h)
MAN_PAGES := $(patsubst docs/man/%.scd,%,$(wildcard docs/man/*.scd))
SCDOC := $(shell command -v scdoc)
man_path = $(PREFIX)/share/man/man$(subst .,,$(suffix $(1)))/$(1)

# SOURCE:DESTINATION. The command finds the model at ../libexec/topdown, so a prefix can be moved.
MODEL_FOLDER = $(PREFIX)/libexec/topdown
INSTALL_PROGRAMS = $(BUILD)/topdown:$(PREFIX)/bin/topdown \
	$(BUILD)/$(SONAME):$(LIBDIR)/$(LIBRARY_FILE) \
	$(foreach file,$(MODEL_TOOL),$(file):$(MODEL_FOLDER)/$(notdir $(file)))
INSTALL_DATA = $(BUILD)/libtopdown.a:$(LIBDIR)/libtopdown.a \
	include/topdown.h:$(PREFIX)/include/topdown.h \
	$(if $(MODEL_TOOL),tools/model/valgrind/COPYING:$(MODEL_FOLDER)/COPYING) \
	packaging/completions/topdown.bash:$(PREFIX)/share/bash-completion/completions/topdown \
	packaging/completions/topdown.zsh:$(ZSH_COMPLETIONS)/_topdown \
	packaging/completions/topdown.fish:$(PREFIX)/share/fish/vendor_completions.d/topdown.fish
INSTALL_MANUAL = $(foreach page,$(MAN_PAGES),$(BUILD)/man/$(page):$(call man_path,$(page))) \
	$(foreach name,$(FUNCTIONS),packaging/alias.3:$(call man_path,$(name).3))
PKG_CONFIG_FILE = $(LIBDIR)/pkgconfig/topdown.pc

# Usage: $(call install_each,MODE,PAIRS)
install_each = for pair in $(2); do \
	install -D -m $(1) "$${pair%%:*}" "$(DESTDIR)$${pair\#*:}" || exit; done

# The loader searches the system's prefixes. A program linked against another is told where it is.
IS_SYSTEM_PREFIX = $(filter /usr /usr/local,$(PREFIX:/=))
RUN_PATH = -Wl,-rpath,$${libdir}
refresh_loader = $(if $(DESTDIR),,$(if $(IS_SYSTEM_PREFIX),[ "$$(id -u)" != 0 ] || $(LDCONFIG)))
check_prefix = $(if $(filter-out /%,$(PREFIX) $(LIBDIR))$(word 3,$(PREFIX) $(LIBDIR)), \
	$(error PREFIX and LIBDIR must be absolute paths without spaces, such as $$HOME/.local))

.PHONY: install uninstall dist deb

$(BUILD)/man/%: docs/man/%.scd
	@mkdir -p $(@D)
	$(SCDOC) <$< >$@

install: all $(if $(SCDOC),$(addprefix $(BUILD)/man/,$(MAN_PAGES)))
	@$(check_prefix)
	@$(call install_each,755,$(INSTALL_PROGRAMS))
	@$(call install_each,644,$(INSTALL_DATA) $(if $(SCDOC),$(INSTALL_MANUAL)))
	@ln -sf $(LIBRARY_FILE) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	@ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libtopdown.so"
	@sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|' \
		-e 's|@VERSION@|$(VERSION)|' -e 's| @RUN_PATH@|$(if $(IS_SYSTEM_PREFIX),, $(RUN_PATH))|' \
		packaging/topdown.pc.in | install -D -m 644 /dev/stdin "$(DESTDIR)$(PKG_CONFIG_FILE)"
	@$(refresh_loader)
	@$(if $(SCDOC),,echo "The man pages are skipped: scdoc is not installed.")
	@$(if $(MODEL_TOOL),,echo "The model is skipped: it needs x86-64 and Valgrind.")
	@echo "Installed topdown $(VERSION) in $(DESTDIR)$(PREFIX)"

uninstall:
	@$(check_prefix)
	@for pair in $(INSTALL_PROGRAMS) $(INSTALL_DATA) $(INSTALL_MANUAL) $(PKG_CONFIG_FILE) \
		$(LIBDIR)/$(SONAME) $(LIBDIR)/libtopdown.so; do \
		$(RM) "$(DESTDIR)$${pair#*:}" || exit; done
	@$(RM) -r "$(DESTDIR)$(MODEL_FOLDER)"
	@$(refresh_loader)
	@echo "Removed topdown from $(DESTDIR)$(PREFIX)"

RELEASE := topdown-$(VERSION)
RELEASE_FILES = $(wildcard Makefile LICENSE *.md .ci .clang-format .clang-tidy .gitignore \
	arch docs include packaging scripts tests tools topdown)

dist:
	@mkdir -p $(BUILD)
	@tar -czf $(BUILD)/$(RELEASE).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
		--transform='s|^|$(RELEASE)/|S' $(RELEASE_FILES)
	@echo "Wrote $(BUILD)/$(RELEASE).tar.gz"

deb: dist
	@scripts/need build package
	@packaging/build-deb $(BUILD)/$(RELEASE).tar.gz $(VERSION)
