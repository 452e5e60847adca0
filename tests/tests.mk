# The test programs. Those that replace a part of the product link without it.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
TEST_HELPERS := $(addprefix $(BUILD)/tests/,random_struct known_accesses bench_on_a_mock) $(BUILD)/sanitized/coalesce-report
GPU_TESTS := $(addprefix $(BUILD)/tests/,known_accesses known_lines library policy unit/planted)
SUPPORT := $(BUILD)/tests/support.c.o $(BASE)
without_main = $(filter-out %/main.c.o,$(call objects,$(1)))
sanitized = $(patsubst $(BUILD)/%,$(BUILD)/sanitized/%,$(1))

$(BUILD)/sanitized/%.c.o: %.c $(BUILD)/cc.stamp
	$(call step,cc,$(HOST_CC) $(C_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@)

$(BUILD)/sanitized/coalesce-report: $(call sanitized,$(REPORT) $(READER) $(BASE))
	$(call link,$(HOST_CC),$(SANITIZE) -lcsv -ljansson -lm)
	@ln -sfnr results/reference $(@D)/reference

$(BUILD)/tests/unit/reader: $(call sanitized,$(BUILD)/tests/unit/reader.c.o $(filter-out %/main.c.o,$(REPORT)) $(READER) $(SUPPORT))
	$(call link,$(HOST_CC),$(SANITIZE) -lcmocka -lcsv -ljansson -lm)

$(addprefix $(BUILD)/tests/unit/,model findings): %: %.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/unit/agreement: %: %.c.o $(BUILD)/tools/advise/agreement.c.o $(BUILD)/tools/advise/outputs.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/unit/driver: %: %.c.o $(BUILD)/harness/cuda.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/unit/flushing.c.o: private C_FLAGS += -isystem $(dir $(call tool_file,cupti.h))
$(BUILD)/tests/unit/flushing: %: %.c.o $(FOR_TIMES) $(filter-out $(BASE),$(FOR_BOTH)) $(SUPPORT)
	$(call link,$(HOST_CXX),-lcmocka -lm -pthread)

$(BUILD)/tests/unit/harness: %: %.c.o $(HARNESS) $(SUPPORT)
	$(call link,$(HOST_CXX),-lcmocka -lbenchmark $(CUDA_LIBS) -fopenmp)

$(BUILD)/tests/unit/own.c.o: private C_FLAGS += -fexceptions
$(BUILD)/tests/unit/own: %: %.c.o $(OWN) $(HARNESS) $(SUPPORT)
	$(call link,$(HOST_CXX),-lcmocka $(BENCH_LIBS))

$(BUILD)/tests/cli/programs/mock_runtime.c.o: private C_FLAGS += -DBUILD_SM=$(ARCH:sm_%=%)
$(BUILD)/tests/cli/programs/mock_runtime.c.o: $(BUILD)/nvcc.stamp
$(BUILD)/tests/bench_on_a_mock: $(BUILD)/tests/cli/programs/mock_runtime.c.o $(KERNELS) $(VERIFY) $(OWN) $(HARNESS) $(call objects,bench/*.c) $(BASE)
	$(call link,$(HOST_CXX),-Wl$(comma)--allow-multiple-definition$(comma)--wrap=take_checksum $(BENCH_LIBS))

WRAPPED := launch_records library_invert sort_indices library_sort
$(BUILD)/tests/unit/experiments: %: %.c.o $(call without_main,bench/*.c) $(KERNELS) $(VERIFY) $(OWN) $(HARNESS) $(SUPPORT)
	$(call link,$(HOST_CXX),$(WRAPPED:%=-Wl$(comma)--wrap=%) -lcmocka $(BENCH_LIBS))

$(BUILD)/tests/unit/advise: %: %.c.o $(call objects,$(addprefix tools/advise/,accessors.c answer.c candidates.c choices.c compile.c declaration.c holes.c table.c \
        proxies.c study.c workload.c) lib/dwarf/record.c lib/dwarf/scalars.c lib/trace/rows.c harness/sizes.c) $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka $(CUDA_LIBS) $(NVRTC_LIBS) -lm)

$(BUILD)/tests/unit/planted.c.o $(call objects,tests/unit/faults/*.c): private C_FLAGS += -fno-strict-aliasing
$(BUILD)/tests/unit/planted: %: %.c.o $(call objects,tests/unit/faults/*.c) $(VERIFY) $(BASE)
	$(call link,$(HOST_CXX),-lcmocka $(CUDA_LIBS))

$(BUILD)/tests/gpu/%.cu.o: private NVCC_FLAGS += $(FETCHED:%=-isystem %/include) -Xcompiler -O1,-idirafter/usr/include
$(BUILD)/tests/gpu/policy/transforms.cu.o: private NVCC_FLAGS += --extended-lambda
$(BUILD)/tests/library: $(call objects,tests/gpu/library/*.cu)
$(BUILD)/tests/policy: $(call objects,tests/gpu/policy/*.cu)
$(BUILD)/tests/library $(BUILD)/tests/policy:
	$(call link,$(HOST_CXX),-lcmocka $(CUDA_LIBS))

$(BUILD)/tests/gpu/programs/known_%.cu.o: private NVCC_FLAGS += -g -lineinfo
$(BUILD)/tests/known_accesses $(BUILD)/tests/known_lines: $(BUILD)/tests/%: $(BUILD)/tests/gpu/programs/%.cu.o
	$(call link,$(HOST_CXX),$(CUDA_LIBS))

$(BUILD)/tests/random_struct: $(BUILD)/tests/cli/programs/random_struct.c.o $(BASE)
	$(call link,$(HOST_CC),-lm)
