libinternal_la_SOURCES += \
	src/mesh/builder.h \
	src/mesh/facets.h \
	src/mesh/geometry.h \
	src/mesh/groups.h \
	src/mesh/mesh.h \
	src/mesh/ordering.h
