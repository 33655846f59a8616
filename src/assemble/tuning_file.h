/* The text of a tuning file, as sumac-tuning(5) lays it down. */
#ifndef SUMAC_ASSEMBLE_TUNING_FILE_H
#define SUMAC_ASSEMBLE_TUNING_FILE_H

#include "assemble/options.h"
#include "assemble/tuning_key.h"
#include "device/tuning_path.h"

typedef struct smc_tuning_rule {
    smc_tuning_key key;
    smc_tuned tuned;
    size_t begin, end; /* of its line in the text, without a comment or the line's end */
} smc_tuning_rule;

/* A zeroed one is a file that is yet to be made. */
typedef struct smc_tuning_file {
    char *text;
    size_t count, capacity;
    smc_tuning_rule *rules;
} smc_tuning_file;

/* Fails with SUMAC_ERROR_INPUT if the file is damaged, and SUMAC_ERROR_UNSUPPORTED if it has
 * another owner or a later version. It is then zeroed. */
sumac_status smc_tuning_file_read(const char *path, smc_tuning_owner owner, smc_tuning_file *file,
                                  smc_error *error);
bool smc_tuning_file_is_absent(const char *path);
void smc_tuning_file_release(smc_tuning_file *file);

/* Reads options as they follow "use". */
sumac_status smc_tuning_parse_choices(const char *choices, smc_tuned *tuned, smc_error *error);

/* Adds the file's text with one more rule, which replaces any that has the same key. */
void smc_tuning_file_merge(const smc_tuning_file *file, smc_tuning_owner owner,
                           const smc_tuning_rule *rule, smc_text *text);

#endif
