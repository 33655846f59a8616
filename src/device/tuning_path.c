#include "device/tuning_path.h"

#include "base/environment.h"
#include "base/hash.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NAME_LETTERS = 48 };

/* The name is for people. The hash keeps the machines that share a home folder apart. */
static void add_file_name(smc_tuning_owner owner, smc_text *path)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    const char *name = owner.parts[SMC_OWNER_DEVICE];
    for (size_t room = MAX_NAME_LETTERS;;) {
        name += strcspn(name, letters);
        const size_t length = strspn(name, letters);
        if (length == 0 || length >= room)
            break;
        smc_text_add(path, "%.*s-", (int)length, name);
        name += length;
        room -= length + 1;
    }
    uint64_t hash = 0;
    for (size_t part = 0; part < SMC_OWNER_PARTS; part++)
        hash = 31 * hash + smc_hash_bytes(owner.parts[part], strlen(owner.parts[part]));
    smc_text_add(path, "%08" PRIx32 ".tuning", (uint32_t)(hash ^ hash >> 32));
}

static void add_own_path(smc_tuning_owner owner, smc_text *path)
{
    const char *const shared = smc_environment("XDG_CONFIG_HOME");
    const char *const home = smc_environment("HOME");
    if (shared && shared[0] == '/') /* the XDG specification rejects relative paths */
        smc_text_add(path, "%s/sumac/", shared);
    else if (home)
        smc_text_add(path, "%s/.config/sumac/", home);
    else
        return;
    add_file_name(owner, path);
}

static bool is_automatic(const char *choice)
{
    return !choice || !*choice || strcmp(choice, "auto") == 0;
}

sumac_status smc_tuning_path(smc_tuning_owner owner, const char *given, char **path, bool *is_named,
                             smc_error *error)
{
    const char *const choice = is_automatic(given) ? smc_environment("SUMAC_TUNING") : given;
    smc_text text = {0};
    *is_named = !is_automatic(choice);
    if (!*is_named)
        add_own_path(owner, &text);
    else if (strcmp(choice, "none") != 0)
        smc_text_add(&text, "%s", choice);
    const sumac_status status = smc_text_status(&text, error);
    if (status != SUMAC_OK)
        smc_text_release(&text);
    *path = text.characters;
    return status;
}
