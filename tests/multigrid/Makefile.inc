check_PROGRAMS += tests/multigrid/multigrid

tests_multigrid_multigrid_SOURCES = \
	tests/multigrid/bits.c \
	tests/multigrid/cycle.c \
	tests/multigrid/failures.c \
	tests/multigrid/fixture.c \
	tests/multigrid/fixture.h \
	tests/multigrid/multigrid.c \
	tests/multigrid/rates.c \
	$(solve_sample) \
	$(fault_sources)
tests_multigrid_multigrid_LDFLAGS = $(fault_flags)
