! Each way in which the Fortran module passes an argument or a result.
module callbacks
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr
  use sumac
  implicit none

contains

  ! The operator whose diagonal is `data`.
  integer(c_int) function multiply(data, x, y) bind(c)
    type(c_ptr), value :: data
    type(sumac_vector), value :: x, y
    real(c_double), pointer :: diagonal(:)
    real(c_double) :: values(3)

    call c_f_pointer(data, diagonal, [3])
    multiply = sumac_vector_read(x, values, 3_c_int64_t)
    if (multiply == SUMAC_OK) multiply = sumac_vector_write(y, diagonal * values, 3_c_int64_t)
  end function

  ! Stops the work once it has run for `data` iterations.
  integer(c_int) function watch(data, stage, iteration, residual) bind(c)
    type(c_ptr), value :: data
    integer(c_int), value :: stage
    integer(c_int64_t), value :: iteration
    real(c_double), value :: residual
    integer(c_int64_t), pointer :: limit

    call c_f_pointer(data, limit)
    watch = SUMAC_OK
    if (stage == SUMAC_STAGE_LINEAR .and. iteration >= limit .and. residual > 1d-3) &
      watch = SUMAC_ERROR_UNSUPPORTED
  end function

end module

program module_test
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_funloc, c_loc, c_null_funptr
  use callbacks
  use sumac
  implicit none
  integer, parameter :: long = c_int64_t
  real(c_double), parameter :: corners(2, 4) = reshape([0, 0, 2, 0, 2, 1, 0, 1], [2, 4])
  integer(long), parameter :: triangles(3, 2) = reshape([1, 2, 3, 1, 3, 4], [3, 2])
  type(sumac_context) :: context
  type(sumac_mesh_builder) :: builder
  type(sumac_mesh) :: mesh, nothing
  character(len=:), allocatable :: name
  character(len=20) :: padded
  integer(long) :: count, spaced(12)
  integer(long), pointer :: numbers(:)
  real(c_double) :: area
  integer :: tests, status

  tests = 0
  call must(sumac_context_create(context))
  call ok(sumac_cell_type_name(SUMAC_CELL_HEX27) == 'hex27', 'a constant in and a string out')
  call ok(len(sumac_context_device_name(context)) == 0, 'NULL is the empty string')

  padded = 'left'
  call must(sumac_mesh_builder_create(context, 2, 1_long, builder))
  call must(sumac_mesh_builder_add_nodes(builder, 4_long, coordinates=corners))
  call must(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_TRI3, 2_long, cell_nodes=triangles))
  call must(sumac_mesh_builder_group_nodes(builder, padded, 2_long, [1_long, 4_long]))
  call must(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, mesh))
  call must(sumac_mesh_measure(mesh, area))
  call ok(abs(area - 2) < 1d-14, 'arrays of rank 2 in, absent arrays, and a number out')

  call must(sumac_mesh_group(mesh, 0, name, count=count))
  call ok(name == 'left' .and. len(name) == 4 .and. count == 2, 'a string loses its padding')

  spaced = -1
  call must(sumac_mesh_copy_cells(mesh, SUMAC_CELL_TRI3, 2_long, cell_nodes=spaced(1:11:2)))
  call ok(all(spaced(1::2) == [0, 1, 2, 0, 2, 3]) .and. all(spaced(2::2) == -1), 'a section out')

  call c_f_pointer(sumac_mesh_node_numbers(mesh), numbers, [sumac_mesh_node_count(mesh)])
  call ok(all(numbers == [1, 2, 3, 4]), 'an array that belongs to the object')

  status = sumac_mesh_write(mesh, encoding=SUMAC_ENCODING_TEXT)
  name = sumac_context_message(context)
  call ok(status == SUMAC_ERROR_ARGUMENT .and. index(name, 'path is NULL') > 0, &
          'a string that is needed but absent is refused')
  call ok(sumac_mesh_measure(nothing, area) == SUMAC_ERROR_ARGUMENT, 'a handle starts null')

  call test_shape()
  call test_callbacks()

  call sumac_mesh_destroy(mesh)
  call ok(.not. c_associated(mesh%address), 'and is null again once destroyed')
  call sumac_mesh_builder_destroy(builder)
  call sumac_context_destroy(context)
  deallocate (name)
  print '("1..", i0)', tests

contains

  subroutine test_shape()
    type(sumac_form) :: form
    type(sumac_problem) :: problem
    integer(c_int32_t) :: rows, columns

    call must(sumac_form_load(context, 'plane-stress', form))
    call must(sumac_problem_create(mesh, form, problem))
    call must(sumac_problem_parameter(problem, 'traction', rows=rows, columns=columns))
    call ok(rows == 2 .and. columns == 1, 'counts with plural names are single numbers')
    call sumac_problem_destroy(problem)
    call sumac_form_destroy(form)
  end subroutine

  subroutine test_callbacks()
    real(c_double), target :: diagonal(3)
    integer(long), target :: limit
    real(c_double) :: values(3)
    type(sumac_vector) :: b, x
    type(sumac_operator) :: op
    type(sumac_solver) :: solver

    diagonal = [1, 2, 8]
    call must(sumac_vector_create(context, 'b', SUMAC_PRECISION_DOUBLE, 3_long, 1, b))
    call must(sumac_vector_create_like(b, 'x', 1, x))
    call must(sumac_vector_fill(b, 1d0))
    call must(sumac_operator_create(b, c_funloc(multiply), c_null_funptr, c_loc(diagonal), op))
    call must(sumac_operator_set_symmetry(op, SUMAC_DEFINITE))
    call must(sumac_solver_create(op, solver=solver))
    call must(sumac_solver_solve(solver, b, x))
    call must(sumac_vector_read(x, values, 3_long))
    call ok(all(abs(values * diagonal - 1) < 1d-12), 'a callback gets its data and handles')

    limit = 1
    call must(sumac_solver_set_monitor(solver, c_funloc(watch), c_loc(limit)))
    call must(sumac_vector_fill(x, 0d0))
    status = sumac_solver_solve(solver, b, x)
    call ok(status == SUMAC_ERROR_UNSUPPORTED, 'and numbers, and its status is passed on')
    call sumac_solver_destroy(solver)
    call sumac_operator_destroy(op)
    call sumac_vector_destroy(x)
    call sumac_vector_destroy(b)
  end subroutine

  subroutine ok(passed, description)
    logical, intent(in) :: passed
    character(len=*), intent(in) :: description

    tests = tests + 1
    if (.not. passed) write (*, '("not ")', advance='no')
    print '("ok ", i0, " - ", a)', tests, description
  end subroutine

  subroutine must(outcome)
    integer(c_int), intent(in) :: outcome

    if (outcome == SUMAC_OK) return
    print '("Bail out! ", a)', sumac_context_message(context)
    stop 1
  end subroutine

end program
