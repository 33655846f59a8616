#include "tools/weights.h"

#include <string.h>

exit_status parse_weights(const invocation *call, const char *matrix, const char *numbers,
                          matrix_weights *weights)
{
    *weights = (matrix_weights){.values = {1, 0, 0}};
    if (matrix && numbers)
        return misuse(call, "give --matrix or --weights, not both");
    if (numbers &&
        read_numbers(numbers, weights->values, LENGTH(weights->values)) != LENGTH(weights->values))
        return misuse(call, "--weights takes three numbers, such as 1,100,0, not '%s'", numbers);
    if (!matrix || strcmp(matrix, "stiffness") == 0)
        return SUCCEEDED;
    *weights = (matrix_weights){{0, 1, 0}, strcmp(matrix, "mass") == 0};
    if (!weights->is_mass && strcmp(matrix, "damping") != 0)
        return misuse(call, "--matrix must be stiffness, damping or mass, not '%s'", matrix);
    return SUCCEEDED;
}

sumac_status apply_weights(const matrix_weights *weights, const sumac_problem *problem,
                           sumac_plan *plan)
{
    if (weights->is_mass && sumac_problem_time_order(problem) == 2)
        return sumac_plan_set_weights(plan, 0, 0, 1);
    return sumac_plan_set_weights(plan, weights->values[0], weights->values[1], weights->values[2]);
}
