check_PROGRAMS += tests/exact/sum
EXTRA_DIST += tests/exact/sum.cl

exact_reference = tests/exact/reference.c tests/exact/reference.h
tests_exact_sum_SOURCES = tests/exact/sum.c $(exact_reference)
