check_PROGRAMS += \
	tests/form/expressions \
	tests/form/graph \
	tests/form/interface \
	tests/form/language \
	tests/form/math \
	tests/form/stock

form_fixture = tests/form/fixture.c tests/form/fixture.h
tests_form_expressions_SOURCES = tests/form/expressions.c $(form_fixture)
tests_form_graph_SOURCES = tests/form/graph.c $(form_fixture)
tests_form_interface_SOURCES = tests/form/interface.c $(form_fixture)
tests_form_language_SOURCES = tests/form/language.c $(form_fixture)
tests_form_stock_SOURCES = tests/form/stock.c $(form_fixture)
