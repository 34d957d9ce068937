// SPDX-License-Identifier: MIT
/* Takes a random walk. No predictor foresees a coin toss, so most slots go to bad speculation. */
#include <stdint.h>
#include <stdio.h>

int main(void)
{
	/* Being volatile, they cannot be updated without a branch. */
	volatile int left = 0, right = 0;
	uint64_t random = 1;

	for (int step = 0; step < 10000000; step++) {
		random = random * 6364136223846793005ULL + 1;
		if (random >> 63)
			left++;
		else
			right += 2;
	}
	printf("%d\n", right / 2 - left);
	return 0;
}
