/* The text of tuning files: as written, as editors save it, and damaged. */
#include "assemble/tuning_file.h"
#include "base/memory.h"
#include "support/tap.h"

#include <string.h>

#define START "sumac-tuning 1\n"

static const smc_tuning_owner owner = {{"Acme Phi 7120P", "Acme OpenCL", "1.2.0.82248"}};
static smc_error error;

static sumac_status read_bytes(const char *bytes, size_t size, smc_tuning_file *file)
{
    return smc_tuning_file_read(tap_write_file(tap_scratch_path("a.tuning"), bytes, size), owner,
                                file, &error);
}

static bool says(const smc_tuned *tuned, const char *expected)
{
    smc_text text = {0};
    smc_tuned_print(tuned, &text);
    const bool is_same = strcmp(smc_text_string(&text), expected) == 0;
    smc_text_release(&text);
    return is_same;
}

static bool prints_as_written(const smc_tuning_file *file, size_t rule)
{
    smc_text text = {0};
    smc_tuning_file_merge(file, owner, &file->rules[rule], &text);
    const bool is_same = strcmp(smc_text_string(&text), file->text) == 0;
    smc_text_release(&text);
    return is_same;
}

static void test_sample(const smc_tuning_file *sample)
{
    tap_ok(sample->count == 5 &&
               says(&sample->rules[0].tuned, " state=full tile-size=256 lanes=8") &&
               says(&sample->rules[1].tuned, " state=compact group-size=64 local-bytes=16384") &&
               says(&sample->rules[2].tuned, "") && says(&sample->rules[3].tuned, " shape=gpu") &&
               says(&sample->rules[4].tuned, " shape=auto state=auto lanes=1"),
           "the sample of version 1 gives its options");
    const smc_tuning_key *const key = &sample->rules[3].key;
    tap_ok(key->values[SMC_KEY_STRATEGY] == SMC_ATOMIC &&
               key->values[SMC_KEY_TYPE] == SUMAC_CELL_TRI6 && !key->is_set[SMC_KEY_CELLS] &&
               prints_as_written(sample, 0) && prints_as_written(sample, 1) &&
               prints_as_written(sample, 2),
           "and its conditions");
}

/* Reads the sample after `start`, with each `old` in it replaced. */
static void test_variant(const smc_tuning_file *sample, const char *start, char old,
                         const char *new, const char *description)
{
    smc_text text = {0};
    smc_tuning_file file;
    smc_text_add(&text, "%s", start);
    for (const char *at = sample->text; *at; at++)
        smc_text_add(&text, "%s", *at == old ? new : (const char[]){*at, '\0'});
    bool is_same =
        read_bytes(text.characters, text.length, &file) == SUMAC_OK && file.count == sample->count;
    for (size_t r = 0; is_same && r < file.count; r++)
        is_same = smc_tuning_keys_are_equal(&file.rules[r].key, &sample->rules[r].key) &&
                  memcmp(file.rules[r].tuned.values, sample->rules[r].tuned.values,
                         sizeof file.rules[r].tuned.values) == 0;
    tap_ok(is_same, "%s", description);
    smc_tuning_file_release(&file);
    smc_text_release(&text);
}

static void test_variants(const smc_tuning_file *sample)
{
    test_variant(sample, "\xEF\xBB\xBF", '\n', "\r\n", "a byte order mark and CR LF");
    test_variant(sample, "", '\n', "\r", "CR alone");
    test_variant(sample, "\n# mine\n ", '\n', " \t\n\n  ", "blank lines, and blanks at both ends");
    test_variant(sample, "", ' ', " \t ", "tabs");
    test_variant(sample, "", '=', " = ", "blanks around the sign");
    test_variant(sample, "", '=', " =", "a blank before it");
    test_variant(sample, "", '\n', " # caf\xC3\xA9\n", "a comment on every line");
}

