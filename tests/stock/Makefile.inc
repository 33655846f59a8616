check_PROGRAMS += \
	tests/stock/against_dolfinx \
	tests/stock/checksums \
	tests/stock/gases \
	tests/stock/jacobians \
	tests/stock/outputs \
	tests/stock/solids \
	tests/stock/transport
shell_tests += tests/stock/manual.sh

check_LTLIBRARIES += tests/stock/libfixture.la
tests_stock_libfixture_la_SOURCES = \
	tests/stock/cases.c tests/stock/cases.h \
	tests/stock/fixture.c tests/stock/fixture.h

stock_test_libraries = tests/stock/libfixture.la $(assemble_test_libraries)
tests_stock_against_dolfinx_LDADD = $(stock_test_libraries)
tests_stock_checksums_LDADD = $(stock_test_libraries)
tests_stock_gases_LDADD = $(stock_test_libraries)
tests_stock_jacobians_LDADD = $(stock_test_libraries)
tests_stock_outputs_LDADD = $(stock_test_libraries)
tests_stock_solids_LDADD = $(stock_test_libraries)
tests_stock_transport_LDADD = $(stock_test_libraries)

EXTRA_DIST += tests/stock/checksums.tsv tests/stock/dolfinx.tsv tests/stock/record_dolfinx.py
