# Writes an invented saved run that has only breakdowns. Set any of these with -v:
#   runs, regions   how many (1, 2)
#   work, stalls    the last region's retiring and backend-bound slots, in millions (300, 500)
#   noise, seed     how far a run's slots stray, as a part of them (0.01), and in which way (1)
#   width           slots a cycle (4)
#   source, scope, processor

function breakdown(retiring, backend, others, slots) {
	slots = retiring + backend + others
	return sprintf("\"slots\":%.0f,\"cycles\":%.0f,\"coverage\":1,\"rounding_error\":0," \
		"\"retiring\":%.9f,\"bad_speculation\":%.9f,\"frontend_bound\":%.9f," \
		"\"backend_bound\":%.9f", slots * 1e6, slots * 1e6 / width, retiring / slots,
		others / slots / 2, others / slots / 2, backend / slots)
}

function given(value, otherwise) {
	return value == "" ? otherwise : value
}

BEGIN {
	runs = given(runs, 1); regions = given(regions, 2); width = given(width, 4)
	work = given(work, 300); stalls = given(stalls, 500); noise = given(noise, 0.01)
	rest = regions - 1
	printf "{\"format\":1,\"source\":\"%s\",\"scope\":\"%s\",\"command\":[\"./app\"],\n",
		given(source, "hardware"), given(scope, "user")
	printf "\"machine\":{\"processor\":\"%s\"},\n", given(processor, "Invented")
	printf "\"total\":{%s},\n\"regions\":[\n",
		breakdown(work + 100 * rest, stalls + 50 * rest, 200 + 50 * rest)
	for (i = 1; i <= rest; i++)
		printf "{\"name\":\"step %d\",\"calls\":1,%s},\n", i, breakdown(100, 50, 50)
	printf "{\"name\":\"solve\",\"calls\":1,%s}],\n\"runs\":[", breakdown(work, stalls, 200)
	for (i = 1; runs > 1 && i <= runs; i++) {
		stray = 1 + noise * sin(2.4 * i + given(seed, 1))
		printf "%s\n{\"wall_seconds\":%.4f,%s}", (i > 1 ? "," : ""), stray,
			breakdown(stray * (work + 100 * rest), stray * (stalls + 50 * rest),
				stray * (200 + 50 * rest))
	}
	print "]}"
}
