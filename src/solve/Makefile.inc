
libinternal_la_SOURCES += \
	src/solve/anatomy.c \
	src/solve/anatomy.h
libinternal_la_SOURCES += \
	src/solve/bicgstab.c \
	src/solve/cg.c \
	src/solve/choice.c \
	src/solve/choice.h \
	src/solve/gmres.c \
	src/solve/jacobi.c \
	src/solve/krylov.c \
	src/solve/krylov.h \
	src/solve/minres.c \
	src/solve/operator.c \
	src/solve/operator.h \
	src/solve/preconditioner.c \
	src/solve/preconditioner.h \
	src/solve/solve.c \
	src/solve/solver.c \
	src/solve/solver.h
libinternal_la_SOURCES += src/solve/direct.c

libinternal_la_SOURCES += src/solve/matrix_free.c
