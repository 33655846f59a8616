libinternal_la_SOURCES += \
	src/mesh/builder.c \
	src/mesh/builder.h \
	src/mesh/draft.c \
	src/mesh/draft.h \
	src/mesh/entities.c \
	src/mesh/entities.h \
	src/mesh/facets.c \
	src/mesh/facets.h \
	src/mesh/geometry.c \
	src/mesh/geometry.h \
	src/mesh/groups.c \
	src/mesh/groups.h \
	src/mesh/jacobian.c \
	src/mesh/jacobian.h \
	src/mesh/measure.c \
	src/mesh/mesh.c \
	src/mesh/mesh.h \
	src/mesh/number_map.c \
	src/mesh/number_map.h \
	src/mesh/ordering.c \
	src/mesh/ordering.h \
	src/mesh/repeats.c \
	src/mesh/repeats.h \
	src/mesh/sort.c \
	src/mesh/sort.h
