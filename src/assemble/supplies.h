/* Where a plan's parameters come from. The plan keeps this, and so needs nothing of its problem. */
#ifndef SUMAC_ASSEMBLE_SUPPLIES_H
#define SUMAC_ASSEMBLE_SUPPLIES_H

#include "form/form.h"

enum { SMC_PLACES = SUMAC_AT_POINTS + 1 };

typedef enum smc_supply_kind {
    SMC_SUPPLY_NONE,       /* a default that is absent, or overridden everywhere */
    SMC_SUPPLY_ZERO,       /* a default whose terms are left out */
    SMC_SUPPLY_CONSTANT,   /* numbers that the host holds */
    SMC_SUPPLY_EXPRESSION, /* of position, compiled in */
    SMC_SUPPLY_ARRAY,      /* numbers that the device holds */
} smc_supply_kind;

/* A parameter's default, or one of its settings. */
typedef struct smc_supply {
    smc_supply_kind kind;
    uint32_t parameter;
    char *group; /* NULL for everywhere */
    sumac_place place;
    double constants[SMC_MAX_COMPONENTS];
    uint32_t first;  /* an array's first component among all those at its place */
    bool is_awaited; /* promised, and not yet given */
    bool is_load;    /* K is the same whatever its numbers are */
} smc_supply;

typedef struct smc_supplies {
    sumac_form *form;
    uint32_t count;
    smc_supply *list;            /* each parameter's default, then the settings in order */
    uint32_t widths[SMC_PLACES]; /* the components of all the arrays at a place */
} smc_supplies;

/* The device holds uniform numbers once for each cell. */
static inline sumac_place smc_stored_place(sumac_place place)
{
    return place == SUMAC_UNIFORM ? SUMAC_AT_CELLS : place;
}

/* Settings are numbered by parameter and component, and then there is a flag for each supply. */
static inline uint32_t smc_setting_index(uint32_t parameter, uint32_t component)
{
    return SMC_FIRST_PARAMETER_SETTING + parameter * SMC_MAX_COMPONENTS + component;
}

static inline uint32_t smc_first_flag(const smc_supplies *supplies)
{
    return smc_setting_index(supplies->form->parameter_count, 0);
}

/* The histories come first among the values at a point. Gives the columns of those before a
 * parameter, which may be one past the last. */
uint32_t smc_history_column(const sumac_form *form, uint32_t parameter, uint32_t dimension);

/* Accepts a zeroed one. */
void smc_supplies_release(smc_supplies *supplies);

/* Finds the supply whose numbers a caller means to replace, or says how to plan for that. */
sumac_status smc_supplies_find(const smc_supplies *supplies, const char *parameter,
                               const char *group, smc_supply **supply);

/* Fails if any numbers are still awaited. */
sumac_status smc_supplies_check_given(const smc_supplies *supplies);

#endif
