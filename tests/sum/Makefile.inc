check_PROGRAMS += tests/sum/banks tests/sum/passes
EXTRA_DIST += tests/sum/stored_element.cl

tests_sum_passes_SOURCES = tests/sum/passes.c tests/sum/random_sums.c tests/sum/random_sums.h
