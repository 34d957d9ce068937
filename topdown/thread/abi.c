#include "topdown/thread/abi.h"
#include <errno.h>
#include <string.h>

_Static_assert(TOPDOWN_MAX_EVENTS == TD_MAX_EXTRAS, "one limit on further events");
_Static_assert(offsetof(struct topdown_breakdown, events) -
			       offsetof(struct topdown_breakdown, retiring) ==
		       TD_NODES * sizeof(double),
	       "the public shares follow enum td_node");

int td_give(void *theirs, const void *ours, size_t size)
{
	if (!theirs || *(size_t *)theirs <= sizeof(size_t))
		return -EINVAL;
	if (*(size_t *)theirs < size)
		size = *(size_t *)theirs;
	memcpy((size_t *)theirs + 1, (const size_t *)ours + 1, size - sizeof(size_t));
	return 0;
}

int td_give_error(struct topdown_error *theirs, const struct topdown_error *error)
{
	td_give(theirs, error, sizeof(*error));
	return error->code;
}

void td_publish(const struct td_sum *sum, bool modelled, struct topdown_breakdown *breakdown)
{
	struct td_breakdown divided;

	td_sum_divide(sum, &divided);
	*breakdown = (struct topdown_breakdown){
		.size = sizeof(*breakdown),
		.slots = divided.slots,
		.coverage = divided.coverage,
		.rounding_error = divided.rounding_error,
		.reason = td_doubt_text(divided.doubt),
		.flags = (divided.approximate ? TOPDOWN_APPROXIMATE : 0) |
			 (modelled ? TOPDOWN_ESTIMATE : 0),
	};
	memcpy((char *)breakdown + offsetof(struct topdown_breakdown, retiring), divided.share,
	       sizeof(divided.share));
	memcpy(breakdown->events, &divided.tally[TD_FIRST_EXTRA], sizeof(breakdown->events));
}
