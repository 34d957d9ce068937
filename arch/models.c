#include "arch/models.h"
#include <string.h>

/* Family 6. */
static const struct {
	unsigned char models[9];
	const struct td_uarch *cores[TD_MAX_CORE_TYPES];
} intel_parts[] = {
	{{0x3c, 0x3f, 0x45, 0x46}, {&td_haswell}},
	{{0x3d, 0x47, 0x4f, 0x56}, {&td_broadwell}},
	{{0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6, 0x55}, {&td_skylake}},
	{{0x7d, 0x7e, 0x6a, 0x6c, 0x8c, 0x8d, 0xa7}, {&td_icelake}},
	{{0x8f, 0xcf, 0xad, 0xae}, {&td_sapphirerapids}},
	{{0x97, 0x9a, 0xb7, 0xba, 0xbf}, {&td_sapphirerapids, &td_gracemont}},
	{{0xaa, 0xac, 0xb5}, {&td_sapphirerapids, &td_crestmont}},
	{{0xbd, 0xc5, 0xc6}, {&td_lioncove, &td_skymont, &td_crestmont}},
	{{0x86, 0x96, 0x9c}, {&td_tremont}},
	{{0xbe}, {&td_gracemont}},
	{{0xaf, 0xb6}, {&td_crestmont}},
};

static const struct {
	unsigned family, first_model, last_model;
	struct td_model is;
} amd_parts[] = {
	{0x17, 0x00, 0x2f, {NULL, "Zen"}},   {0x17, 0x30, 0xff, {NULL, "Zen 2"}},
	{0x19, 0x00, 0x0f, {NULL, "Zen 3"}}, {0x19, 0x20, 0x5f, {NULL, "Zen 3"}},
	{0x19, 0x10, 0x1f, {&td_zen4}},	     {0x19, 0x60, 0xff, {&td_zen4}},
	{0x1a, 0x00, 0x2f, {&td_zen5}},	     {0x1a, 0x40, 0x4f, {&td_zen5}},
	{0x1a, 0x60, 0x7f, {&td_zen5}},
};

struct td_model td_x86_model(const struct td_cpuid *id, enum td_core_role role)
{
	if (id->vendor == TD_INTEL && id->family == 6 && id->model)
		for (size_t i = 0; i < sizeof(intel_parts) / sizeof(intel_parts[0]); i++)
			if (memchr(intel_parts[i].models, (int)id->model,
				   sizeof(intel_parts[i].models)))
				return (struct td_model){intel_parts[i].cores[role]};
	if (id->vendor == TD_AMD)
		for (size_t i = 0; i < sizeof(amd_parts) / sizeof(amd_parts[0]); i++)
			if (id->family == amd_parts[i].family &&
			    id->model >= amd_parts[i].first_model &&
			    id->model <= amd_parts[i].last_model)
				return amd_parts[i].is;
	return (struct td_model){0};
}

struct td_model td_arm_model(uint64_t midr)
{
	unsigned implementer = midr >> 24 & 0xff, variant = midr >> 20 & 0xf;
	unsigned part = midr >> 4 & 0xfff, revision = midr & 0xf;

	switch (implementer == 0x41 ? part : 0) {
	case 0xd0c:
		return (struct td_model){NULL, "Neoverse N1"};
	case 0xd40:
		return (struct td_model){&td_neoverse_v1};
	case 0xd4f:
		return (struct td_model){&td_neoverse_v2};
	case 0xd49:
		return (struct td_model){variant == 0 && revision <= 2 ? &td_neoverse_n2_r0p2
								       : &td_neoverse_n2};
	default:
		return (struct td_model){0};
	}
}
