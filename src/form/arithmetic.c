#include "form/arithmetic.h"

#include <math.h>
#include <string.h>

/* What kernels/math.cl takes from OpenCL C beyond <math.h>. */
typedef uint64_t smc_bits;

static inline smc_bits as_ulong(double value)
{
    smc_bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double as_double(smc_bits bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#include "kernels/math.cl"

double smc_compute(smc_operation operation, double a, double b, double c)
{
    switch (operation) {
    case SMC_OP_CONSTANT:
    case SMC_OP_LEAF:
        break;
    case SMC_OP_NEGATE:
        return -a;
    case SMC_OP_ADD:
        return a + b;
    case SMC_OP_SUBTRACT:
        return a - b;
    case SMC_OP_MULTIPLY:
        return a * b;
    case SMC_OP_DIVIDE:
        return a / b;
    case SMC_OP_FMA:
        return fma(a, b, c);
    case SMC_OP_SQRT:
        return sqrt(a);
    case SMC_OP_ABS:
        return fabs(a);
    case SMC_OP_LESS:
        return a < b;
    case SMC_OP_LESS_EQUAL:
        return a <= b;
    case SMC_OP_EQUAL:
        return a == b;
    case SMC_OP_SELECT:
        return a != 0 ? b : c;
    case SMC_OP_EXP:
        return smc_exp(a);
    case SMC_OP_LOG:
        return smc_log(a);
    case SMC_OP_POW:
        return smc_pow(a, b);
    case SMC_OP_SIN:
        return smc_sin(a);
    case SMC_OP_COS:
        return smc_cos(a);
    case SMC_OP_TANH:
        return smc_tanh(a);
    case SMC_OP_ATAN2:
        return smc_atan2(a, b);
    }
    return NAN;
}
