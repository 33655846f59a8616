check_PROGRAMS += \
	tests/linalg/invariants \
	tests/linalg/market \
	tests/linalg/matrix_misuse \
	tests/linalg/matrix_update \
	tests/linalg/memory_faults \
	tests/linalg/product \
	tests/linalg/storage \
	tests/linalg/values

linalg_sample = tests/linalg/sample.c tests/linalg/sample.h
tests_linalg_invariants_SOURCES = tests/linalg/invariants.c $(linalg_sample)
tests_linalg_market_SOURCES = tests/linalg/market.c $(linalg_sample)
tests_linalg_matrix_misuse_SOURCES = tests/linalg/matrix_misuse.c $(linalg_sample)
tests_linalg_matrix_update_SOURCES = tests/linalg/matrix_update.c $(linalg_sample)
tests_linalg_memory_faults_SOURCES = tests/linalg/memory_faults.c $(linalg_sample) $(fault_sources)
tests_linalg_memory_faults_LDFLAGS = $(fault_flags)
tests_linalg_product_SOURCES = tests/linalg/product.c $(linalg_sample)
tests_linalg_storage_SOURCES = tests/linalg/storage.c $(linalg_sample)
