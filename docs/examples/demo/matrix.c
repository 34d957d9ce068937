// SPDX-License-Identifier: MIT
/*
 * Sums a matrix. "matrix columns" walks down the columns, and is memory bound: every element is on
 * another cache line and page. "matrix rows" is the same with the two loops interchanged.
 */
#include <stdio.h>
#include <string.h>

#define SIZE 2048
#define PASSES 3

static unsigned int matrix[SIZE][SIZE];

/* Reading through volatile keeps the compiler from interchanging the loops itself. */
static unsigned int element(int row, int column)
{
	return *(volatile unsigned int *)&matrix[row][column];
}

__attribute__((noinline)) static unsigned int sum_by_columns(void)
{
	unsigned int sum = 0;

	for (int column = 0; column < SIZE; column++)
		for (int row = 0; row < SIZE; row++)
			sum += element(row, column);
	return sum;
}

__attribute__((noinline)) static unsigned int sum_by_rows(void)
{
	unsigned int sum = 0;

	for (int row = 0; row < SIZE; row++)
#pragma GCC unroll 4
		for (int column = 0; column < SIZE; column++)
			sum += element(row, column);
	return sum;
}

int main(int argc, char **argv)
{
	const char *order = argc == 2 ? argv[1] : "";
	unsigned int sum = 0;

	if (strcmp(order, "columns") != 0 && strcmp(order, "rows") != 0) {
		fputs("usage: matrix columns|rows\n", stderr);
		return 2;
	}
	memset(matrix, 1, sizeof(matrix));
	for (int pass = 0; pass < PASSES; pass++)
		sum += order[0] == 'c' ? sum_by_columns() : sum_by_rows();
	printf("%u\n", sum);
	return 0;
}
