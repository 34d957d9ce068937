/* Which kind of core a processor's model number stands for. */
#ifndef ARCH_MODELS_H
#define ARCH_MODELS_H

#include "arch/uarch.h"

enum td_vendor {
	TD_OTHER_VENDOR,
	TD_INTEL,
	TD_AMD
};

/* What CPUID says. All zero on other architectures. */
struct td_cpuid {
	enum td_vendor vendor;
	unsigned family, model;
	bool hybrid, guest;
	char brand[49];
};

enum td_core_role {
	TD_BIG_CORE,
	TD_SMALL_CORE,
	TD_LOW_POWER_CORE,
	TD_MAX_CORE_TYPES
};

struct td_model {
	const struct td_uarch *uarch; /* NULL if it gives no level 1, or is unknown */
	const char *without_level1;   /* its name, if it is known to lack the events */
};

struct td_model td_x86_model(const struct td_cpuid *id, enum td_core_role role);
struct td_model td_arm_model(uint64_t midr);

#endif
