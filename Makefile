# Cargo builds Trebuchet. This file serves OpenBench, and makes the archives of a release.

EXE ?= trebuchet
# The network to embed instead of the one that ships.
EVALFILE ?=

TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
HOST := $(shell rustc --print host-tuple)
SUFFIX := $(if $(findstring windows,$(HOST)),.exe)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
ARCHIVE := trebuchet-$(VERSION)-$(HOST)

# Eval's build script runs in another folder, so the path must not be relative.
NETWORK := $(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),$(EVALFILE),$(if $(EVALFILE),$(CURDIR)/$(EVALFILE)))
BINARY := $(TARGET_DIR)/release/trebuchet$(SUFFIX)

.PHONY: engine release dist

# OpenBench passes no features, and its runner sets only the options that an engine declares.
engine: FEATURES ?= tune
engine: release
	cp "$(BINARY)" "$(EXE:.exe=)$(SUFFIX)"

release:
	EVALFILE="$(NETWORK)" cargo build --release --locked --bin trebuchet --features "$(FEATURES)"

dist: release
	rm -rf dist/$(ARCHIVE) dist/$(ARCHIVE).*
	mkdir -p dist/$(ARCHIVE)
	cp -R "$(BINARY)" LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs dist/$(ARCHIVE)
	bash .ci/notices dist/$(ARCHIVE)/notices
	cd dist && $(if $(SUFFIX),7z a $(ARCHIVE).zip,tar czf $(ARCHIVE).tar.gz) $(ARCHIVE)
	rm -r dist/$(ARCHIVE)
