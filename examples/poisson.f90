! Sumac from Fortran: Poisson's equation on a mesh from arrays that count from 1.
!
! With -u'' = 2 on a square, and u = 0 on its left and right, u = x (1 - x) must satisfy K u = F.
program poisson
  use sumac
  implicit none
  integer, parameter :: long = c_int64_t
  integer(long), parameter :: n = 12, nodes = (n + 1)**2
  real(c_double) :: x(2, nodes)
  type(sumac_context) :: context
  type(sumac_mesh) :: mesh
  type(sumac_form) :: form
  type(sumac_problem) :: problem
  type(sumac_plan) :: plan
  type(sumac_matrix) :: matrix
  type(sumac_vector) :: vector
  real(c_double) :: error

  call check(sumac_context_create(context))
  call create_mesh()
  call check(sumac_form_load(context, 'poisson', form))
  call check(sumac_problem_create(mesh, form, problem))
  call check(sumac_problem_set(problem, 'f', '2'))
  call check(sumac_problem_fix(problem, 'u', '0', 'sides'))

  ! An argument that is left out is C's NULL: here, the options.
  call check(sumac_plan_create(problem, plan=plan))
  call check(sumac_plan_create_matrix(plan, matrix))
  call check(sumac_plan_create_vector(plan, vector))
  call check(sumac_plan_assemble(plan, matrix, vector))
  call check(sumac_plan_wait(plan))
  error = residual()
  print '(3a, es8.1)', 'on ', sumac_context_device_name(context), ', |F - K u| =', error

  call sumac_vector_destroy(vector)
  call sumac_matrix_destroy(matrix)
  call sumac_plan_destroy(plan)
  call sumac_problem_destroy(problem)
  call sumac_form_destroy(form)
  call sumac_mesh_destroy(mesh)
  call sumac_context_destroy(context)
  if (.not. error < 1d-13) stop 1

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status

    if (status == SUMAC_OK) return
    print '(a)', sumac_context_message(context)
    stop 1
  end subroutine

  subroutine create_mesh()
    type(sumac_mesh_builder) :: builder
    integer(long) :: node(0:n, 0:n), cells(4, n, n), i, j

    node = reshape([(i, i = 1, nodes)], shape(node))
    do j = 0, n
      do i = 0, n
        x(:, node(i, j)) = real([i, j], c_double) / n
      end do
    end do
    do j = 1, n
      do i = 1, n
        cells(:, i, j) = [node(i - 1, j - 1), node(i, j - 1), node(i, j), node(i - 1, j)]
      end do
    end do

    call check(sumac_mesh_builder_create(context, 2, 1_long, builder))
    call check(sumac_mesh_builder_add_nodes(builder, nodes, coordinates=x))
    call check(sumac_mesh_builder_add_cells(builder, SUMAC_CELL_QUAD4, n * n, cell_nodes=cells))
    call check(sumac_mesh_builder_group_nodes(builder, 'sides', n + 1, node(0, :)))
    call check(sumac_mesh_builder_group_nodes(builder, 'sides', n + 1, node(n, :)))
    call check(sumac_mesh_builder_build(builder, SUMAC_UNUSED_REFUSE, mesh))
    call sumac_mesh_builder_destroy(builder)
  end subroutine

  ! The indices of the copied matrix count from 0.
  real(c_double) function residual()
    integer(long), allocatable :: columns(:)
    real(c_double), allocatable :: values(:)
    integer(long) :: starts(nodes + 1), entries, row, k
    real(c_double) :: f(nodes), u(0:nodes - 1)

    entries = sumac_matrix_entry_count(matrix)
    allocate (columns(0:entries - 1), values(0:entries - 1))
    call check(sumac_matrix_copy_csr(matrix, starts, nodes + 1, columns, values, entries))
    call check(sumac_vector_read(vector, f, nodes))
    u = x(1, :) * (1 - x(1, :))
    do row = 1, nodes
      do k = starts(row), starts(row + 1) - 1
        f(row) = f(row) - values(k) * u(columns(k))
      end do
    end do
    residual = sqrt(sum(f**2))
  end function

end program
