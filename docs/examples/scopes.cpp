// Regions in C++, and a program that prints its own results.
#include <algorithm>
#include <cstdio>
#include <thread>
#include <topdown.h>
#include <vector>

static void sort_numbers(unsigned seed)
{
	TOPDOWN_SCOPE("job");
	std::vector<unsigned> numbers(100000);

	for (unsigned &number : numbers)
		number = seed = seed * 1664525 + 1013904223;

	TOPDOWN_SCOPE("sort");
	std::sort(numbers.begin(), numbers.end());
}

int main()
{
	topdown_error error = TOPDOWN_INIT(topdown_error);
	topdown_row row = TOPDOWN_INIT(topdown_row);
	topdown_snapshot *snapshot;

	if (topdown_status(&error))
		std::fprintf(stderr, "Only calls are counted: %s\n", error.message);

	std::thread other(sort_numbers, 1);

	sort_numbers(2);
	other.join();
	if (topdown_snapshot_take(&snapshot))
		return 1;
	for (size_t i = 1; topdown_snapshot_row(snapshot, i, &row) == 0 && row.depth; i++) {
		std::printf("%*s%s: %llu calls", 2 * static_cast<int>(row.depth - 1), "", row.name,
			    static_cast<unsigned long long>(row.calls));
		if (!row.inclusive->reason)
			std::printf(", %.0f%% backend bound", 100 * row.inclusive->backend_bound);
		std::putchar('\n');
	}
	topdown_snapshot_free(snapshot);
}
