/* Adds a rule to a tuning file, which other processes may be adding to as well. */
#include "assemble/problem.h"
#include "assemble/tuning.h"
#include "base/file.h"
#include "base/folder.h"
#include "io/pending_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_MODE = 0666 };

static bool is_still_named(int descriptor, const char *path)
{
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

/* The holder of a lock removes its file, so whoever waited for that one must start again. */
static sumac_status take_lock(const char *path, int *held, smc_error *error)
{
    for (;;) {
        const int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, LOCK_MODE);
        if (descriptor < 0)
            return SMC_FILE_FAIL(error, path, "write", errno);
        const int cause = flock(descriptor, LOCK_EX) == 0 ? 0 : errno;
        if (!cause && is_still_named(descriptor, path)) {
            *held = descriptor;
            return SUMAC_OK;
        }
        (void)close(descriptor);
        if (cause && cause != EINTR)
            return SMC_FILE_FAIL(error, path, "lock", cause);
    }
}

/* Reads the file anew, since it may have gained rules after the context loaded it. */
static sumac_status write_merged(smc_pending_file *pending, smc_tuning_owner owner,
                                 const smc_tuning_rule *rule, smc_tuning_file *merged,
                                 smc_error *error)
{
    sumac_status status = SUMAC_OK;
    smc_tuning_file old = {0};
    smc_text text = {0};
    if (!smc_tuning_file_is_absent(pending->path))
        SMC_TRY(smc_tuning_file_read(pending->path, owner, &old, error));
    smc_tuning_file_merge(&old, owner, rule, &text);
    SMC_TRY(smc_text_status(&text, error));
    (void)fputs(text.characters, pending->stream);
    /* Else a power cut could leave an empty file in place of the old one. */
    if (fflush(pending->stream) == 0)
        (void)fsync(fileno(pending->stream));
    SMC_TRY(smc_pending_file_finish(pending, error));
    SMC_TRY(smc_tuning_file_read(pending->temporary, owner, merged, error));
    SMC_TRY(smc_pending_file_commit(pending, error));
done:
    smc_tuning_file_release(&old);
    smc_text_release(&text);
    return status;
}

static sumac_status save(sumac_context *context, smc_tuning *tuning, const smc_tuning_rule *rule)
{
    sumac_status status = SUMAC_OK;
    smc_error *const error = &context->error;
    smc_pending_file pending = {0};
    smc_tuning_file merged = {0};
    smc_text lock_path = {0};
    int lock = -1;
    smc_make_parent_folders(tuning->path, S_IRWXU);
    SMC_TRY(smc_pending_file_open(&pending, tuning->path, error));
    if (!pending.temporary)
        SMC_TRY(SMC_FAIL(error, SUMAC_ERROR_FILE, "%s: tuning needs a regular file", tuning->path));
    smc_text_add(&lock_path, "%s.sumac-lock", pending.target);
    SMC_TRY(smc_text_status(&lock_path, error));
    SMC_TRY(take_lock(lock_path.characters, &lock, error));
    SMC_TRY(write_merged(&pending, smc_device_owner(context->device), rule, &merged, error));
    smc_tuning_file_release(&tuning->file);
    tuning->file = merged;
    merged = (smc_tuning_file){0};
done:
    if (lock >= 0) {
        (void)unlink(lock_path.characters);
        (void)close(lock);
    }
    smc_text_release(&lock_path);
    smc_tuning_file_release(&merged);
    smc_pending_file_discard(&pending);
    return status;
}

sumac_status sumac_problem_save_tuning(const sumac_problem *problem, const sumac_options *options,
                                       const char *choices)
{
    if (!problem)
        return SUMAC_ERROR_ARGUMENT;
    sumac_context *const context = problem->mesh->context;
    smc_tuning *tuning = NULL;
    smc_tuning_rule rule = {0};
    SMC_CHECK_GIVEN(problem->error, choices);
    SMC_CHECK(smc_options_check(options, context));
    SMC_CHECK(smc_tuning_parse_choices(choices, &rule.tuned, problem->error));
    SMC_CHECK(smc_tuning_require(context, &tuning));
    if (!tuning->path)
        return SMC_FAIL(problem->error, SUMAC_ERROR_ARGUMENT,
                        "%s: the context has no tuning file; sumac_context_load_tuning() names one",
                        __func__);
    SMC_CHECK(smc_tuning_key_of(problem, options, &rule.key));
    return save(context, tuning, &rule);
}
