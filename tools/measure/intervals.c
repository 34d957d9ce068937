#include "tools/measure/intervals.h"
#include "tools/render/render.h"

static const struct {
	renderer *head, *rows;
} streamers[FORMATS] = {
	[FORMAT_TEXT] = {render_text_interval_head, render_text_intervals},
	[FORMAT_CSV] = {render_csv_head, render_csv_intervals},
};

static bool streams(const struct options *options, int format)
{
	return streamers[format].rows && options->outputs[format].in_place;
}

void intervals_open(struct session *session)
{
	const struct options *options = session->options;

	for (int format = FORMAT_TEXT; format <= FORMAT_HTML; format++) {
		if (streams(options, format) && !session->latest)
			session->latest = allocate(1, sizeof(*session->latest));
		else if (options->outputs[format].path && !streams(options, format))
			session->interval = 1;
	}
}

static void stream(struct session *session, struct interval interval)
{
	const struct table *whole = session->table;
	struct table view = {
		.source = whole->source,
		.extras = {whole->extras.at, whole->extras.count},
		.cores = {whole->cores.at, whole->cores.count},
		.runs = {whole->runs.at, 1},
		.intervals = {&interval, 1},
		.entries = session->latest->entries,
	};
	struct result result;

	result_derive(&result, &view, 0, (int)session->options->counting.level);
	for (int format = 0; format < FORMATS; format++) {
		struct output *output = &session->options->outputs[format];

		if (!streams(session->options, format))
			continue;
		if (!output->streamed)
			streamers[format].head(output->stream, &result);
		output->streamed = true;
		streamers[format].rows(output->stream, &result);
		fflush(output->stream);
	}
	result_free(&result);
	table_drop_entries(session->latest);
}

void intervals_end_one(struct session *session, double start, double end)
{
	struct output *prometheus = &session->options->outputs[FORMAT_PROMETHEUS];

	if (session->latest)
		stream(session, (struct interval){start, end});
	if (session->interval) {
		vec_push(&session->table->intervals, {start, end});
		session->interval++;
	}
	if (prometheus->path && !prometheus->in_place) {
		struct result result;

		result_derive(&result, session->table, MEAN_OF_RUNS,
			      (int)session->options->counting.level);
		render_prometheus(output_begin(prometheus), &result);
		output_end(prometheus);
		result_free(&result);
	}
}

void intervals_close(struct session *session)
{
	free(session->latest);
	session->latest = NULL;
}
