stored_fixture = tests/stored/fixture.c tests/stored/fixture.h

check_PROGRAMS += \
	tests/stored/connectivity \
	tests/stored/memory_faults \
	tests/stored/plan \
	tests/stored/sums

tests_stored_connectivity_SOURCES = tests/stored/connectivity.c $(stored_fixture)
tests_stored_memory_faults_SOURCES = tests/stored/memory_faults.c $(stored_fixture) $(fault_sources)
tests_stored_memory_faults_LDFLAGS = $(fault_flags)
tests_stored_plan_SOURCES = tests/stored/plan.c $(stored_fixture)
tests_stored_sums_SOURCES = tests/stored/sums.c $(stored_fixture)
