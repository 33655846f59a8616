check_PROGRAMS += tests/post/results

tests_post_results_SOURCES = \
	tests/post/fixture.c \
	tests/post/fixture.h \
	tests/post/probes.c \
	tests/post/reactions.c \
	tests/post/recovery.c \
	tests/post/results.c \
	$(fault_sources)
tests_post_results_LDFLAGS = $(fault_flags)
tests_post_results_LDADD = $(assemble_test_libraries)
