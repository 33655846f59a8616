/* Folders that Sumac makes for itself. */
#ifndef SUMAC_BASE_FOLDER_H
#define SUMAC_BASE_FOLDER_H

#include <sys/types.h>

/* Makes the missing folders on the way to the file `path`, which it alters and restores. Opening
 * the file tells whether that worked. */
void smc_make_parent_folders(char *path, mode_t mode);

#endif
