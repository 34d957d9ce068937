// SPDX-License-Identifier: MIT
/* Checksums a small buffer in independent lanes. Little gets in its way, so most slots retire. */
#include <stdio.h>

#define WORDS 2048

static volatile unsigned int words[WORDS];

int main(void)
{
	unsigned int a = 0, b = 0, c = 0, d = 0;

	for (unsigned int i = 0; i < WORDS; i++)
		words[i] = i * i;
	for (int pass = 0; pass < 30000; pass++) {
		for (int i = 0; i < WORDS; i += 4) {
			a += words[i] ^ 0x11;
			b += words[i + 1] ^ 0x22;
			c += words[i + 2] ^ 0x33;
			d += words[i + 3] ^ 0x44;
		}
	}
	printf("%08x\n", a ^ b ^ c ^ d);
	return 0;
}
