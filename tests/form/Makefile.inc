check_PROGRAMS += \
	tests/form/contraction \
	tests/form/expressions \
	tests/form/graph \
	tests/form/includes \
	tests/form/interface \
	tests/form/language \
	tests/form/math \
	tests/form/meanings \
	tests/form/memory_faults \
	tests/form/mistakes \
	tests/form/mpfr \
	tests/form/random \
	tests/form/stock \
	tests/form/tangents

form_arguments = tests/form/arguments.c tests/form/arguments.h
form_trees = tests/form/duals.h tests/form/tree.h tests/form/tree_growth.c tests/form/tree_text.c \
	tests/form/tree_values.c
form_fixture = tests/form/fixture.c tests/form/fixture.h
tests_form_contraction_SOURCES = tests/form/contraction.c $(form_fixture)
tests_form_expressions_SOURCES = tests/form/expressions.c $(form_fixture)
tests_form_graph_SOURCES = tests/form/graph.c $(form_fixture)
tests_form_includes_SOURCES = tests/form/includes.c $(form_fixture)
tests_form_interface_SOURCES = tests/form/interface.c $(form_fixture)
tests_form_language_SOURCES = tests/form/language.c $(form_fixture)
tests_form_math_SOURCES = tests/form/math.c $(form_arguments)
tests_form_meanings_SOURCES = tests/form/meanings.c $(form_fixture)
tests_form_memory_faults_SOURCES = tests/form/memory_faults.c $(fault_sources)
tests_form_memory_faults_LDFLAGS = $(fault_flags)
tests_form_mistakes_SOURCES = tests/form/mistakes.c $(form_fixture)
tests_form_mpfr_SOURCES = tests/form/mpfr.c $(form_arguments)
tests_form_mpfr_CPPFLAGS = $(AM_CPPFLAGS) $(MPFR_CPPFLAGS)
tests_form_mpfr_LDADD = $(LDADD) $(MPFR_LIBS)
tests_form_random_SOURCES = tests/form/random.c $(form_fixture) $(form_trees)
tests_form_stock_SOURCES = tests/form/stock.c $(form_fixture)
tests_form_tangents_SOURCES = tests/form/tangents.c $(form_fixture)