static void test_mistakes(void)
{
    static const struct {
        const char *text;
        sumac_status status;
        const char *message;
    } cases[] = {
        {"", SUMAC_ERROR_INPUT, ":1: the tuning file is empty"},
        {"$MeshFormat\n4.1 0 8\n", SUMAC_ERROR_INPUT, ":1: this is no tuning file"},
        {"sumac-tuning\n", SUMAC_ERROR_INPUT, ":1: this is no tuning file"},
        {"sumac-tuning 1.0\n", SUMAC_ERROR_INPUT, ":1: the version must be a whole number"},
        {"sumac-tuning 1 for use\n", SUMAC_ERROR_INPUT, ":1: unexpected 'for'"},
        {"sumac-tuning 2\n{ new }\n", SUMAC_ERROR_UNSUPPORTED, ":1: the format has version 2"},
        {START "device Acme Phi\n", SUMAC_ERROR_UNSUPPORTED,
         ":2: the file is for the device 'Acme Phi', not 'Acme Phi 7120P'"},
        {START "platform Other\n", SUMAC_ERROR_UNSUPPORTED, ":2: the file is for the platform"},
        {START "\r\ndriver 1.3\n", SUMAC_ERROR_UNSUPPORTED, ":3: the file is for the driver '1.3'"},
        {START "lanes=4\n", SUMAC_ERROR_INPUT, ":2: unknown keyword 'lanes=4'"},
        {START "for use\nfor type=tet4", SUMAC_ERROR_INPUT, ":3: the line ends before the word"},
        {START "for colour=red use\n", SUMAC_ERROR_INPUT, ":2: unknown condition 'colour'"},
        {START "for type=tet5 use\n", SUMAC_ERROR_INPUT, ":2: type must be a type of cell"},
        {START "for cells=0 use\n", SUMAC_ERROR_INPUT, ":2: cells must be a whole number"},
        {START "for cells=1,000 use\n", SUMAC_ERROR_INPUT, "not '1,000'"},
        {START "for use lanes\n", SUMAC_ERROR_INPUT, ":2: expected NAME=VALUE, not 'lanes'"},
        {START "for use lanes=\n", SUMAC_ERROR_INPUT, ":2: lanes has no value"},
        {START "for use lanes=3\n", SUMAC_ERROR_INPUT, ":2: lanes must be 1, 2"},
        {START "for use tile-size=-1\n", SUMAC_ERROR_INPUT, ":2: tile-size must be a whole"},
        {START "for use tile-size=18446744073709551617\n", SUMAC_ERROR_INPUT, ":2: tile-size must"},
        {START "for use precision=single\n", SUMAC_ERROR_INPUT, ":2: unknown tunable option"},
        {START "for use strategy=atomic\n", SUMAC_ERROR_INPUT, ":2: unknown tunable option"},
        {START "for use \033[2J\n", SUMAC_ERROR_INPUT, ":2: the byte 0x1b"},
    };
    smc_tuning_file file;
    for (size_t c = 0; c < SMC_LENGTH(cases); c++) {
        const sumac_status status = read_bytes(cases[c].text, strlen(cases[c].text), &file);
        tap_fails(status, cases[c].status, smc_error_message(&error), cases[c].message,
                  "refused: %s", cases[c].message);
    }
    static const char wide[] = "\xFF\xFEs\0u\0m\0", padded[] = START "for use\n\0\0\0";
    sumac_status status = read_bytes(wide, sizeof wide - 1, &file);
    tap_fails(status, SUMAC_ERROR_INPUT, smc_error_message(&error), "not UTF-8", "UTF-16 is named");
    status = read_bytes(padded, sizeof padded - 1, &file);
    tap_fails(status, SUMAC_ERROR_INPUT, smc_error_message(&error), ":3: the byte 0x00",
              "zeros at the end are damage");
}

static bool reads_or_names_line(const char *bytes, size_t size)
{
    smc_tuning_file file;
    const bool is_read = read_bytes(bytes, size, &file) == SUMAC_OK;
    const bool is_fine =
        is_read || (file.count == 0 && strstr(smc_error_message(&error), ".tuning:"));
    smc_tuning_file_release(&file);
    return is_fine;
}

static void test_damage(char *text)
{
    const size_t size = strlen(text);
    bool is_fine = true;
    for (size_t k = 0; k < size; k++) {
        const char kept = text[k];
        is_fine &= reads_or_names_line(text, k);
        text[k] = "\0= #\n\xFF"[k % 6];
        is_fine &= reads_or_names_line(text, size);
        text[k] = kept;
    }
    tap_ok(is_fine, "cut or spoilt at any byte, it reads or gives a line and no rules");
}

static void test_merging(const smc_tuning_rule *rule)
{
    static const char old[] = "\xEF\xBB\xBFsumac-tuning 1\r\nfor use lanes=2 # mine";
    smc_tuning_file file, merged;
    smc_text text = {0};
    tap_require(read_bytes(old, strlen(old), &file), NULL);
    smc_tuning_file_merge(&file, owner, rule, &text);
    tap_ok(read_bytes(text.characters, text.length, &merged) == SUMAC_OK && merged.count == 2 &&
               smc_starts_with(merged.text, old) && strstr(merged.text, "lanes=8\r\n"),
           "a new rule follows the old text, even with no line's end there");
    smc_text_release(&text);
    smc_tuning_file_release(&file);
    smc_tuning_file_release(&merged);

    const smc_tuning_owner odd = {{"Card #2\n\tfor use", "", "\033 7"}};
    smc_tuning_file_merge(&file, odd, rule, &text);
    const char *const path = tap_write_file(tap_scratch_path("odd"), text.characters, text.length);
    tap_ok(smc_tuning_file_read(path, odd, &merged, &error) == SUMAC_OK && merged.count == 1,
           "a driver's names stay names");
    smc_text_release(&text);
    smc_tuning_file_release(&merged);
}

int main(void)
{
    smc_tuning_file sample;
    const char *const path = tap_source_path("tests/tuning/version-1.tuning");
    if (!tap_ok(smc_tuning_file_read(path, owner, &sample, &error) == SUMAC_OK,
                "version 1 reads")) {
        tap_note("%s", smc_error_message(&error));
        return tap_done();
    }
    test_sample(&sample);
    test_variants(&sample);
    test_mistakes();
    test_damage(sample.text);
    test_merging(&sample.rules[0]);
    smc_tuning_file_release(&sample);
    smc_error_release(&error);
    return tap_done();
}
