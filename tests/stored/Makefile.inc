stored_fixture = tests/stored/fixture.c tests/stored/fixture.h

check_PROGRAMS += \
	tests/stored/sums

tests_stored_sums_SOURCES = tests/stored/sums.c $(stored_fixture)
