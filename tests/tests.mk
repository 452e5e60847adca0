# The test programs. Those that replace a part of the product link without it.
UNIT_TESTS := $(patsubst tests/%.c,$(BUILD)/tests/%,$(wildcard tests/test_*.c))
TEST_HELPERS := $(addprefix $(BUILD)/tests/,planted random_struct known_accesses) $(BUILD)/sanitized/coalesce-report
GPU_TESTS := $(BUILD)/tests/known_accesses $(BUILD)/tests/library $(BUILD)/tests/policy $(BUILD)/tests/planted
SUPPORT := $(BUILD)/tests/support.c.o $(BASE)
without_main = $(filter-out %/main.c.o,$(call objects,$(1)))
sanitized = $(patsubst $(BUILD)/%,$(BUILD)/sanitized/%,$(1))

$(BUILD)/sanitized/%.c.o: %.c $(BUILD)/cc.stamp
	$(call step,cc,$(HOST_CC) $(C_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@)

$(BUILD)/sanitized/coalesce-report: $(call sanitized,$(call objects,tools/report/*.c) $(READER) $(BASE))
	$(call link,$(HOST_CC),$(SANITIZE) -lcsv -lm)

$(BUILD)/tests/test_reader: $(call sanitized,$(BUILD)/tests/test_reader.c.o $(call without_main,tools/report/*.c) $(READER) $(SUPPORT))
	$(call link,$(HOST_CC),$(SANITIZE) -lcmocka -lcsv -lm)

$(addprefix $(BUILD)/tests/test_,model findings): %: %.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/test_verdict: %: %.c.o $(call objects,tools/trace/verdict.c tools/trace/gain.c tools/trace/rows.c) $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/test_driver: %: %.c.o $(BUILD)/harness/cuda.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm)

$(BUILD)/tests/test_flushing.c.o: private C_FLAGS += -isystem $(dir $(call tool_file,cupti.h))
$(BUILD)/tests/test_flushing: %: %.c.o $(BUILD)/tools/trace/injected/times.c.o $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka -lm -pthread)

$(BUILD)/tests/test_harness: %: %.c.o $(HARNESS) $(SUPPORT)
	$(call link,$(HOST_CXX),-lcmocka -lbenchmark $(CUDA_LIBS) -fopenmp)

WRAPPED := launch_records library_invert sort_indices library_sort
$(BUILD)/tests/test_experiments: %: %.c.o $(call without_main,bench/*.c) $(KERNELS) $(VERIFY) $(HARNESS) $(SUPPORT)
	$(call link,$(HOST_CXX),$(WRAPPED:%=-Wl$(comma)--wrap=%) -lcmocka -lbenchmark $(CUDA_LIBS) -fopenmp)

$(BUILD)/tests/test_advise: %: %.c.o $(call objects,$(addprefix tools/advise/,accessors.c answer.c candidates.c choices.c compile.c declaration.c headers.c layout_type.c \
        proxies.c study.c workload.c) lib/dwarf/record.c lib/dwarf/scalars.c tools/trace/rows.c harness/sizes.c) $(SUPPORT)
	$(call link,$(HOST_CC),-lcmocka $(CUDA_LIBS) $(NVRTC_LIBS) -lm)

$(BUILD)/tests/plant%.c.o: private C_FLAGS += -fno-strict-aliasing -isystem $(CUDA_INCLUDE)
$(BUILD)/tests/planted: $(call objects,tests/plant*.c) $(VERIFY) $(BASE)
	$(call link,$(HOST_CXX),$(CUDA_LIBS))

$(BUILD)/tests/library.cu.o $(BUILD)/tests/policy.cu.o: private NVCC_FLAGS += -Xcompiler -O1
$(BUILD)/tests/known_accesses.cu.o: private NVCC_FLAGS += -g
$(addprefix $(BUILD)/tests/,library policy known_accesses): %: %.cu.o
	$(call link,$(HOST_CXX),$(CUDA_LIBS))

$(BUILD)/tests/random_struct: %: %.c.o $(BASE)
	$(call link,$(HOST_CC),-lm)
