check_PROGRAMS += tests/model/model

tests_model_model_SOURCES = \
	tests/model/failures.c \
	tests/model/faults.c \
	tests/model/faults.h \
	tests/model/fixture.c \
	tests/model/fixture.h \
	tests/model/model.c \
	tests/model/orders.c \
	tests/model/own.c \
	tests/model/steady.c \
	tests/model/transient.c \
	$(fault_sources)
tests_model_model_LDFLAGS = $(fault_flags)
