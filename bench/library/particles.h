// The struct of examples/particle.h under three names, as a struct has one layout in a program.
#pragma once

#include "../../examples/particle.h"

struct particle_aos : particle {};
struct particle_members : particle {};
struct particle_soa : particle {};
