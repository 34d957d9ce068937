/* A kind of core: its events as a table, and its formulas as a pure function. */
#ifndef ARCH_UARCH_H
#define ARCH_UARCH_H

#include "arch/events.h"
#include "arch/nodes.h"

struct td_encoding {
	uint64_t config;   /* for perf_event_attr; 0 if we only read it from perf's output */
	const char *names; /* the vendor's name, then any others that perf prints, after spaces */
	unsigned limit;	   /* runs only on this many of the first counters; 0 for any */
};

/* An event that was meant to be counted, and was not, is in `planned` and NaN. So are all others.
 */
struct td_counts {
	td_event_set planned;
	double of[TD_EVENTS];
};

/* Straight from the formulas: not floored, and NaN where an event is missing. */
struct td_shares {
	double slots;
	double of[TD_NODES];
	bool approximate; /* slots were estimated from the cycles of a core that may be shared */
};

struct td_uarch {
	const char *name, *title;
	unsigned width;			  /* slots a cycle */
	unsigned general;		  /* general counters, at most */
	td_event_set fixed;		  /* events with a counter of their own, besides slots */
	const struct td_encoding *events; /* TD_EVENTS of them */
	td_event_set level1;		  /* on general counters, besides slots or cycles */
	td_event_set corrections;	  /* refine level 1, which stands without them */
	td_event_set level2;
	td_event_set with_smt; /* joins level 1 when the core has two threads */
	void (*formula)(const struct td_uarch *, const struct td_counts *, struct td_shares *);
};

extern const struct td_uarch td_haswell, td_broadwell, td_skylake, td_icelake, td_sapphirerapids,
	td_lioncove, td_perf_metrics, td_tremont, td_gracemont, td_crestmont, td_skymont, td_zen4,
	td_zen5, td_neoverse_v1, td_neoverse_v2, td_neoverse_n2, td_neoverse_n2_r0p2, td_leaf_slots;

/* Ends with NULL. */
extern const struct td_uarch *const td_uarchs[];

/* Knows product names too, such as "alderlake". NULL if there is none. */
const struct td_uarch *td_uarch_named(const char *name);

void td_uarch_apply(const struct td_uarch *uarch, const struct td_counts *counts,
		    struct td_shares *shares);

#endif
