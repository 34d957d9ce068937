UNIT_SOURCES := $(wildcard tests/unit/*.c)
PRODUCT_OBJECTS := $(filter-out %/main.o,$(COMMAND_OBJECTS)) $(BUILD)/libtopdown.a

$(BUILD)/tests/unit: $(call objects,$(UNIT_SOURCES) $(MODEL_PIPELINE_SOURCES)) $(PRODUCT_OBJECTS)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $^ -lcriterion $(COMMAND_LIBS) $(LIBRARY_LIBS) -o $@
