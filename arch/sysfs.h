/* The kernel's one-line files, and its lists of processors. */
#ifndef ARCH_SYSFS_H
#define ARCH_SYSFS_H

#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

#define TD_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Reads the start of the file at the formatted path, less a final newline. */
TD_PRINTF(3) bool td_read_text(char *text, size_t size, const char *path, ...);

/* Decimal, or hexadecimal after 0x. `absent` if there is no such file. */
TD_PRINTF(2) long td_read_number(long absent, const char *path, ...);

enum {
	TD_MAX_CPUS = 8192
};

/* Fits sched_getaffinity(). */
struct td_cpus {
	cpu_set_t sets[TD_MAX_CPUS / CPU_SETSIZE];
};

static inline bool td_cpus_has(const struct td_cpus *cpus, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(*cpus), cpus->sets);
}

/* Takes a list such as "0-3,8". */
bool td_cpus_parse(struct td_cpus *cpus, const char *list);

bool td_online_cpus(struct td_cpus *cpus);

/* The first one after `cpu`, or -1. */
int td_cpus_next(const struct td_cpus *cpus, int cpu);

#define for_each_cpu(cpu, cpus)                                                                    \
	for (int cpu = td_cpus_next(cpus, -1); (cpu) >= 0; (cpu) = td_cpus_next(cpus, cpu))

#endif
