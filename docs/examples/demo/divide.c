// SPDX-License-Identifier: MIT
/* Finds square roots by Newton's method. Each division waits for the last one: core bound. */
#include <stdio.h>

int main(void)
{
	double root = 1;

	for (int number = 1; number <= 10000000; number++)
		root = (root + number / root) / 2;
	printf("%.3f\n", root);
	return 0;
}
