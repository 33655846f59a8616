libinternal_la_SOURCES += \
	src/mesh/box.c \
	src/mesh/builder.c \
	src/mesh/builder.h \
	src/mesh/capacity.c \
	src/mesh/capacity.h \
	src/mesh/cells.c \
	src/mesh/draft.c \
	src/mesh/draft.h \
	src/mesh/entities.c \
	src/mesh/entities.h \
	src/mesh/facets.c \
	src/mesh/facets.h \
	src/mesh/facets_index.c \
	src/mesh/facets_index.h \
	src/mesh/facets_interior.c \
	src/mesh/from_arrays.c \
	src/mesh/from_arrays.h \
	src/mesh/from_arrays_build.c \
	src/mesh/from_arrays_groups.c \
	src/mesh/geometry.c \
	src/mesh/geometry.h \
	src/mesh/groups.c \
	src/mesh/groups.h \
	src/mesh/high_order.c \
	src/mesh/high_order.h \
	src/mesh/jacobian.c \
	src/mesh/jacobian.h \
	src/mesh/measure.c \
	src/mesh/mesh.c \
	src/mesh/mesh.h \
	src/mesh/midpoints.c \
	src/mesh/midpoints.h \
	src/mesh/node_key.c \
	src/mesh/node_key.h \
	src/mesh/number_map.c \
	src/mesh/number_map.h \
	src/mesh/ordering.c \
	src/mesh/ordering.h \
	src/mesh/parent_maps.c \
	src/mesh/parent_maps.h \
	src/mesh/refine.c \
	src/mesh/repeats.c \
	src/mesh/repeats.h \
	src/mesh/sort.c \
	src/mesh/sort.h

dist_man_MANS += man/sumac_mesh.3 man/sumac_mesh_builder.3
