check_PROGRAMS += tests/solve/failures tests/solve/methods tests/solve/solver

solve_sample = tests/solve/sample.c tests/solve/sample.h
tests_solve_failures_SOURCES = tests/solve/failures.c $(solve_sample) $(fault_sources)
tests_solve_failures_LDFLAGS = $(fault_flags)
tests_solve_methods_SOURCES = tests/solve/methods.c $(solve_sample)
tests_solve_solver_SOURCES = tests/solve/solver.c $(solve_sample)
