check_PROGRAMS += \
	tests/misuse/arguments \
	tests/misuse/form_faults \
	tests/misuse/loop_faults \
	tests/misuse/vector_faults

tests_misuse_form_faults_SOURCES = tests/misuse/form_faults.c $(fault_sources)
tests_misuse_form_faults_LDFLAGS = $(fault_flags)
tests_misuse_loop_faults_SOURCES = tests/misuse/loop_faults.c $(fault_sources)
tests_misuse_loop_faults_LDFLAGS = $(fault_flags)
tests_misuse_vector_faults_SOURCES = tests/misuse/vector_faults.c $(fault_sources)
tests_misuse_vector_faults_LDFLAGS = $(fault_flags)

tests_misuse_arguments_SOURCES = \
	tests/misuse/arguments.c \
	tests/misuse/arguments.h \
	tests/misuse/objects.c \
	$(fault_sources)
nodist_tests_misuse_arguments_SOURCES = tests/misuse/calls.c
tests_misuse_arguments_LDFLAGS = $(fault_flags)

tests/misuse/calls.c: tests/misuse/calls.awk tests/misuse/arguments.txt declarations.txt
	$(AM_V_GEN)$(MKDIR_P) tests/misuse && $(AWK) -f $(srcdir)/tests/misuse/calls.awk \
		$(srcdir)/tests/misuse/arguments.txt declarations.txt >$@.tmp && mv $@.tmp $@
EXTRA_DIST += tests/misuse/arguments.txt tests/misuse/calls.awk
CLEANFILES += tests/misuse/calls.c
