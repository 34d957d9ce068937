/* --max-growth. */
#include "tools/compare/words.h"
#include "tools/table/verdict.h"
#include <math.h>

struct gate gate_parse(const char *text)
{
	size_t length = strcspn(text, "=");
	char *name = must(strndup(text, length)), *end;
	const char *number = text + length + !!text[length];
	struct gate gate = {strcasecmp(name, "slots") == 0 ? SLOTS : node_named(name),
			    strtod(number, &end) / 100};

	free(name);
	if (gate.quantity < 0)
		fail("--max-growth takes slots or a node, such as backend_bound=5%%, not '%s'",
		     text);
	/* Without the sign, 0.05 could be meant as 5%. */
	if (end == number || strcmp(end, "%") != 0 || !(gate.limit >= 0 && isfinite(gate.limit)))
		fail("--max-growth takes a percentage of 0%% or more, such as %s=5%%, not '%s'",
		     quantity_name(gate.quantity), text);
	return gate;
}

enum gate_state gate_state(const struct comparison *comparison, const struct gate *gate)
{
	const struct change *change = &comparison->total[gate->quantity];

	if (comparison->by_shares || comparison->outcome == NOT_COMPARABLE ||
	    isnan(change->strict_margin))
		return GATE_UNDECIDED;
	return change->clear && part_of_base(comparison, change->delta - change->strict_margin) >
					gate->limit
		       ? GATE_TRIPPED
		       : GATE_PASSED;
}

static const char *why_undecided(const struct comparison *comparison, const struct gate *gate)
{
	if (comparison->by_shares)
		return "the slots of different processors do not compare";
	if (isnan(comparison->total[gate->quantity].delta))
		return "it was not measured on both sides";
	return comparison->outcome == NOT_COMPARABLE ? "there is no verdict on slots"
						     : "one hardware run cannot tell";
}

char *gate_sentence(const struct comparison *comparison, const struct gate *gate)
{
	enum gate_state state = gate_state(comparison, gate);
	double growth = part_of_base(comparison, comparison->total[gate->quantity].delta);
	const char *name = quantity_name(gate->quantity);

	if (state == GATE_UNDECIDED)
		return format_text("UNDECIDED %s=%g%%: %s.", name, 100 * gate->limit,
				   why_undecided(comparison, gate));
	return format_text("%s %s=%g%%: %s of the base's %sslots%s.",
			   state == GATE_TRIPPED ? "FAILED" : "Passed", name, 100 * gate->limit,
			   signed_percent(comparison, growth).text,
			   comparison->estimate ? "estimated " : "",
			   state == GATE_PASSED && growth > gate->limit
				   ? ", which noise could have taken over the limit"
				   : "");
}
