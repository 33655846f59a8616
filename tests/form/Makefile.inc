check_PROGRAMS += \
	tests/form/math \
	tests/form/stock

form_fixture = tests/form/fixture.c tests/form/fixture.h
tests_form_stock_SOURCES = tests/form/stock.c $(form_fixture)
