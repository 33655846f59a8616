/* What a built-in's result uses, and whether it is linear in the test function. */
#include "form/builtins.h"

static sumac_status refuse_nonlinear(const smc_call *call, const char *cause)
{
    return SMC_REFUSE(call->place,
                      "a residual must be linear in the test function, but this '%s' %s",
                      call->builtin->name, cause);
}

static sumac_status check_linearity(const smc_call *call)
{
    const smc_linearity linearity = call->builtin->linearity;
    uint32_t holders = 0;
    const smc_operand *lacking = NULL;
    for (uint32_t i = 0; i < call->count; i++) {
        const smc_operand *const argument = &call->arguments[i];
        const bool may_hold = linearity == SMC_LINEAR_IN_FIRST      ? i == 0
                              : linearity == SMC_LINEAR_IN_BRANCHES ? i > 0
                                                                    : linearity != SMC_NONLINEAR;
        if (smc_uses(argument, SMC_USE_TEST)) {
            if (!may_hold)
                return refuse_nonlinear(call, "is not");
            holders++;
        } else if (may_hold && !lacking && !(argument->traits & SMC_IS_ZERO)) {
            lacking = argument;
        }
    }
    if (linearity == SMC_LINEAR_IN_EACH)
        return holders > 1 ? refuse_nonlinear(call, "has it on both sides") : SUMAC_OK;
    if (holders > 0 && lacking)
        return SMC_REFUSE(
            lacking->start,
            "this term lacks the test function, which every term of a residual needs");
    return SUMAC_OK;
}

/* A built-in that takes sides gives one to each argument that has none. */
static uint32_t passed_uses(const smc_call *call, const smc_operand *argument)
{
    const bool gets_side =
        (call->builtin->traits & SMC_USING(SIDES)) && !smc_uses(argument, SMC_USE_SIDES);
    return argument->traits & SMC_ANY_USE & ~(gets_side ? SMC_USING(UNSIDED) : 0);
}

sumac_status smc_infer_traits(const smc_call *call, smc_operand *result)
{
    SMC_CHECK(check_linearity(call));
    result->traits = call->builtin->traits;
    for (uint32_t use = 0; use < SMC_USES; use++)
        result->sources[use] = call->step;
    uint32_t zeros = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        const smc_operand *const argument = &call->arguments[i];
        const uint32_t gained = passed_uses(call, argument) & ~result->traits;
        for (uint32_t use = 0; gained >> use; use++)
            if (gained >> use & 1U)
                result->sources[use] = argument->sources[use];
        result->traits |= gained;
        result->varied_names |= argument->varied_names;
        zeros += (argument->traits & SMC_IS_ZERO) != 0;
    }
    const smc_linearity linearity = call->builtin->linearity;
    if ((linearity == SMC_LINEAR_IN_ALL && zeros == call->count) ||
        (linearity == SMC_LINEAR_IN_EACH && zeros > 0))
        result->traits |= SMC_IS_ZERO;
    return SUMAC_OK;
}
