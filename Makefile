# Cargo builds Trebuchet. This file serves OpenBench, and makes the archives of a release.

EXE ?= trebuchet
# For a tuner, FEATURES=tune declares the search's parameters as UCI options.
FEATURES ?=
# The network to embed instead of the one that ships.
EVALFILE ?=

TARGET_DIR := $(or $(CARGO_TARGET_DIR),target)
HOST := $(shell rustc --print host-tuple)
SUFFIX := $(if $(findstring windows,$(HOST)),.exe)
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
ARCHIVE := trebuchet-$(VERSION)-$(HOST)

# Eval's build script runs in another folder, so the path must not be relative.
NETWORK := $(if $(filter /%,$(firstword $(EVALFILE)))$(findstring :,$(EVALFILE)),$(EVALFILE),$(if $(EVALFILE),$(CURDIR)/$(EVALFILE)))
# Naming the target keeps RUSTFLAGS away from build scripts and macros.
BUILD := EVALFILE="$(NETWORK)" cargo build --release --locked --bin trebuchet --target $(HOST) --features "$(FEATURES)"
BINARY := $(TARGET_DIR)/$(HOST)/release/trebuchet$(SUFFIX)

# From `rustup component add llvm-tools`. Without it, `dist` makes the plain build.
PROFDATA ?= $(wildcard $(subst \,/,$(shell rustc --print sysroot))/lib/rustlib/$(HOST)/bin/llvm-profdata$(SUFFIX))
PROFILES := $(abspath $(TARGET_DIR))/profiles

.PHONY: engine plain guided dist

engine: plain
	cp "$(BINARY)" "$(EXE:.exe=)$(SUFFIX)"

plain:
	$(BUILD)

guided:
	rm -rf "$(PROFILES)"
	RUSTFLAGS="$(RUSTFLAGS) -Cprofile-generate=$(PROFILES)" $(BUILD)
	"$(BINARY)" bench --depth 14
	"$(BINARY)" "go perft 6"
	"$(PROFDATA)" merge -o "$(PROFILES)/merged.profdata" "$(PROFILES)"
	RUSTFLAGS="$(RUSTFLAGS) -Cprofile-use=$(PROFILES)/merged.profdata" $(BUILD)

dist: $(if $(PROFDATA),guided,plain)
	rm -rf dist/$(ARCHIVE) dist/$(ARCHIVE).*
	mkdir -p dist/$(ARCHIVE)
	cp -R "$(BINARY)" LICENSE README.md docs dist/$(ARCHIVE)
	cd dist && $(if $(SUFFIX),7z a $(ARCHIVE).zip,tar czf $(ARCHIVE).tar.gz) $(ARCHIVE)
	rm -r dist/$(ARCHIVE)
