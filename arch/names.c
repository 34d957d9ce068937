#include "arch/events.h"
#include "arch/nodes.h"

const char *td_node_name(int node)
{
	static const char *const names[TD_NODES] = {
		"retiring",	  "bad_speculation",  "frontend_bound",	  "backend_bound",
		"smt_contention", "light_operations", "heavy_operations", "branch_mispredicts",
		"machine_clears", "fetch_latency",    "fetch_bandwidth",  "memory_bound",
		"core_bound",
	};

	return names[node];
}

const char *td_event_name(int event)
{
#define X(id, name) name,
	static const char *const names[] = {TD_EVENT_LIST(X)};
#undef X

	return names[event];
}
