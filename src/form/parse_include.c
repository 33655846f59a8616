/* The statement that brings in a file or a stock form, each at most once. */
#include "base/memory.h"
#include "form/parser.h"
#include "form/stock.h"

#include <string.h>
#include <sys/stat.h>

/* What tells two names of one text from two texts. Zeroed if there is no such file. */
typedef struct identity {
    const char *stock;
    bool is_file;
    dev_t device;
    ino_t inode;
} identity;

struct smc_inclusion {
    smc_script script; /* first, so that an included script leads to its inclusion */
    smc_text path;
    char *bytes;
    identity identity;
    smc_inclusion *next;
};

void smc_inclusions_release(smc_inclusion *list)
{
    while (list) {
        smc_inclusion *const next = list->next;
        smc_text_release(&list->path);
        free(list->bytes);
        free(list);
        list = next;
    }
}

static identity identify_file(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0)
        return (identity){0};
    return (identity){.is_file = true, .device = file.st_dev, .inode = file.st_ino};
}

static identity identity_of(const smc_script *script)
{
    return script->included_at.script ? ((const smc_inclusion *)script)->identity
                                      : identify_file(script->file);
}

static bool are_same(identity a, identity b)
{
    return a.stock ? a.stock == b.stock
                   : a.is_file && b.is_file && a.device == b.device && a.inode == b.inode;
}

/* A stock name, or else a path from the folder of the including file. */
static sumac_status find(const smc_script *from, smc_excerpt name, smc_inclusion *inclusion)
{
    smc_text *const path = &inclusion->path;
    smc_text_add(path, "%.*s", name.length, name.text);
    SMC_CHECK(smc_text_status(path, from->error));
    inclusion->identity.stock = smc_stock_text(smc_text_string(path));
    if (inclusion->identity.stock)
        return SUMAC_OK;
    const char *const slash = strrchr(from->file, '/');
    if (slash && name.text[0] != '/') {
        smc_text_release(path);
        smc_text_add(path, "%.*s%.*s", (int)(slash + 1 - from->file), from->file, name.length,
                     name.text);
    }
    inclusion->identity = identify_file(smc_text_string(path));
    return smc_text_status(path, from->error);
}

static sumac_status check_nesting(const smc_inclusion *inclusion)
{
    const smc_place place = inclusion->script.included_at;
    int depth = 0;
    for (const smc_script *outer = place.script; outer; outer = outer->included_at.script) {
        if (are_same(inclusion->identity, identity_of(outer)))
            return SMC_REFUSE(place, "'%s' includes itself%s%s", outer->file,
                              outer == place.script ? "" : ", through ",
                              outer == place.script ? "" : place.script->file);
        if (++depth > SMC_MAX_INCLUSION_DEPTH)
            return SMC_REFUSE(place, "includes nest more than %d deep", SMC_MAX_INCLUSION_DEPTH);
    }
    return SUMAC_OK;
}

static bool is_included(const smc_syntax *syntax, identity wanted)
{
    for (const smc_inclusion *known = syntax->inclusions; known; known = known->next)
        if (are_same(wanted, known->identity))
            return true;
    return false;
}

static sumac_status read_text(smc_inclusion *inclusion)
{
    smc_script *const script = &inclusion->script;
    script->file = smc_text_string(&inclusion->path);
    if (inclusion->identity.stock) {
        script->text = inclusion->identity.stock;
        script->size = strlen(script->text);
        return SUMAC_OK;
    }
    const sumac_status status =
        smc_read_form_file(script->file, &inclusion->bytes, &script->size, script->error);
    if (status != SUMAC_OK) {
        smc_error_prefix(script->error, "cannot include ");
        smc_locate(script->included_at);
    }
    script->text = inclusion->bytes;
    return status;
}

/* For the newest inclusion. */
static sumac_status check_totals(const smc_syntax *syntax)
{
    const smc_place place = syntax->inclusions->script.included_at;
    size_t count = 0, bytes = syntax->script.size;
    for (const smc_inclusion *known = syntax->inclusions; known; known = known->next) {
        count++;
        bytes += known->script.size;
    }
    if (count > SMC_MAX_INCLUSIONS)
        return SMC_REFUSE(place, "a form includes at most %d files", SMC_MAX_INCLUSIONS);
    if (bytes > SMC_MAX_SCRIPT_BYTES)
        return SMC_REFUSE(place, "with this file, the text is longer than the limit of %d bytes",
                          SMC_MAX_SCRIPT_BYTES);
    return SUMAC_OK;
}

sumac_status smc_parse_include(smc_syntax *syntax, smc_lexer *lexer, const smc_token *word)
{
    (void)word;
    const smc_token name = lexer->token;
    if (name.kind != SMC_TOKEN_STRING)
        return SMC_EXPECTED(lexer, "a file or a stock form, in double quotes");
    sumac_status status = SUMAC_OK;
    smc_inclusion *inclusion = NULL;
    SMC_TRY(SMC_NEW(syntax->script.error, inclusion, 1));
    inclusion->script = (smc_script){.error = syntax->script.error, .included_at = name.place};
    SMC_TRY(find(lexer->script, smc_unquoted(name.span), inclusion));
    SMC_TRY(check_nesting(inclusion));
    if (!is_included(syntax, inclusion->identity)) {
        SMC_TRY(read_text(inclusion));
        inclusion->next = syntax->inclusions;
        syntax->inclusions = inclusion;
        inclusion = NULL;
        SMC_TRY(check_totals(syntax));
        SMC_TRY(smc_parse_script(syntax, &syntax->inclusions->script));
    }
    status = smc_lexer_advance(lexer);
done:
    smc_inclusions_release(inclusion);
    return status;
}
