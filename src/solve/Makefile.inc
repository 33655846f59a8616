
libinternal_la_SOURCES += \
	src/solve/anatomy.c \
	src/solve/anatomy.h \
	src/solve/modes.c \
	src/solve/modes_arpack.c \
	src/solve/modes_pencil.c \
	src/solve/modes_pencil.h \
	src/solve/motions.c \
	src/solve/motions.h \
	src/solve/parts.c \
	src/solve/parts.h \
	src/solve/saddle.c \
	src/solve/saddle_apply.c \
	src/solve/saddle_blocks.c \
	src/solve/saddle_blocks.h \
	src/solve/saddle_field.c \
	src/solve/saddle_field.h \
	src/solve/saddle_mass.c \
	src/solve/saddle_schur.c \
	src/solve/saddle_schur.h \
	src/solve/supports.c \
	src/solve/supports.h \
	src/solve/supports_search.c \
	src/solve/supports_search.h
libinternal_la_SOURCES += \
	src/solve/bicgstab.c \
	src/solve/block_jacobi.c \
	src/solve/cg.c \
	src/solve/choice.c \
	src/solve/choice.h \
	src/solve/gmres.c \
	src/solve/jacobi.c \
	src/solve/krylov.c \
	src/solve/krylov.h \
	src/solve/minres.c \
	src/solve/near_null_space.c \
	src/solve/operator.c \
	src/solve/operator.h \
	src/solve/preconditioner.c \
	src/solve/preconditioner.h \
	src/solve/solve.c \
	src/solve/solver.c \
	src/solve/solver.h \
	src/solve/spectrum.c \
	src/solve/spectrum.h
embedded += kernels/block_jacobi.cl
dist_man_MANS += man/sumac_operator.3 man/sumac_preconditioner.3 man/sumac_solver.3
dist_man_MANS += man/sumac_modes.3
libinternal_la_SOURCES += src/solve/direct.c src/solve/direct_rows.c src/solve/direct_rows.h

libinternal_la_SOURCES += \
	src/solve/matrix_free.c \
	src/solve/matrix_free_coarse.c \
	src/solve/matrix_free_coarse.h \
	src/solve/matrix_free_multigrid.c \
	src/solve/matrix_free_pattern.c
dist_man_MANS += man/sumac_matrix_free.3

embedded += kernels/multigrid.cl kernels/multigrid_steps.h
libinternal_la_SOURCES += \
	src/solve/lapack.h \
	src/solve/multigrid.c \
	src/solve/multigrid.h \
	src/solve/multigrid_aggregates.c \
	src/solve/multigrid_aggregates.h \
	src/solve/multigrid_blocks.c \
	src/solve/multigrid_blocks.h \
	src/solve/multigrid_bottom.c \
	src/solve/multigrid_bottom.h \
	src/solve/multigrid_device.c \
	src/solve/multigrid_device.h \
	src/solve/multigrid_diagonal.c \
	src/solve/multigrid_galerkin.c \
	src/solve/multigrid_levels.c \
	src/solve/multigrid_orders.c \
	src/solve/multigrid_product.c \
	src/solve/multigrid_smoother.c \
	src/solve/multigrid_smoother.h \
	src/solve/multigrid_transfer.c \
	src/solve/multigrid_transfer.h
libinternal_la_SOURCES += \
	src/solve/load_steps.c \
	src/solve/mass_inverse.c \
	src/solve/mass_inverse.h \
	src/solve/model.c \
	src/solve/model.h \
	src/solve/model_evaluate.c \
	src/solve/model_problem.c \
	src/solve/newton.c \
	src/solve/stepper.c \
	src/solve/stepper.h \
	src/solve/stepper_explicit.c \
	src/solve/stepper_implicit.c
dist_man_MANS += man/sumac_model.3 man/sumac_stepper.3
