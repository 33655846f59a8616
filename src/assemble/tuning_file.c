#include "assemble/tuning_file.h"

#include "assemble/keyword.h"
#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define SIGNATURE "sumac-tuning"
#define BLANKS " \t"
#define LINE_ENDS "\r\n"

/* A new keyword, condition or option needs a new version, and all earlier ones must still read. */
enum { FORMAT_VERSION = 1 };

static const smc_file_limit size_limit = {16 << 20, "a tuning file's limit"};

enum { RULE = SMC_OWNER_PARTS, KEYWORDS };
static const smc_keyword keywords[KEYWORDS] = {[SMC_OWNER_DEVICE] = {.name = "device"},
                                               [SMC_OWNER_PLATFORM] = {.name = "platform"},
                                               [SMC_OWNER_DRIVER] = {.name = "driver"},
                                               [RULE] = {.name = "for"}};

typedef struct reader {
    smc_tuning_file *file;
    smc_tuning_owner owner;
    smc_error *error;
    bool has_version;
} reader;

/* Cuts the next word off the text. NULL at its end. */
static char *next_word(char **text)
{
    char *const word = *text + strspn(*text, BLANKS);
    *text = word + strcspn(word, BLANKS);
    if (**text)
        *(*text)++ = '\0';
    return *word ? word : NULL;
}

/* Cuts `word` to its name. There may be blanks around the sign. */
static sumac_status take_value(char *word, char **rest, const char **value, smc_error *error)
{
    char *sign = strchr(word, '=');
    if (!sign && (*rest)[strspn(*rest, BLANKS)] == '=')
        sign = next_word(rest);
    if (!sign)
        return SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "expected NAME=VALUE, not '%s'", word);
    *sign = '\0';
    *value = sign[1] ? sign + 1 : next_word(rest);
    return *value ? SUMAC_OK : SMC_FAIL(error, SUMAC_ERROR_ARGUMENT, "%s has no value", word);
}

static sumac_status read_choices(char *rest, smc_tuned *tuned, smc_error *error)
{
    for (char *word = next_word(&rest); word; word = next_word(&rest)) {
        const char *value = NULL;
        SMC_CHECK(take_value(word, &rest, &value, error));
        SMC_CHECK(smc_tuned_set(tuned, word, value, error));
    }
    return SUMAC_OK;
}

sumac_status smc_tuning_parse_choices(const char *choices, smc_tuned *tuned, smc_error *error)
{
    char *copy = NULL;
    SMC_CHECK(smc_copy_string(error, choices, &copy));
    const sumac_status status = read_choices(copy, tuned, error);
    free(copy);
    return status;
}

static sumac_status read_rule(char *rest, smc_tuning_rule *rule, smc_error *error)
{
    for (char *word = next_word(&rest); word; word = next_word(&rest)) {
        const char *value = NULL;
        if (strcmp(word, "use") == 0)
            return read_choices(rest, &rule->tuned, error);
        SMC_CHECK(take_value(word, &rest, &value, error));
        SMC_CHECK(smc_tuning_key_set(&rule->key, word, value, error));
    }
    return SMC_FAIL(error, SUMAC_ERROR_INPUT, "the line ends before the word 'use'");
}

static sumac_status read_version(const char *word, char *rest, smc_error *error)
{
    static const smc_keyword version = {"the version", .least = 1, .most = UINT32_MAX};
    const char *const number = next_word(&rest);
    uint32_t value = 0;
    if (strcmp(word, SIGNATURE) != 0 || !number)
        return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                        "this is no tuning file, which starts with '" SIGNATURE " %d'",
                        FORMAT_VERSION);
    SMC_CHECK(smc_keyword_parse(&version, number, &value, error));
    if (value > FORMAT_VERSION)
        return SMC_FAIL(error, SUMAC_ERROR_UNSUPPORTED,
                        "the format has version %" PRIu32 ", and needs a newer Sumac", value);
    const char *const more = next_word(&rest);
    return more ? SMC_FAIL(error, SUMAC_ERROR_INPUT, "unexpected '%s' after the version", more)
                : SUMAC_OK;
}

/* Whatever a driver puts in a name, only these of its characters are written and compared. */
static bool is_significant(char character)
{
    return (unsigned char)character > ' ' && character != '#';
}

static bool is_same_name(const char *one, const char *other)
{
    for (;; one++, other++) {
        while (*one && !is_significant(*one))
            one++;
        while (*other && !is_significant(*other))
            other++;
        if (!*one || *one != *other)
            return *one == *other;
    }
}

