/* The choices that `sumac tune` found best, which later plans take: see sumac_tuning(3). */
#ifndef SUMAC_TUNING_H
#define SUMAC_TUNING_H

#include <sumac/base.h>

SUMAC_BEGIN_DECLARATIONS

/* Reads the tuning for the context's later plans. `path` is a file, "none", or else "auto" or NULL
 * for $SUMAC_TUNING or the device's own file. After a failure plans take their defaults, so treat
 * it as a warning. Without this call the first plan reads that file, and says nothing of it. */
SUMAC_API sumac_status sumac_context_load_tuning(sumac_context *context, const char *path);

/* The file that was looked for, whether or not it exists; NULL if none was. */
SUMAC_API const char *sumac_context_tuning_file(const sumac_context *context);

/* The options that a plan took from the file, such as "tile-size=512 lanes=4"; "" if none. */
SUMAC_API const char *sumac_plan_tuning(const sumac_plan *plan);

/* Adds such `choices` to the context's file, for plans like that of this problem and `options`,
 * which may be NULL. */
SUMAC_API sumac_status sumac_problem_save_tuning(const sumac_problem *problem,
                                                 const sumac_options *options, const char *choices);

SUMAC_END_DECLARATIONS

#endif
