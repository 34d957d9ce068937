# `make fuzz` runs each reader under libFuzzer for FUZZ_SECONDS. What it finds lands in $(FUZZ).

FUZZ := $(BUILD)/fuzz
FUZZ_SECONDS ?= 60
FUZZ_COMPILE = clang $(LANGUAGE) $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all
FUZZ_SOURCES := tests/fuzz/draw.c topdown/sum.c topdown/breakdown.c \
	$(filter-out %/action.c %/report.c,$(wildcard arch/*.c tools/base/*.c tools/table/*.c \
		tools/read/*.c tools/compare/*.c)) \
	$(wildcard $(addprefix tools/render/,text*.c terminal.c json.c csv.c sheet.c markdown.c html*.c))
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(FUZZ)/obj/%.o)

$(FUZZ)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_COMPILE) -MMD -MP -c $< -o $@

$(FUZZ)/saved $(FUZZ)/perf_stat: $(FUZZ)/%: $(FUZZ)/obj/tests/fuzz/%.o $(FUZZ_OBJECTS)
	$(FUZZ_COMPILE) $^ -ljansson -lm -o $@

FUZZ_OPTIONS = -max_total_time=$(FUZZ_SECONDS) -timeout=10 -max_len=8192 -artifact_prefix=$(FUZZ)/

.PHONY: fuzz
fuzz: $(FUZZ)/saved $(FUZZ)/perf_stat
	@mkdir -p $(FUZZ)/saved-corpus $(FUZZ)/perf_stat-corpus
	cp tests/data/*.json $(FUZZ)/saved-corpus
	awk -v runs=2 -f tests/data/make-run.awk >$(FUZZ)/saved-corpus/breakdowns.json
	$(FUZZ)/saved $(FUZZ_OPTIONS) $(FUZZ)/saved-corpus
	$(FUZZ)/perf_stat $(FUZZ_OPTIONS) $(FUZZ)/perf_stat-corpus $(wildcard tests/data/perf-stat*)

-include $(FUZZ_OBJECTS:.o=.d)
