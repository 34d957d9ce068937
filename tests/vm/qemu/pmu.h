/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hooks through which QEMU's x86 emulator reaches the PMU in pmu.c. */
#ifndef PMU_VM_PMU_H
#define PMU_VM_PMU_H

#include "guest.h"

/* Each works on the guest's registers, and returns false for what is not the PMU's. */
bool pmu_rdmsr(CPUX86State *env);
bool pmu_wrmsr(CPUX86State *env);
bool pmu_rdpmc(CPUX86State *env);

bool pmu_has_pebs(void);

/* Amends the answer that CPUID has just left in the guest's registers. */
void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf);

#endif
