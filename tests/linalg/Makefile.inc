check_PROGRAMS += \
	tests/linalg/invariants \
	tests/linalg/market \
	tests/linalg/storage \
	tests/linalg/values

linalg_sample = tests/linalg/sample.c tests/linalg/sample.h
tests_linalg_invariants_SOURCES = tests/linalg/invariants.c $(linalg_sample)
tests_linalg_market_SOURCES = tests/linalg/market.c $(linalg_sample)
tests_linalg_storage_SOURCES = tests/linalg/storage.c $(linalg_sample)
