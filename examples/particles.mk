# make -f examples/particles.mk builds ./particles against ./particle_layout.h, when either has changed.
particles: $(dir $(MAKEFILE_LIST))particles.cu particle_layout.h
	nvcc -O3 -lineinfo -g -arch=native -I. -I$(dir $(MAKEFILE_LIST))../include $(shell pkg-config --silence-errors --cflags coalesce) $< -o $@
