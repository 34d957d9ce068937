// SPDX-License-Identifier: MIT
#include "prefetch.h"

#define STREAM_REACH 2 /* lines, either way */

uint32_t prefetch_stride(struct prefetcher *prefetcher, uint64_t pc, uint64_t address)
{
	struct stride *stride = &prefetcher->strides[(pc ^ pc >> 8) % PREFETCH_STRIDES];
	int64_t step = (int64_t)(address - stride->address), limit = prefetcher->stride_limit;
	uint32_t confidence = stride->confidence;

	stride->address = address;
	if (step == stride->step && step && step >= -limit && step <= limit) {
		stride->confidence += confidence < PREFETCH_CONFIDENT;
		return confidence;
	}
	/* One jump, as to the next row of a matrix, does not make it forget the step. */
	if (!confidence)
		stride->step = step;
	stride->confidence /= 2;
	return 0;
}

uint32_t prefetch_stream(struct prefetcher *prefetcher, uint64_t line)
{
	for (int i = 0; i < PREFETCH_STREAMS; i++) {
		struct stream *stream = &prefetcher->streams[i];

		if (line - stream->line + STREAM_REACH > 2ULL * STREAM_REACH)
			continue;
		stream->confidence += stream->confidence < PREFETCH_CONFIDENT;
		stream->line = line;
		return stream->confidence;
	}
	prefetcher->streams[prefetcher->oldest_stream++ % PREFETCH_STREAMS] =
		(struct stream){.line = line};
	return 0;
}
