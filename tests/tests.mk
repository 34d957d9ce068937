UNIT_SOURCES := $(wildcard tests/unit/*.c)
PRODUCT_OBJECTS := $(filter-out %/main.o,$(COMMAND_OBJECTS)) $(BUILD)/libtopdown.a

$(BUILD)/tests/unit: $(call objects,$(UNIT_SOURCES) $(MODEL_PIPELINE_SOURCES)) $(PRODUCT_OBJECTS)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $^ -lcriterion $(COMMAND_LIBS) $(LIBRARY_LIBS) -o $@

# Programs with known answers, and the manual's examples. One named *_static.c is linked so.
PROGRAM_SOURCES := $(wildcard tests/programs/*.c docs/examples/*.c docs/examples/*.cpp docs/examples/demo/*.c)
PROGRAMS := $(addprefix $(BUILD)/tests/programs/,$(basename $(notdir $(PROGRAM_SOURCES))))
LINK_LIBRARY = -L$(BUILD) -Wl,-rpath,'$$ORIGIN/../..',--as-needed -ltopdown -lm

define program_rule
$(BUILD)/tests/programs/%: $(1)/%.c $(BUILD)/libtopdown.so $(wildcard tests/programs/*.h)
	@mkdir -p $$(@D)
	$$(COMPILE) $$(LDFLAGS) $$< $$(if $$(filter %_static,$$*),-static,$$(LINK_LIBRARY)) -o $$@
endef
$(foreach folder,tests/programs docs/examples docs/examples/demo,$(eval $(call program_rule,$(folder))))

$(BUILD)/tests/programs/%: docs/examples/%.cpp $(BUILD)/libtopdown.so
	@mkdir -p $(@D)
	$(CXX) -std=c++11 -Wall -Wextra -Iinclude -pthread $(CFLAGS) $(LDFLAGS) $< $(LINK_LIBRARY) -o $@

# The static library in a plugin, which unlike the shared one really is unloaded.
$(BUILD)/tests/programs/plugin.so: $(BUILD)/libtopdown.a
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) -shared -Wl,--whole-archive $< -Wl,--no-whole-archive $(LIBRARY_LIBS) -o $@

.PHONY: programs
programs: all $(PROGRAMS) $(BUILD)/tests/programs/plugin.so
