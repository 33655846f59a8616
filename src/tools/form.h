/* What the parts of sumac form share. */
#ifndef SUMAC_TOOLS_FORM_H
#define SUMAC_TOOLS_FORM_H

#include "tools/command.h"

/* Those after FORM_SOURCE need it. */
enum {
    FORM_DIM,
    FORM_JSON,
    FORM_DOT,
    FORM_RESULT,
    FORM_SOURCE,
    FORM_TYPE,
    FORM_MESH,
    FORM_ORDER,
    FORM_SET,
    FORM_OPTION,
};

/* `dimension` is 0 unless it was given. */
exit_status print_source(sumac_context *context, const invocation *call, sumac_form *form,
                         int32_t dimension);

#endif
