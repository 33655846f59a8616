/* Signals that would end the program wait while it has temporary files to remove. */
#ifndef SUMAC_TOOLS_INTERRUPT_H
#define SUMAC_TOOLS_INTERRUPT_H

#include <stdbool.h>

/* From here on such a signal only makes writes fail, so that the writer cleans up promptly. */
void defer_interrupts(void);
bool was_interrupted(void);

/* Ends the program by the signal, if one came. */
void resume_interrupts(void);

#endif
