# The demanglers, which exist only as a static library.
COMMAND_LIBS += -liberty
