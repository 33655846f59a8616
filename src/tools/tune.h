/* The steps of `sumac tune`: its request, the tuning of one case, and the report. */
#ifndef SUMAC_TOOLS_TUNE_H
#define SUMAC_TOOLS_TUNE_H

#include "tools/request.h"
#include "tools/tune_search.h"

typedef struct tune_request {
    const invocation *call;
    problem_request problem;
    int32_t seconds;    /* for the search of each case */
    int32_t cells;      /* of a box; 0 for the usual */
    int64_t box_factor; /* on the usual cells of a case */
    bool is_fixed[TUNABLES];
    bool is_for_gpu;       /* the shape, unless the search finds the other better */
    bool is_single;        /* and so exempt from having the same bits */
    bool has_earlier_file; /* of tuning */
    bool wants_json;
} tune_request;

typedef struct tuned_case {
    const char *name;
    bool is_residual; /* F alone is computed */
    int64_t cells;
    uint64_t checksum;
    double default_seconds, tuned_seconds;
    char choices[CHOICES_BYTES]; /* empty if the defaults were not clearly beaten */
    search search;
} tuned_case;

/* Searches, and fills in what follows `cells`. Saves the result if the context has a file. */
exit_status tune_problem(sumac_context *context, const tune_request *request,
                         const sumac_problem *problem, tuned_case *result);

void print_tuning_heading(const sumac_context *context);
void print_tuning_row(const tuned_case *result);
void print_tuning_end(const sumac_context *context);
void print_tuning_json(const sumac_context *context, const tuned_case *results, size_t count);

#endif
