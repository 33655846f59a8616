/* A compiler's log, with its places as the source's #line directives name them. */
#ifndef SUMAC_DEVICE_BUILD_LOG_H
#define SUMAC_DEVICE_BUILD_LOG_H

#include "base/text.h"

/* NVIDIA's compiler ignores #line, and starts each message with "<kernel>:" and a line of the whole
 * source. This appends the log with those places put right. If the source names its first line, a
 * compiler that obeys #line writes no such place. */
void smc_build_log_add(smc_text *text, const char *log, const char *source);

#endif
