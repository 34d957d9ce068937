# The assembler embeds these, so the compiler does not list them as dependencies.
$(BUILD)/obj/tools/render/html_parts.o: tools/render/html.css tools/render/html.js
