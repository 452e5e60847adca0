# How the programs and tests are compiled. The Makefile has the targets that people type.

NVCC ?= $(firstword $(if $(shell PATH="$(PATH)" command -v nvcc),,$(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc)) nvcc)
# Worked out on first use, so that coalesce-report builds with no CUDA in sight.
once = $(eval $(1) := $$(shell PATH="$$(PATH)" $(2)))$($(1))
given = $(if $(filter-out default undefined,$(origin $(1))),$($(1)))
COMPILERS = $(call once,COMPILERS,NVCC='$(NVCC)' CXX='$(GIVEN_CXX)' CC='$(GIVEN_CC)' scripts/compilers.sh)
GIVEN_CXX := $(call given,CXX)
GIVEN_CC := $(call given,CC)
# nvcc takes the compiler itself, without a launcher such as ccache.
CCBIN = $(firstword $(COMPILERS))
HOST_CXX = $(or $(GIVEN_CXX),$(CCBIN))
HOST_CC = $(or $(GIVEN_CC),$(lastword $(COMPILERS)))
# The GPU that ARGS will have measured.
GPU = $(or $(patsubst cuda:%,%,$(lastword $(filter cuda:%,$(subst =, ,$(ARGS))))),0)
TOOLKIT = NVCC='$(NVCC)' CXX='$(HOST_CXX)' CC='$(HOST_CC)' GPU='$(GPU)' scripts/cuda.sh
FOUND_ARCH = $(call once,FOUND_ARCH,$(TOOLKIT) arch)
ARCH ?= $(or $(FOUND_ARCH),$(error there is no target to build for))
CUDA_INCLUDE = $(call once,CUDA_INCLUDE,$(TOOLKIT) include)
CUDA_LIB = $(call once,CUDA_LIB,$(TOOLKIT) lib)

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
FETCHED_LIBS := $(wildcard $(FETCHED:%=%/lib) $(FETCHED:%=%/lib/*-linux-gnu))
# A compiler from conda has a system root of its own, so the machine's folders are named, last.
SYSTEM_LIBS := $(wildcard /usr/lib/$(shell uname -m)-linux-gnu /usr/lib64)
INCLUDES = -I. -Iinclude -I$(BUILD) $(FETCHED:%=-isystem %/include) -idirafter /usr/include
C_FLAGS = -std=c11 -D_GNU_SOURCE $(WARNINGS) -Wshadow $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
# One target and its PTX, which the driver compiles for any later GPU.
NVCC_FLAGS = -std=c++17 $(if $(filter -O%,$(NVCCFLAGS)),,-O3) -ccbin $(CCBIN) -I. -Iinclude -Wno-deprecated-gpu-targets \
    -gencode arch=$(subst sm_,compute_,$(ARCH)),code=[$(ARCH),$(subst sm_,compute_,$(ARCH))] \
    $(WARNINGS:%=-Xcompiler %) $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
LINK_FLAGS = $(LDFLAGS) $(foreach dir,$(FETCHED_LIBS),-L$(dir) -Wl,-rpath,'$(CURDIR)/$(dir)') \
    $(if $(FETCHED),-Wl$(comma)--disable-new-dtags -Wl$(comma)-rpath$(comma)'$$ORIGIN/../lib/coalesce')
LAST_LINK_FLAGS = $(SYSTEM_LIBS:%=-Wl,-L%) -Wl,--allow-shlib-undefined
CUDA_LIBS = -L$(CUDA_LIB) -lcudart_static -ldl -lrt -lpthread
NVRTC_LIBS = -lnvrtc -Wl,-rpath,'$(abspath $(CUDA_LIB))'
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
comma := ,

objects = $(patsubst %,$(BUILD)/%.o,$(wildcard $(1)))
WIDTHS := $(subst $(comma),,$(shell sed -n 's/^.define RECORD_WIDTHS //p' lib/model/record_spec.h))
reversed = $(if $(1),$(call reversed,$(wordlist 2,$(words $(1)),$(1))) $(firstword $(1)))

BASE := $(call objects,lib/base/*.c $(addprefix lib/csv/,row.c schema.c writer.c) lib/analysis/*.c lib/analysis/prose/*.c lib/model/*.c)
READER := $(call objects,lib/csv/reader.c lib/csv/cells.c)
DWARF := $(call objects,lib/dwarf/*.c)
TRACE := $(call objects,lib/trace/*.c)
VERIFY := $(call objects,kernels/verify/*.cu)
HARNESS := $(call objects,harness/*.c harness/*.cc harness/*.cu)
# These run variants that are written against <coalesce/bench.h>. They see some of CUDA's calls first.
OWN := $(filter-out %/main.c.o,$(call objects,harness/own/*.c harness/own/*.cc harness/own/*.cu))
INTERPOSED := --wrap=cudaMalloc,--wrap=cudaFree,--wrap=cudaStreamCreateWithFlags,--wrap=cudaStreamCreateWithPriority
BENCH_LIBS = -Wl,$(INTERPOSED) -lbenchmark $(CUDA_LIBS) -fopenmp
BENCH_LIBRARY := $(BUILD)/lib/libcoalesce-bench.a
BENCH_LIBRARY_FLAGS := --wrap=main,$(INTERPOSED),--allow-shlib-undefined
# The slowest come first, so that a parallel build does not end waiting for one of them.
SLOWEST := $(call objects,kernels/comparator/*.cu kernels/host/*.cu kernels/sort/thrust.cu \
    kernels/records/peers.cu kernels/records/zipped.cu kernels/swap.cu)
KERNELS := $(SLOWEST) $(filter-out %/per_width.cu.o $(SLOWEST) $(HARNESS), \
        $(call objects,kernels/sort/*.cu kernels/*.cu kernels/records/*.cu)) \
    $(patsubst %,$(BUILD)/kernels/records/width-%.o,$(call reversed,$(WIDTHS)))

$(BUILD)/coalesce-bench: $(KERNELS) $(VERIFY) $(OWN) $(HARNESS) $(call objects,bench/*.c) $(BASE) | $(BENCH_LIBRARY)
	$(call link,$(HOST_CXX),$(BENCH_LIBS))

$(BENCH_LIBRARY): $(BUILD)/harness/own/main.c.o $(OWN) $(HARNESS) $(BASE) scripts/archive.sh
	$(call step,ar,CXX='$(HOST_CXX)' scripts/archive.sh $@ $(filter %.o,$^) -- $(LINK_FLAGS) $(LAST_LINK_FLAGS))

# The library's benchmarks are built as a user's would be. The slowest to compile come first.
LIBRARY_BENCHMARKS := $(call objects,bench/library/*sort*.cu) $(call objects,$(filter-out $(wildcard bench/library/*sort*.cu),$(wildcard bench/library/*.cu)))
$(BUILD)/library-benchmarks: $(LIBRARY_BENCHMARKS) $(BENCH_LIBRARY)
	$(call link,$(HOST_CXX),$(BENCH_LIBRARY) -Wl$(comma)$(BENCH_LIBRARY_FLAGS) -lbenchmark $(CUDA_LIBS) -fopenmp \
	    $(if $(wildcard $(CUDA_INCLUDE)/cublas_v2.h),-lcublas -Wl$(comma)-rpath$(comma)'$(abspath $(CUDA_LIB))'))
$(BUILD)/bench/library/pointer.cu.o: private NVCC_FLAGS += -I$(BUILD)/bench/library
$(BUILD)/bench/library/pointer.cu.o: $(patsubst %,$(BUILD)/bench/library/particle_%.h,aos members soa)
$(BUILD)/bench/library/particle_%.h: bench/library/particles.h $(call objects,tools/advise/*.c) | $(BUILD)/coalesce-advise
	$(call step,emit,$(BUILD)/coalesce-advise $< --struct particle_$* --layout $* --emit $@ >/dev/null)

REPORT := $(call objects,tools/report/*.c tools/report/*/*.c)
$(BUILD)/coalesce-report: $(REPORT) $(READER) $(BASE)
	$(call link,$(HOST_CC),-lcsv -ljansson -lm)

$(BUILD)/coalesce-advise: $(call objects,tools/advise/*.c) $(TRACE) $(DWARF) $(READER) $(VERIFY) $(HARNESS) $(BASE)
	$(call link,$(HOST_CXX),-ldw -lelf -ljansson -lcsv -lbenchmark $(CUDA_LIBS) $(NVRTC_LIBS) -fopenmp)

$(BUILD)/coalesce-trace: $(call objects,tools/trace/*.c) $(TRACE) $(DWARF) $(READER) $(BASE)
	$(call link,$(HOST_CXX),-ldw -lelf -ljansson -lcsv)

# What coalesce-trace injects. Each finds NVIDIA's library where it was, or else beside itself.
tool_file = $(call once,FILE_$(1),$(TOOLKIT) tool $(1))
injected = $(call link,$(HOST_CXX),-shared -pthread -ldl $(call tool_file,$(1)) -Wl$(comma)-z$(comma)nodelete \
    -Wl$(comma)--as-needed -Wl$(comma)-rpath$(comma)'$(abspath $(dir $(call tool_file,$(1)))):$$ORIGIN')
INJECTED_BASE := $(call objects,lib/base/fail.c lib/base/text.c lib/trace/names.c)
FOR_BOTH := $(call objects,$(addprefix tools/trace/injected/,driver.c table.c)) $(INJECTED_BASE)
FOR_TIMES := $(call objects,$(addprefix tools/trace/injected/,results.c times.c))
$(BUILD)/libcoalesce-times.so: $(FOR_TIMES) $(FOR_BOTH)
	$(call injected,libcupti.so)
$(BUILD)/libcoalesce-accesses.so: $(filter-out $(FOR_TIMES),$(call objects,tools/trace/injected/*.c)) $(INJECTED_BASE)
	$(call injected,libsanitizer-public.so)
$(INJECTED_BASE): private C_FLAGS += -fPIC -fvisibility=hidden
$(BUILD)/tools/trace/injected/%.c.o: private C_FLAGS += -fPIC -fvisibility=hidden -DPATCH_PATH='"$(BUILD)/tools/trace/patch.fatbin"' \
    $(addprefix -isystem ,$(CUDA_INCLUDE) $(dir $(call tool_file,cupti.h) $(call tool_file,sanitizer.h)))
$(call objects,tools/trace/injected/*.c): $(BUILD)/nvcc.stamp
$(BUILD)/tools/trace/injected/tracing.c.o: $(BUILD)/tools/trace/patch.fatbin
PATCH_TARGETS = $(foreach sm,$(sort $(ARCH) $(filter %0 sm_75,$(filter-out sm_50,$(shell $(NVCC) --list-gpu-code)))), \
    -gencode arch=$(subst sm_,compute_,$(sm)),code=$(sm))
# A patch cannot come from PTX, and is small, so it is built for every family of GPUs. A Jetson
# needs code for its exact target.
$(BUILD)/tools/trace/patch.fatbin: tools/trace/injected/patch.cu lib/trace/files.h $(BUILD)/nvcc.stamp
	$(call step,nvcc,$(NVCC) -ccbin $(CCBIN) -I. -isystem $(dir $(call tool_file,sanitizer.h)) $(PATCH_TARGETS) \
	    -Wno-deprecated-gpu-targets $(if $(WERROR),-Werror all-warnings) --compile-as-tools-patch -fatbin $< -o $@)

# The programs find the library's headers beside themselves, as they do once installed.
$(BUILD)/coalesce-bench $(BUILD)/coalesce-advise $(BUILD)/coalesce-trace: | $(BUILD)/include
$(BUILD)/coalesce-report: | $(BUILD)/reference
$(BUILD)/reference:
	@mkdir -p $(@D) && ln -sfnr results/reference $@
$(BUILD)/include:
	@mkdir -p $(@D) && ln -sfnr include $@

quietly = $(if $(V),,@)
define step
@mkdir -p $(@D)
$(quietly)$(2)
@echo "  $(1) $(@:$(BUILD)/%=%)" >&2
endef
link = $(call step,link,$(1) $(filter %.o,$^) $(LINK_FLAGS) $(LAST_LINK_FLAGS) $(2) -o $@)
nvcc = $(call step,nvcc,$(NVCC) $(NVCC_FLAGS) $(1) -MMD -MP -MF $(@:.o=.d) -c $< -o $@)

$(BUILD)/%.c.o: %.c $(BUILD)/cc.stamp
	$(call step,cc,$(HOST_CC) $(C_FLAGS) -MMD -MP -c $< -o $@)
$(BUILD)/%.cc.o: %.cc $(BUILD)/nvcc.stamp
	$(call step,c++,$(HOST_CXX) -std=c++17 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@)
$(BUILD)/%.cu.o: %.cu $(BUILD)/nvcc.stamp
	$(call nvcc)
$(BUILD)/kernels/records/width-%.o: kernels/records/per_width.cu $(BUILD)/nvcc.stamp
	$(call nvcc,-DRECORD_BYTES=$*)

$(BUILD)/kernels/host/%: private NVCC_FLAGS += -Xcompiler -fopenmp
$(BUILD)/harness/cpu.c.o $(BUILD)/tools/advise/experiment.c.o: private C_FLAGS += -fopenmp
path_of = $(shell PATH="$(PATH)"; . scripts/launchers.sh; realpath -s "$$(command -v "$$(program_in '$(1)')")")
$(BUILD)/lib/base/toolchain.c.o $(BUILD)/sanitized/lib/base/toolchain.c.o: private C_FLAGS += -DBUILD_NVCC='"$(call path_of,$(NVCC))"' -DBUILD_CXX='"$(call path_of,$(CCBIN))"'
$(call objects,harness/own/*.c): private C_FLAGS += -fexceptions
$(BUILD)/bench/compile.c.o: private C_FLAGS += -DBUILD_ARCH='"$(ARCH)"' -DLINKER_FLAGS='"$(BENCH_LIBRARY_FLAGS)"'
$(call objects,tools/advise/compile.c bench/compile.c harness/cuda.c harness/own/interposed.c): $(BUILD)/nvcc.stamp
$(BUILD)/harness/cuda.c.o $(BUILD)/harness/own/interposed.c.o $(BUILD)/tools/advise/%.o $(BUILD)/tests/%.o: private C_FLAGS += -isystem $(CUDA_INCLUDE)
$(BUILD)/lib/base/program.c.o $(BUILD)/sanitized/lib/base/program.c.o: $(BUILD)/commit.h

# An object depends on the files that its source embeds.
$(foreach source,$(shell grep -rlsw --include=*.c EMBED tools), \
    $(eval $(BUILD)/$(source).o $(BUILD)/sanitized/$(source).o: \
        $(wildcard $(shell grep -o '"[a-z_/]*/[a-z_]*\.[a-z]*"' $(source) | tr -d '"' | \
            sed 's,^coalesce/,include/&,'))))

# These change only when their text does, and then rebuild what depends on them.
replace_if_changed = mkdir -p $(@D); $(1) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; } && rm $@.new
$(BUILD)/nvcc.stamp: FORCE
	@$(TOOLKIT) check
	@$(call replace_if_changed,{ $(NVCC) --version && echo '$(HOST_CXX) $(ARCH) $(NVCCFLAGS)'; })
$(BUILD)/cc.stamp: FORCE
	@$(call replace_if_changed,echo '$(HOST_CC)')
$(BUILD)/commit.h: FORCE
	@$(call replace_if_changed,scripts/commit.sh)
.PHONY: FORCE

-include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
%.d: ;
.SECONDARY:
