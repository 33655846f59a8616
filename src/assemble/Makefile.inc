libinternal_la_SOURCES += \
	src/assemble/binding.c \
	src/assemble/binding.h \
	src/assemble/form_plan.c \
	src/assemble/form_plan.h \
	src/assemble/group_nodes.c \
	src/assemble/integral.c \
	src/assemble/node_arrays.c \
	src/assemble/options.c \
	src/assemble/options.h \
	src/assemble/plan.c \
	src/assemble/plan.h \
	src/assemble/planner.c \
	src/assemble/planner.h \
	src/assemble/position.c \
	src/assemble/position.h \
	src/assemble/problem.c \
	src/assemble/problem.h \
	src/assemble/regions.c \
	src/assemble/regions.h \
	src/assemble/selection.c \
	src/assemble/selection.h \
	src/assemble/settings.c

libinternal_la_SOURCES += src/assemble/sum_plan.c
