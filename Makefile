# `make help` lists the targets and variables.
VERSION := $(shell sed -n 's/^.define COALESCE_VERSION_[A-Z]* //p' include/coalesce/version.h | paste -sd.)
# An activated conda compiler exports BUILD as the name of its platform.
ifneq ($(findstring -conda,$(filter %-linux-gnu,$(BUILD))),)
BUILD := build
endif
BUILD ?= build
PREFIX ?= /usr/local
PYTHON ?= /usr/bin/python3
SHELL := bash
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:

# Where scripts/setup.sh puts what it fetches.
FETCHED := $(wildcard .deps/apt/usr .deps/conda)
export PATH := $(CURDIR)/.deps/apt/usr/bin:$(PATH):$(CURDIR)/.deps/conda/bin

PROGRAMS := $(addprefix $(BUILD)/coalesce-,bench report advise)
INJECTED := $(addprefix $(BUILD)/libcoalesce-,times.so accesses.so)
TRACER := $(BUILD)/coalesce-trace $(INJECTED)
JOBS ?= $(shell scripts/jobs.sh)
# A second make sees what set-up has just fetched, and runs in parallel without being asked to.
BUILD_NOW = scripts/progress.sh $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

include scripts/build.mk
# The scripts need these too. A second make looks for nvcc again, as set-up may have fetched it.
SCRIPT = BUILD=$(BUILD) NVCC='$(NVCC)' GPU=$(GPU)

.PHONY: all deps help bench bench-library plots compare counters findings test test-page test-gpu install install-library uninstall dist clean

all: ## build the four programs
	@$(SCRIPT) scripts/setup.sh bench report advise
	+@if $(SCRIPT) scripts/setup.sh trace; then $(BUILD_NOW) $(PROGRAMS) $(TRACER); \
	else $(BUILD_NOW) $(PROGRAMS) && echo "coalesce-trace and coalesce-advise --try are left out." >&2; fi

deps: ## install what is missing with apt, for the whole system; no other target does
	@$(SCRIPT) scripts/setup.sh --system bench report advise trace gnuplot test

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{ printf "make %-16s %s\n", $$1, $$2 }'
	@echo "Variables: ARGS, CSV, ARCH (sm_90...), NVCC, CXX, BUILD, JOBS, PREFIX, DESTDIR, WERROR=1"

bench: ## measure, print the findings, draw the plots and the page (ARGS go to coalesce-bench)
	@$(SCRIPT) scripts/setup.sh bench
	+@$(BUILD_NOW) $(BUILD)/coalesce-bench
	+@! scripts/setup.sh report || { $(BUILD_NOW) $(BUILD)/coalesce-report && scripts/setup.sh gnuplot; } || true
	@$(SCRIPT) scripts/bench.sh $(ARGS)

bench-library: ## time the library beside Thrust, and print its tables (ARGS as for bench)
	@$(SCRIPT) scripts/setup.sh bench report advise
	+@$(BUILD_NOW) $(BUILD)/library-benchmarks $(BUILD)/coalesce-report
	@$(SCRIPT) scripts/bench-library.sh $(ARGS)

plots: ## draw CSV='a.csv...', else the newest run, else the reference files
	@$(SCRIPT) scripts/setup.sh report gnuplot
	+@$(BUILD_NOW) $(BUILD)/coalesce-report
	@$(SCRIPT) scripts/plot.sh $(CSV) $(if $(ARGS),-- $(ARGS))

compare: ## compare CSV='a.csv b.csv', else the reference files
	@$(SCRIPT) scripts/setup.sh report
	+@$(BUILD_NOW) $(BUILD)/coalesce-report
	@$(BUILD)/coalesce-report compare $(or $(CSV),$(wildcard results/reference/*.csv)) $(ARGS)

counters: ## check the traffic model against Nsight Compute's counters
	@$(SCRIPT) scripts/setup.sh bench
	+@$(BUILD_NOW) $(BUILD)/coalesce-bench
	@$(SCRIPT) scripts/counters.sh $(ARGS)

findings: ## regenerate the figures and tables of docs/findings.md from results/reference
	@$(SCRIPT) scripts/setup.sh report gnuplot
	+@$(BUILD_NOW) $(BUILD)/coalesce-report
	@$(SCRIPT) scripts/findings.sh

test: ## every test that needs no GPU
	@$(SCRIPT) scripts/setup.sh bench report advise trace gnuplot test
	+@$(BUILD_NOW) $(PROGRAMS) $(TRACER) $(UNIT_TESTS) $(TEST_HELPERS)
	@$(SCRIPT) tests/run.sh $(ARGS)

test-page: ## drive the page in headless Chromium; needs chromium-driver and python3-selenium
	@$(SCRIPT) scripts/setup.sh report
	+@$(BUILD_NOW) $(BUILD)/coalesce-report
	@$(SCRIPT) $(PYTHON) -B tests/page/test_page.py $(ARGS)

test-gpu: ## every variant at awkward sizes, also under compute-sanitizer
	@$(SCRIPT) scripts/setup.sh bench report advise trace test
	+@$(BUILD_NOW) $(PROGRAMS) $(TRACER) $(GPU_TESTS)
	@$(SCRIPT) tests/run-gpu.sh $(ARGS)

install-library: ## copy only the library under PREFIX; nothing is built
	@scripts/install-library.sh "$(DESTDIR)$(PREFIX)" $(VERSION)

install: all install-library ## copy the programs, the library and the manual under PREFIX
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/doc/coalesce"
	install $(PROGRAMS) "$(DESTDIR)$(PREFIX)/bin"
	[ ! -e $(BUILD)/coalesce-trace ] || { install $(BUILD)/coalesce-trace "$(DESTDIR)$(PREFIX)/bin" && \
	    install -D -t "$(DESTDIR)$(PREFIX)/lib/coalesce" $(INJECTED); }
	umask 022 && cp -R --no-preserve=mode README.md CHANGELOG.md CONTRIBUTING.md LICENSE docs examples "$(DESTDIR)$(PREFIX)/share/doc/coalesce"
	umask 022 && scripts/install-fetched.sh "$(DESTDIR)$(PREFIX)/lib/coalesce" $(BUILD)/coalesce-* $(BUILD)/*.so
	@scripts/install-bench.sh "$(DESTDIR)$(PREFIX)" $(VERSION) $(BENCH_LIBRARY) $(BENCH_LIBRARY_FLAGS)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/coalesce/reference" results/reference/*.csv

uninstall: ## remove them again
	rm -f $(foreach program,$(notdir $(PROGRAMS)) coalesce-trace,"$(DESTDIR)$(PREFIX)/bin/$(program)")
	rm -rf $(foreach part,share/doc/coalesce lib/coalesce include/coalesce share/cmake/coalesce \
	    share/coalesce share/pkgconfig/coalesce.pc share/pkgconfig/coalesce-bench.pc lib/libcoalesce-bench.a,"$(DESTDIR)$(PREFIX)/$(part)")

dist: ## pack the last commit as coalesce-VERSION.tar.gz
	git archive --prefix=coalesce-$(VERSION)/ -o coalesce-$(VERSION).tar.gz HEAD

clean: ## remove what was built; results stay
	rm -rf $(BUILD)
