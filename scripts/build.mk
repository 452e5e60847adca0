# How the programs and tests are compiled. The Makefile has the targets that people type.

NVCC ?= $(firstword $(shell PATH="$(PATH)" command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc) nvcc)
# Worked out on first use, so that coalesce-report builds with no CUDA in sight.
once = $(eval $(1) := $$(shell $(2)))$($(1))
ARCH ?= $(call once,ARCH,scripts/cuda.sh arch $(NVCC))
CUDA_INCLUDE = $(call once,CUDA_INCLUDE,scripts/cuda.sh include $(NVCC))
CUDA_LIB = $(call once,CUDA_LIB,scripts/cuda.sh lib $(NVCC))

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra $(if $(WERROR),-Werror)
FETCHED_LIBS := $(wildcard $(FETCHED:%=%/lib) $(FETCHED:%=%/lib/*-linux-gnu))
INCLUDES = -I. -I$(BUILD) $(FETCHED:%=-isystem %/include)
C_FLAGS = -std=c11 -D_GNU_SOURCE $(WARNINGS) -Wshadow $(INCLUDES) $(CPPFLAGS) $(CFLAGS)
# One target and its PTX, which the driver compiles for any later GPU.
NVCC_FLAGS = -std=c++17 -O3 -ccbin $(CXX) -I. -Wno-deprecated-gpu-targets \
    -gencode arch=$(subst sm_,compute_,$(ARCH)),code=[$(ARCH),$(subst sm_,compute_,$(ARCH))] \
    $(WARNINGS:%=-Xcompiler %) $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
LINK_FLAGS = $(LDFLAGS) $(foreach dir,$(FETCHED_LIBS),-L$(dir) -Wl,-rpath,'$(CURDIR)/$(dir)') \
    $(if $(FETCHED),-Wl$(comma)--disable-new-dtags -Wl$(comma)-rpath$(comma)'$$ORIGIN/../lib/coalesce')
CUDA_LIBS = -L$(CUDA_LIB) -lcudart_static -ldl -lrt -lpthread
NVRTC_LIBS = -lnvrtc -Wl,-rpath,$(CUDA_LIB)
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
comma := ,

objects = $(patsubst %,$(BUILD)/%.o,$(wildcard $(1)))
WIDTHS := $(subst $(comma),,$(shell sed -n 's/^.define SWEEP_WIDTHS //p' layout/sweep.h))
reversed = $(if $(1),$(call reversed,$(wordlist 2,$(words $(1)),$(1))) $(firstword $(1)))

BASE := $(call objects,base/*.c table/*.c)
LAYOUT := $(call objects,layout/*.c)
VERIFY := $(call objects,kernels/verify/*.cu)
HARNESS := $(call objects,harness/*.c harness/*.cc kernels/instruments.cu)
# The slowest come first, so that a parallel build does not end waiting for one of them.
KERNELS := $(patsubst %,$(BUILD)/kernels/sort/wide-%.o,236 64 16) \
    $(filter-out %/wide.cu.o %/per_width.cu.o $(HARNESS), \
        $(call objects,kernels/sort/*.cu kernels/*.cu kernels/host/*.cu kernels/records/*.cu)) \
    $(patsubst %,$(BUILD)/kernels/records/width-%.o,$(call reversed,$(WIDTHS)))

$(BUILD)/coalesce-bench: $(KERNELS) $(VERIFY) $(HARNESS) $(call objects,bench/*.c) $(LAYOUT) $(BASE)
	$(call link,$(CXX),-lbenchmark $(CUDA_LIBS) -fopenmp)

$(BUILD)/coalesce-report: $(call objects,report/*.c) $(BASE)
	$(call link,$(CC),-lcsv -lm)

$(BUILD)/coalesce-advise: $(call objects,advise/*.c kernels/records/launch.cu) $(VERIFY) $(HARNESS) $(LAYOUT) $(BASE)
	$(call link,$(CXX),-ldw -lbenchmark $(CUDA_LIBS) $(NVRTC_LIBS) -fopenmp)

quietly = $(if $(V),,@)
define step
@mkdir -p $(@D)
@echo "  $(1) $(@:$(BUILD)/%=%)" >&2
$(quietly)$(2)
endef
link = $(call step,link,$(1) $(filter %.o,$^) $(LINK_FLAGS) $(2) -o $@)
nvcc = $(call step,nvcc,$(NVCC) $(NVCC_FLAGS) $(1) -MMD -MP -MF $(@:.o=.d) -c $< -o $@)

$(BUILD)/%.c.o: %.c
	$(call step,cc,$(CC) $(C_FLAGS) -MMD -MP -c $< -o $@)
$(BUILD)/%.cc.o: %.cc
	$(call step,c++,$(CXX) -std=c++17 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@)
$(BUILD)/%.cu.o: %.cu $(BUILD)/nvcc.stamp
	$(call nvcc)
$(BUILD)/kernels/records/width-%.o: kernels/records/per_width.cu $(BUILD)/nvcc.stamp
	$(call nvcc,-DRECORD_BYTES=$*)
$(BUILD)/kernels/sort/wide-%.o: kernels/sort/wide.cu $(BUILD)/nvcc.stamp
	$(call nvcc,-DRECORD_BYTES=$*)

$(BUILD)/kernels/host/%: private NVCC_FLAGS += -Xcompiler -fopenmp
$(BUILD)/harness/cpu.c.o $(BUILD)/advise/experiment.c.o: private C_FLAGS += -fopenmp
$(BUILD)/advise/probe.c.o: private C_FLAGS += -DBUILD_NVCC='"$(abspath $(NVCC))"'
$(BUILD)/harness/cuda.c.o $(BUILD)/advise/%.o $(BUILD)/tests/%.o: private C_FLAGS += -isystem $(CUDA_INCLUDE)
$(BUILD)/base/program.c.o $(BUILD)/sanitized/base/program.c.o: $(BUILD)/version.h

# An object depends on the files that its source embeds.
$(foreach source,$(shell grep -lsw EMBED report/*.c advise/*.c), \
    $(eval $(BUILD)/$(source).o $(BUILD)/sanitized/$(source).o: \
        $(wildcard $(shell grep -o '"[a-z_/]*/[a-z_]*\.[a-z]*"' $(source) | tr -d '"'))))

# These two change only when their text does, and then rebuild what depends on them.
replace_if_changed = mkdir -p $(@D); $(1) >$@.new && { cmp -s $@.new $@ || cp $@.new $@; } && rm $@.new
$(BUILD)/nvcc.stamp: FORCE
	@$(call replace_if_changed,{ $(NVCC) --version && echo '$(ARCH) $(NVCCFLAGS)'; })
$(BUILD)/version.h: FORCE
	@$(call replace_if_changed,scripts/version.sh $(VERSION))
.PHONY: FORCE

-include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
%.d: ;
.SECONDARY:
