/* A form's description, for a person to read. */
#include "form/describe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const domains[SMC_DOMAINS] = {"cells", "boundary", "interior facets"};

/* Up to its first comment or line end. */
static void add_formula(smc_text *text, const smc_formula *formula)
{
    int length = 0;
    while (length < formula->span.length && !strchr("#\r\n", formula->span.text[length]))
        length++;
    while (strchr(" \t", formula->span.text[length - 1]))
        length--;
    smc_text_add(text, "%.*s%s\n", length, formula->span.text,
                 length < formula->span.length ? " ..." : "");
}

static void add_declaration(smc_text *text, const char *word, const smc_declaration *declared,
                            uint32_t dimension)
{
    smc_text_add(text, "%s %s : %s", word, declared->name, smc_rank_name(declared->rank));
    if (declared->rank > 0)
        smc_text_add(text, " %" PRIu32, smc_declared_shape(declared, dimension).rows);
}

static void add_fields(smc_text *text, const sumac_form *form, uint32_t dimension)
{
    if (form->order >= 0)
        smc_text_add(text, "order P, by default %" PRId32 "\n", form->order);
    else
        smc_text_add(text, "order P, by default the mesh's\n");
    for (const smc_field *field = form->fields; field < form->fields + form->field_count; field++) {
        add_declaration(text, "field", &field->declared, dimension);
        smc_text_add(text, ", %scontinuous, order ", field->is_discontinuous ? "dis" : "");
        if (field->has_own_order)
            smc_text_add(text, "%" PRId32 "\n", field->order);
        else if (field->order != 0)
            smc_text_add(text, "P %c %d\n", field->order < 0 ? '-' : '+', abs(field->order));
        else
            smc_text_add(text, "P\n");
    }
}

static void add_parameters(smc_text *text, const sumac_form *form, uint32_t dimension)
{
    for (uint32_t i = 0; i < form->parameter_count; i++) {
        const smc_declaration *const parameter = &form->parameters[i];
        if (parameter->indicated_group)
            continue;
        add_declaration(text, parameter->is_history ? "history" : "param", parameter, dimension);
        smc_text_add(text, "%s", parameter->has_default ? " = " : ", required\n");
        if (parameter->has_default)
            add_formula(text, &form->syntax->symbols[parameter->symbol].formula);
    }
}

static void add_integrals(smc_text *text, const smc_syntax *syntax)
{
    static const char *const kinds[] = {"residual", "energy", "functional "};
    for (uint32_t i = 0; i < syntax->integral_count; i++) {
        const smc_integral *const integral = &syntax->integrals[i];
        smc_text_add(text, "%s%s over the %s", kinds[integral->kind], integral->name,
                     domains[integral->domain]);
        if (integral->has_group)
            smc_text_add(text, " on %s", syntax->symbols[integral->group].group);
        if (smc_is_stated(&integral->degree))
            smc_text_add(text, ", degree %.*s", integral->degree.span.length,
                         integral->degree.span.text);
        smc_text_add(text, ", %s: ",
                     smc_name_line(integral->place, (smc_place){.script = &syntax->script}).text);
        add_formula(text, &integral->formula);
    }
}

static void add_block(smc_text *text, const smc_description *description, uint32_t row,
                      uint32_t column)
{
    const smc_block_facts facts = description->blocks[row][column];
    const char *const test = description->form->fields[row].declared.name;
    const char *const trial = description->form->fields[column].declared.name;
    if (!facts.present)
        smc_text_add(text, "  (%s, %s) is zero\n", test, trial);
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        if (!(facts.present >> domain & 1))
            continue;
        smc_text_add(text, "  (%s, %s) over the %s: %slinear, %s", test, trial, domains[domain],
                     facts.nonlinear >> domain & 1 ? "non" : "",
                     facts.unsymmetric >> domain & 1 ? "not " : "");
        if (row == column)
            smc_text_add(text, "symmetric\n");
        else
            smc_text_add(text, "the transpose of (%s, %s)\n", trial, test);
    }
}

static void add_inputs(smc_text *text, const smc_syntax *syntax, const smc_result *result,
                       const char *word, const char *heading)
{
    size_t count = 0;
    for (size_t k = 0; k < result->use_count; k++) {
        const smc_symbol *const symbol = &syntax->symbols[result->uses[k].symbol];
        if (strcmp(smc_symbol_word(symbol), word) == 0)
            smc_text_add(text, "%s%s", count++ > 0 ? ", " : heading, smc_symbol_label(symbol));
    }
    if (count > 0)
        smc_text_add(text, "\n");
}

static void add_result(smc_text *text, const smc_syntax *syntax, const smc_result *result)
{
    smc_text_add(text, "\n%s", smc_result_word(result->kind));
    if (result->name)
        smc_text_add(text, " %s, %s", result->name, smc_name_shape(result->shape).text);
    smc_text_add(text, ": %" PRIu32 " operation%s\n", result->operations,
                 result->operations == 1 ? "" : "s");
    add_inputs(text, syntax, result, "field", "  fields: ");
    add_inputs(text, syntax, result, "parameter", "  parameters: ");
    add_inputs(text, syntax, result, "history", "  histories: ");
    add_inputs(text, syntax, result, "group", "  groups: ");
    for (size_t k = 0; k < result->use_count; k++) {
        const smc_symbol *const symbol = &syntax->symbols[result->uses[k].symbol];
        const bool is_function = symbol->kind == SMC_SYMBOL_FUNCTION;
        if (is_function || symbol->kind == SMC_SYMBOL_DEFINITION || result->uses[k].operations > 0)
            smc_text_add(text, "%8" PRIu32 "  %s%s, %s\n", result->uses[k].operations,
                         smc_symbol_label(symbol), is_function ? "()" : "",
                         smc_name_line(symbol->place, (smc_place){.script = &syntax->script}).text);
    }
    if (result->own_operations > 0)
        smc_text_add(text, "%8" PRIu32 "  (unnamed)\n", result->own_operations);
}

void smc_write_listing(const smc_description *description, smc_text *text)
{
    const sumac_form *const form = description->form;
    smc_text_add(text, "%s, in %" PRIu32 "D%s\n", form->name, description->frame.dimension,
                 form->is_axisymmetric ? ", axisymmetric" : "");
    add_fields(text, form, description->frame.dimension);
    add_parameters(text, form, description->frame.dimension);
    add_integrals(text, form->syntax);
    smc_text_add(text, "\nblocks of the Jacobian, by (test, trial) field\n");
    for (uint32_t row = 0; row < form->field_count; row++)
        for (uint32_t column = 0; column < form->field_count; column++)
            add_block(text, description, row, column);
    for (size_t k = 0; k < description->result_count; k++)
        add_result(text, form->syntax, &description->results[k]);
}
