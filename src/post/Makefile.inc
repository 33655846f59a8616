libinternal_la_SOURCES += \
	src/post/cell_tools.c \
	src/post/cell_tools.h \
	src/post/cell_tree.c \
	src/post/cell_tree.h \
	src/post/fit.c \
	src/post/fit.h \
	src/post/formulas.c \
	src/post/formulas.h \
	src/post/leeway.c \
	src/post/leeway.h \
	src/post/materials.c \
	src/post/materials.h \
	src/post/nearest.c \
	src/post/nearest.h \
	src/post/pack.c \
	src/post/pack.h \
	src/post/probe.c \
	src/post/queries.c \
	src/post/reaction.c \
	src/post/recovery.c \
	src/post/recovery.h \
	src/post/results.c \
	src/post/results.h \
	src/post/sampling.c \
	src/post/sampling.h \
	src/post/snapshot.c \
	src/post/snapshot.h

dist_man_MANS += man/sumac_results.3