static sumac_status read_line(reader *job, char *line, size_t offset)
{
    smc_tuning_file *const file = job->file;
    size_t length = strcspn(line, "#"), keyword = 0;
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        length--;
    line[length] = '\0';
    const char *const word = next_word(&line);
    if (!word)
        return SUMAC_OK;
    if (!job->has_version) {
        job->has_version = true;
        return read_version(word, line, job->error);
    }
    SMC_CHECK(smc_keyword_find(keywords, KEYWORDS, "keyword", word, &keyword, job->error));
    if (keyword == RULE) {
        SMC_CHECK(SMC_RESERVE(job->error, file->rules, file->capacity, file->count + 1));
        file->rules[file->count] = (smc_tuning_rule){.begin = offset, .end = offset + length};
        return read_rule(line, &file->rules[file->count++], job->error);
    }
    if (is_same_name(line, job->owner.parts[keyword]))
        return SUMAC_OK;
    return SMC_FAIL(job->error, SUMAC_ERROR_UNSUPPORTED, "the file is for the %s '%s', not '%s'",
                    word, line + strspn(line, BLANKS), job->owner.parts[keyword]);
}

/* Messages quote the line, so it must hold nothing that a terminal would obey. */
static sumac_status check_characters(const char *line, size_t length, smc_error *error)
{
    for (size_t k = 0; k < length; k++)
        if ((unsigned char)line[k] < ' ' && line[k] != '\t')
            return SMC_FAIL(error, SUMAC_ERROR_INPUT,
                            "the byte 0x%02x has no place in text; is the file not UTF-8?",
                            (unsigned)line[k]);
    return SUMAC_OK;
}

/* Cuts up `copy`, which is the file's text. */
static sumac_status read_lines(reader *job, const char *path, char *copy, size_t size)
{
    size_t offset = (size_t)(smc_skip_byte_order_mark(copy) - copy);
    for (size_t number = 1; offset < size; number++) {
        char *const line = copy + offset;
        const size_t length = strcspn(line, LINE_ENDS);
        const bool stops_at_zero = !line[length] && offset + length < size;
        const size_t ending = smc_starts_with(line + length, "\r\n") ? 2 : 1;
        line[length] = '\0';
        sumac_status status = check_characters(line, length + stops_at_zero, job->error);
        if (status == SUMAC_OK)
            status = read_line(job, line, offset);
        if (status != SUMAC_OK) {
            smc_error_prefix(job->error, "%s:%zu: ", path, number);
            return status == SUMAC_ERROR_ARGUMENT ? SUMAC_ERROR_INPUT : status;
        }
        offset += length + ending;
    }
    return job->has_version
               ? SUMAC_OK
               : SMC_FAIL(job->error, SUMAC_ERROR_INPUT, "%s:1: the tuning file is empty", path);
}

sumac_status smc_tuning_file_read(const char *path, smc_tuning_owner owner, smc_tuning_file *file,
                                  smc_error *error)
{
    sumac_status status = SUMAC_OK;
    reader job = {.file = file, .owner = owner, .error = error};
    char *copy = NULL;
    size_t size = 0;
    *file = (smc_tuning_file){0};
    SMC_TRY(smc_file_read_within(path, size_limit, &file->text, &size, error));
    SMC_TRY(SMC_NEW(error, copy, size + 1));
    memcpy(copy, file->text, size);
    SMC_TRY(read_lines(&job, path, copy, size));
done:
    free(copy);
    if (status != SUMAC_OK)
        smc_tuning_file_release(file);
    return status;
}

bool smc_tuning_file_is_absent(const char *path)
{
    return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

void smc_tuning_file_release(smc_tuning_file *file)
{
    free(file->text);
    free(file->rules);
    *file = (smc_tuning_file){0};
}

static void print_heading(smc_tuning_owner owner, smc_text *text)
{
    smc_text_add(text, SIGNATURE " %d\n# Made by sumac tune; see sumac-tuning(5).\n",
                 FORMAT_VERSION);
    for (size_t part = 0; part < SMC_OWNER_PARTS; part++) {
        smc_text_add(text, "%s ", keywords[part].name);
        for (const char *name = owner.parts[part]; *name; name++)
            smc_text_add(text, "%c", is_significant(*name) ? *name : ' ');
        smc_text_add(text, "\n");
    }
}

static void print_rule(const smc_tuning_rule *rule, smc_text *text)
{
    smc_text_add(text, "%s", keywords[RULE].name);
    smc_tuning_key_print(&rule->key, text);
    smc_text_add(text, " use");
    smc_tuned_print(&rule->tuned, text);
}

void smc_tuning_file_merge(const smc_tuning_file *file, smc_tuning_owner owner,
                           const smc_tuning_rule *rule, smc_text *text)
{
    /* Of equal rules the last is the one that holds. */
    for (size_t r = file->count; r-- > 0;) {
        const smc_tuning_rule *const old = &file->rules[r];
        if (!smc_tuning_keys_are_equal(&old->key, &rule->key))
            continue;
        smc_text_add(text, "%.*s", (int)old->begin, file->text);
        print_rule(rule, text);
        smc_text_add(text, "%s", file->text + old->end);
        return;
    }
    const char *const ending = file->text && strstr(file->text, "\r\n") ? "\r\n" : "\n";
    if (!file->text)
        print_heading(owner, text);
    else
        smc_text_add(text, "%s%s", file->text,
                     strchr(LINE_ENDS, file->text[strlen(file->text) - 1]) ? "" : ending);
    print_rule(rule, text);
    smc_text_add(text, "%s", ending);
}
