check_PROGRAMS += tests/saddle/blocks tests/saddle/modes tests/saddle/supports

saddle_system = tests/saddle/system.c tests/saddle/system.h
tests_saddle_supports_SOURCES = tests/saddle/supports.c $(saddle_system)
tests_saddle_supports_LDADD = $(assemble_test_libraries)
tests_saddle_blocks_SOURCES = tests/saddle/blocks.c $(saddle_system)
tests_saddle_blocks_LDADD = $(assemble_test_libraries)
tests_saddle_modes_SOURCES = tests/saddle/modes.c $(saddle_system)
tests_saddle_modes_LDADD = $(assemble_test_libraries)
