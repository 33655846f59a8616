check_PROGRAMS += tests/free/operator

tests_free_operator_SOURCES = \
	tests/free/comparison.c \
	tests/free/comparison.h \
	tests/free/operator.c \
	tests/free/solves.c \
	tests/free/use.c \
	$(fault_sources)
tests_free_operator_LDFLAGS = $(fault_flags)
tests_free_operator_LDADD = $(stock_test_libraries)
