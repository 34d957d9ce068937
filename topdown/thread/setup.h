/* What threads with the same options share. A setup lasts as long as the process. */
#ifndef TOPDOWN_THREAD_SETUP_H
#define TOPDOWN_THREAD_SETUP_H

#include "topdown/arena.h"
#include "topdown/plan.h"

struct td_settings {
	enum topdown_method method;
	enum topdown_scope scope;
	unsigned level;
	uint32_t resolution;
	char events[TD_MAX_EXTRAS * TD_EVENT_NAME_SIZE];
};

struct td_setup {
	struct td_setup *next;
	struct td_settings settings;
	struct topdown_error failure; /* if its code is set, there are no groups */
	bool modelled;
	bool own_scope, own_events; /* differ from what the environment asks for */
	struct td_plan plan;
	struct td_layout layout;
	const struct td_uarch *uarchs[TD_THREAD_GROUPS];

	int calibration[TD_THREAD_GROUPS]; /* enum td_calibration */
	struct td_overhead overhead[TD_THREAD_GROUPS];
};

enum td_calibration {
	TD_UNCALIBRATED,
	TD_CALIBRATING,
	TD_CALIBRATED
};

/* `options`, or if NULL those of topdown_configure(), completed from the environment. */
int td_settings_from(struct td_settings *settings, const struct topdown_options *options,
		     struct topdown_error *error);

/* Plans on first use. NULL if nothing can be measured. */
struct td_setup *td_setup_for(const struct td_settings *settings, struct topdown_error *error);

/* For threads that measure nothing, and only count calls. */
extern struct td_setup td_no_setup;

/* Around fork(). */
void td_setups_lock(void);
void td_setups_unlock(void);

#endif
