/* The one way in which a command writes its files: all of them or none, even if it is interrupted.
 */
#ifndef SUMAC_TOOLS_WRITING_H
#define SUMAC_TOOLS_WRITING_H

#include "tools/report.h"

typedef sumac_status file_adder(void *data, sumac_output *output);
typedef exit_status report_printer(void *data);

/* The files take their places last, so that even a failure of `print`, which may be NULL, leaves
 * the earlier ones. */
exit_status write_files(sumac_context *context, file_adder *add, report_printer *print, void *data);

#endif
