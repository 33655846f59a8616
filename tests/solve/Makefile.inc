check_PROGRAMS += tests/solve/methods

solve_sample = tests/solve/sample.c tests/solve/sample.h
tests_solve_methods_SOURCES = tests/solve/methods.c $(solve_sample)
