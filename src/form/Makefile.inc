libinternal_la_SOURCES += \
	src/form/advice.c \
	src/form/arithmetic.c \
	src/form/arithmetic.h \
	src/form/builtin_derivatives.c \
	src/form/builtin_scalars.c \
	src/form/builtin_shapes.c \
	src/form/builtin_sides.c \
	src/form/builtin_space.c \
	src/form/builtin_tensors.c \
	src/form/builtins.c \
	src/form/builtins.h \
	src/form/describe.c \
	src/form/describe.h \
	src/form/describe_blocks.c \
	src/form/describe_dot.c \
	src/form/describe_json.c \
	src/form/describe_results.c \
	src/form/describe_text.c \
	src/form/evaluate.c \
	src/form/evaluate.h \
	src/form/form.c \
	src/form/form.h \
	src/form/graph.c \
	src/form/graph.h \
	src/form/interpreter.c \
	src/form/interpreter.h \
	src/form/lexer.c \
	src/form/lexer.h \
	src/form/lower_expression.c \
	src/form/lower_form.c \
	src/form/lower_statements.c \
	src/form/lowering.h \
	src/form/order.c \
	src/form/parse_declaration.c \
	src/form/parse_expression.c \
	src/form/parse_form.c \
	src/form/parse_include.c \
	src/form/parse_integral.c \
	src/form/parser.h \
	src/form/residues.c \
	src/form/residues.h \
	src/form/resolve.c \
	src/form/script.c \
	src/form/script.h \
	src/form/simplify.c \
	src/form/stock.c \
	src/form/stock.h \
	src/form/stock_outputs.c \
	src/form/syntax.h \
	src/form/tensor.c \
	src/form/tensor.h \
	src/form/lumping.c \
	src/form/lumping.h \
	src/form/terms.c \
	src/form/terms.h \
	src/form/traits.c \
	src/form/transform.c \
	src/form/transform.h

stock_forms = \
	data/forms/advection-diffusion.form \
	data/forms/anisotropic-elasticity.form \
	data/forms/elasticity.form \
	data/forms/elastodynamics.form \
	data/forms/euler.form \
	data/forms/heat.form \
	data/forms/mass.form \
	data/forms/navier-stokes.form \
	data/forms/neohookean.form \
	data/forms/plane-stress-dynamics.form \
	data/forms/plane-stress.form \
	data/forms/plasticity.form \
	data/forms/poisson.form \
	data/forms/poisson-dg.form \
	data/forms/stokes.form \
	data/forms/thermoelasticity.form \
	data/forms/two-fluid.form
stock_parts = \
	data/forms/parts/gas.form \
	data/forms/parts/isotropic.form \
	data/forms/parts/loads.form

embedded += kernels/math.cl $(stock_forms) $(stock_parts)
dist_man_MANS += man/sumac-form.5 man/sumac_form.3

# The library has its own copies; these are for users to start from.
formsdir = $(pkgdatadir)/forms
forms_DATA = $(stock_forms)
formpartsdir = $(formsdir)/parts
formparts_DATA = $(stock_parts)

# The kernel generator.
libinternal_la_SOURCES += \
	src/form/kernel_contraction.c \
	src/form/kernel_contraction.h \
	src/form/kernel_emit.c \
	src/form/kernel_emit.h \
	src/form/kernel_functions.h \
	src/form/kernel_invariants.c \
	src/form/kernel_invariants.h \
	src/form/kernel_isotropy.c \
	src/form/kernel_isotropy.h \
	src/form/kernel_load.c \
	src/form/kernel_mapping.c \
	src/form/kernel_mapping.h \
	src/form/kernel_matrix.c \
	src/form/kernel_matrix.h \
	src/form/kernel_moments.c \
	src/form/kernel_moments.h \
	src/form/kernel_multilinear.c \
	src/form/kernel_point.c \
	src/form/kernel_point.h \
	src/form/kernel_records.c \
	src/form/kernel_source.c \
	src/form/kernel_source.h \
	src/form/kernel_table.c \
	src/form/kernel_table.h \
	src/form/kernel_tangent.c \
	src/form/kernel_tangent.h \
	src/form/kernel_terms.c \
	src/form/kernel_terms.h

embedded += kernels/form_element.cl

# The generator of stages.
libinternal_la_SOURCES += \
	src/form/stage_builder.h \
	src/form/stage_coefficients.c \
	src/form/stage_functions.c \
	src/form/stage_functions.h \
	src/form/stage_interpolants.c \
	src/form/stage_lines.c \
	src/form/stage_matrices.c \
	src/form/stage_point.c \
	src/form/stage_source.c \
	src/form/stage_source.h \
	src/form/stage_tables.c \
	src/form/stage_vectors.c

embedded += \
	kernels/prefetch.cl \
	kernels/stage_lanes.cl \
	kernels/stage_lattice.cl \
	kernels/stage_matrix.cl \
	kernels/stage_point.cl \
	kernels/stage_sum.cl \
	kernels/stage_task.cl \
	kernels/stage_vector.cl

libinternal_la_SOURCES += \
	src/form/stage_action.c \
	src/form/stage_action.h \
	src/form/stage_axes.c \
	src/form/stage_axes.h \
	src/form/stage_axes_text.c
embedded += kernels/stage_axes.cl
