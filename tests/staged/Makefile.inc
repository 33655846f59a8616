check_PROGRAMS += \
	tests/staged/against_fused \
	tests/staged/coupled \
	tests/staged/outputs \
	tests/staged/raised_order \
	tests/staged/reassembly \
	tests/staged/regions

staged_flow_sources = tests/staged/flow.c tests/staged/flow.h
tests_staged_against_fused_SOURCES = tests/staged/against_fused.c $(staged_flow_sources)
tests_staged_against_fused_LDADD = $(assemble_test_libraries)
tests_staged_coupled_SOURCES = tests/staged/coupled.c $(staged_flow_sources)
tests_staged_coupled_LDADD = $(assemble_test_libraries)
tests_staged_outputs_LDADD = $(assemble_test_libraries)
tests_staged_raised_order_LDADD = $(assemble_test_libraries)
tests_staged_reassembly_SOURCES = tests/staged/reassembly.c $(staged_flow_sources) $(fault_sources)
tests_staged_reassembly_LDFLAGS = $(fault_flags)
tests_staged_reassembly_LDADD = $(assemble_test_libraries)
tests_staged_regions_LDADD = $(assemble_test_libraries)
