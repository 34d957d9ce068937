#include "arch/uarch.h"
#include <math.h>
#include <stddef.h>
#include <strings.h>

const struct td_uarch *const td_uarchs[] = {
	&td_skylake,
	&td_broadwell,
	&td_haswell,
	&td_perf_metrics,
	&td_icelake,
	&td_sapphirerapids,
	&td_lioncove,
	&td_gracemont,
	&td_crestmont,
	&td_skymont,
	&td_tremont,
	&td_zen4,
	&td_zen5,
	&td_neoverse_v1,
	&td_neoverse_v2,
	&td_neoverse_n2,
	&td_neoverse_n2_r0p2,
	&td_leaf_slots,
	NULL,
};

static const struct {
	const char *name;
	const struct td_uarch *uarch;
} products[] = {
	{"cascadelake", &td_skylake},	       {"tigerlake", &td_icelake},
	{"rocketlake", &td_icelake},	       {"goldencove", &td_sapphirerapids},
	{"alderlake", &td_sapphirerapids},     {"raptorlake", &td_sapphirerapids},
	{"meteorlake", &td_sapphirerapids},    {"emeraldrapids", &td_sapphirerapids},
	{"graniterapids", &td_sapphirerapids}, {"lunarlake", &td_lioncove},
	{"arrowlake", &td_lioncove},	       {"sierraforest", &td_crestmont},
};

const struct td_uarch *td_uarch_named(const char *name)
{
	for (const struct td_uarch *const *uarch = td_uarchs; *uarch; uarch++)
		if (strcasecmp(name, (*uarch)->name) == 0)
			return *uarch;
	for (size_t i = 0; i < sizeof(products) / sizeof(products[0]); i++)
		if (strcasecmp(name, products[i].name) == 0)
			return products[i].uarch;
	return NULL;
}

void td_uarch_apply(const struct td_uarch *uarch, const struct td_counts *counts,
		    struct td_shares *shares)
{
	shares->approximate = false;
	for (int node = 0; node < TD_NODES; node++)
		shares->of[node] = NAN;
	uarch->formula(uarch, counts, shares);
}
