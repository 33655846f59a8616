/* A form's description as one JSON object on one line. sumac_form(3) lists its keys. */
#include "form/describe.h"

#include <inttypes.h>
#include <string.h>

static const char *const domains[SMC_DOMAINS] = {"cells", "boundary", "interior"};

/* `key` is NULL for the outermost object and inside an array. */
static void begin_value(smc_text *text, const char *key)
{
    if (text->length > 0 && !strchr("[{", text->characters[text->length - 1]))
        smc_text_add(text, ", ");
    if (key)
        smc_text_add(text, "\"%s\": ", key);
}

static void add_literal(smc_text *text, const char *key, const char *literal)
{
    begin_value(text, key);
    smc_text_add(text, "%s", literal);
}

static void add_truth(smc_text *text, const char *key, bool value)
{
    add_literal(text, key, value ? "true" : "false");
}

static void add_number(smc_text *text, const char *key, int64_t value)
{
    begin_value(text, key);
    smc_text_add(text, "%" PRId64, value);
}

/* A byte that is not UTF-8 becomes U+FFFD, the replacement character. */
static void add_bytes(smc_text *text, const char *key, const char *start, size_t size)
{
    add_literal(text, key, "\"");
    for (const char *at = start; at < start + size;) {
        const size_t length = smc_character_length(at);
        const unsigned char byte = (unsigned char)*at;
        if (length == 0 || byte < ' ' || byte == '"' || byte == '\\')
            smc_text_add(text, "\\u%04x", length == 0 ? 0xfffdU : byte);
        else
            smc_text_add(text, "%.*s", (int)length, at);
        at += length > 0 ? length : 1;
    }
    smc_text_add(text, "\"");
}

static void add_string(smc_text *text, const char *key, const char *string)
{
    if (string)
        add_bytes(text, key, string, strlen(string));
    else
        add_literal(text, key, "null");
}

static void add_formula(smc_text *text, const char *key, const smc_formula *formula)
{
    if (smc_is_stated(formula))
        add_bytes(text, key, formula->span.text, (size_t)formula->span.length);
    else
        add_literal(text, key, "null");
}

static void add_shape(smc_text *text, smc_tensor_shape shape)
{
    add_literal(text, "shape", "[");
    for (uint32_t k = 0; k < shape.rank; k++)
        add_number(text, NULL, k == 0 ? shape.rows : shape.columns);
    smc_text_add(text, "]");
}

static void add_place(smc_text *text, smc_place place)
{
    add_string(text, "file", place.script->file);
    add_number(text, "line", place.line);
}

static void add_fields(smc_text *text, const sumac_form *form, uint32_t dimension)
{
    add_literal(text, "fields", "[");
    for (const smc_field *field = form->fields; field < form->fields + form->field_count; field++) {
        add_literal(text, NULL, "{");
        add_string(text, "name", field->declared.name);
        add_shape(text, smc_declared_shape(&field->declared, dimension));
        add_truth(text, "continuous", !field->is_discontinuous);
        add_number(text, "order", field->order);
        add_truth(text, "relative_order", !field->has_own_order);
        smc_text_add(text, "}");
    }
    smc_text_add(text, "]");
}

static void add_parameters(smc_text *text, const sumac_form *form, uint32_t dimension,
                           bool are_histories)
{
    add_literal(text, are_histories ? "histories" : "parameters", "[");
    for (uint32_t p = 0; p < form->parameter_count; p++) {
        const smc_declaration *const declared = &form->parameters[p];
        if (declared->indicated_group || declared->is_history != are_histories)
            continue;
        add_literal(text, NULL, "{");
        add_string(text, "name", declared->name);
        add_shape(text, smc_declared_shape(declared, dimension));
        add_formula(text, "default", &form->syntax->symbols[declared->symbol].formula);
        smc_text_add(text, "}");
    }
    smc_text_add(text, "]");
}

static void add_integrals(smc_text *text, const smc_syntax *syntax)
{
    static const char *const kinds[] = {"residual", "energy", "functional"};
    add_literal(text, "integrals", "[");
    for (uint32_t k = 0; k < syntax->integral_count; k++) {
        const smc_integral *const own = &syntax->integrals[k];
        add_literal(text, NULL, "{");
        add_string(text, "kind", kinds[own->kind]);
        add_string(text, "name", own->kind == SMC_FUNCTIONAL ? own->name : NULL);
        add_string(text, "domain", domains[own->domain]);
        add_string(text, "group", own->has_group ? syntax->symbols[own->group].group : NULL);
        add_formula(text, "degree", &own->degree);
        add_formula(text, "formula", &own->formula);
        add_place(text, own->place);
        smc_text_add(text, "}");
    }
    smc_text_add(text, "]");
}

static void add_block(smc_text *text, const smc_description *description, uint32_t row,
                      uint32_t column)
{
    const smc_block_facts facts = description->blocks[row][column];
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        if (!(facts.present >> domain & 1))
            continue;
        add_literal(text, NULL, "{");
        add_string(text, "test", description->form->fields[row].declared.name);
        add_string(text, "trial", description->form->fields[column].declared.name);
        add_string(text, "domain", domains[domain]);
        add_truth(text, "linear", !(facts.nonlinear >> domain & 1));
        add_truth(text, "symmetric", !(facts.unsymmetric >> domain & 1));
        smc_text_add(text, "}");
    }
}

static void add_result(smc_text *text, const smc_syntax *syntax, const smc_result *result)
{
    add_literal(text, NULL, "{");
    add_string(text, "kind", smc_result_word(result->kind));
    add_string(text, "name", result->name);
    if (result->name)
        add_shape(text, result->shape);
    else
        add_literal(text, "shape", "null");
    add_number(text, "operations", result->operations);
    add_number(text, "unnamed_operations", result->own_operations);
    add_literal(text, "uses", "[");
    for (size_t k = 0; k < result->use_count; k++) {
        const smc_symbol *const symbol = &syntax->symbols[result->uses[k].symbol];
        add_literal(text, NULL, "{");
        add_string(text, "kind", smc_symbol_word(symbol));
        add_string(text, "name", smc_symbol_label(symbol));
        add_number(text, "operations", result->uses[k].operations);
        add_place(text, symbol->place);
        smc_text_add(text, "}");
    }
    smc_text_add(text, "]}");
}

void smc_write_json(const smc_description *description, smc_text *text)
{
    const sumac_form *const form = description->form;
    const uint32_t dimension = description->frame.dimension;
    add_literal(text, NULL, "{");
    add_string(text, "name", form->name);
    add_number(text, "dimension", dimension);
    add_truth(text, "axisymmetric", form->is_axisymmetric);
    if (form->order >= 0)
        add_number(text, "order", form->order);
    else
        add_literal(text, "order", "null");
    add_number(text, "time_order", description->plain.form.highest_rate);
    add_fields(text, form, dimension);
    add_parameters(text, form, dimension, false);
    add_parameters(text, form, dimension, true);
    add_integrals(text, form->syntax);
    add_literal(text, "blocks", "[");
    for (uint32_t row = 0; row < form->field_count; row++)
        for (uint32_t column = 0; column < form->field_count; column++)
            add_block(text, description, row, column);
    smc_text_add(text, "]");
    add_literal(text, "results", "[");
    for (size_t k = 0; k < description->result_count; k++)
        add_result(text, form->syntax, &description->results[k]);
    smc_text_add(text, "]}\n");
}
