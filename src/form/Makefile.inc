libinternal_la_SOURCES += \
	src/form/evaluate.h \
	src/form/form.h \
	src/form/graph.h \
	src/form/transform.h
