check_PROGRAMS += \
	tests/step/functionals \
	tests/step/history \
	tests/step/loop \
	tests/step/lumping \
	tests/step/weights

tests_step_functionals_LDADD = $(assemble_test_libraries)
tests_step_history_LDADD = $(assemble_test_libraries)
tests_step_loop_SOURCES = tests/step/loop.c $(fault_sources)
tests_step_loop_LDFLAGS = $(fault_flags)
tests_step_loop_LDADD = $(assemble_test_libraries)
tests_step_lumping_LDADD = $(assemble_test_libraries)
tests_step_weights_LDADD = $(assemble_test_libraries)
EXTRA_DIST += tests/step/refusal.h
