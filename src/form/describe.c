/* Checks a form without a mesh, and describes it. */
#include "form/describe.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

/* Of nodes visited while differentiating. sumac_form(3) states it. */
enum { MAX_STEPS = 2000000000 };

/* The order that the form states, or else the lowest at which its fields exist. */
static uint32_t usual_order(const sumac_form *form)
{
    int32_t order = 1;
    for (const smc_field *field = form->fields; field < form->fields + form->field_count; field++)
        if (!field->has_own_order)
            order = SMC_MAX(order, (field->is_discontinuous ? 0 : 1) - field->order);
    return (uint32_t)(form->order >= 0 ? form->order : order);
}

int32_t sumac_form_dimension(const sumac_form *form)
{
    if (!form)
        return 0;
    const uint32_t stated = form->is_axisymmetric ? 2 : form->syntax->dimension.value;
    return stated != 0 ? (int32_t)stated : 3;
}

static sumac_status choose_frame(const sumac_form *form, int32_t dimension, smc_frame *frame)
{
    if (dimension < 0 || dimension > 3)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_ARGUMENT,
                        "the dimension must be 1, 2, 3 or 0 for the default, not %" PRId32,
                        dimension);
    *frame = (smc_frame){.dimension =
                             (uint32_t)(dimension != 0 ? dimension : sumac_form_dimension(form)),
                         .order = usual_order(form)};
    return SUMAC_OK;
}

/* Checks the defaults too. Parameters stand as functions, so that their gradients count. */
static sumac_status lower(const sumac_form *form, smc_frame frame, smc_expansion *expansion)
{
    sumac_status status = SUMAC_OK;
    smc_value *values = NULL;
    SMC_TRY(smc_graph_create(&expansion->graph, &form->context->error));
    SMC_TRY(SMC_NEW(&form->context->error, values, form->parameter_count));
    for (uint32_t p = 0; p < form->parameter_count; p++) {
        if (form->parameters[p].has_default)
            SMC_TRY(smc_form_lower_default(form, p, frame.dimension, expansion->graph, &values[p]));
        for (uint32_t k = 0; k < smc_declared_size(&form->parameters[p], frame.dimension); k++)
            values[p].components[k] = smc_leaf_of(expansion->graph, SMC_LEAF_NODAL,
                                                  (p * SMC_MAX_COMPONENTS + k) * SMC_SLOTS);
    }
    status = smc_form_lower(form, frame, values, expansion->graph, &expansion->form);
done:
    free(values);
    return status;
}

/* Each statement takes a pass over the graph for each slot of the fields, and each result one. */
static sumac_status check_size(const sumac_form *form, const smc_expansion *expansion)
{
    const smc_lowered_form *const own = &expansion->form;
    const uint64_t columns = (uint64_t)own->components * SMC_SLOTS * (own->highest_rate + 1);
    const uint64_t passes = own->integrand_count * columns + own->output_count +
                            own->functional_count + own->update_count;
    if (passes * ((uint64_t)expansion->graph->count + form->syntax->symbol_count) <= MAX_STEPS)
        return SUMAC_OK;
    return SMC_FAIL(&form->context->error, SUMAC_ERROR_UNSUPPORTED,
                    "%s: the form is correct, but would take more than %d steps to describe",
                    form->name, MAX_STEPS);
}

static sumac_status expand(const sumac_form *form, smc_frame frame, smc_expansion *expansion)
{
    static const uint32_t any_orders[SMC_MAX_FIELDS] = {0};
    SMC_CHECK(lower(form, frame, expansion));
    SMC_CHECK(check_size(form, expansion));
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++) {
        const smc_rule_choices one_rule = {
            .domain = domain, .orders = any_orders, .degree = 0, .has_state = true};
        SMC_CHECK(smc_rule_terms_create(expansion->graph, &expansion->form, &one_rule,
                                        &expansion->jacobians[domain], &form->context->error));
    }
    return SUMAC_OK;
}

static void release_expansion(smc_expansion *expansion)
{
    for (smc_domain domain = SMC_CELLS; domain < SMC_DOMAINS; domain++)
        smc_rule_terms_release(&expansion->jacobians[domain]);
    smc_lowered_form_release(&expansion->form);
    smc_graph_destroy(expansion->graph);
}

sumac_status sumac_form_check(const sumac_form *form, int32_t dimension)
{
    smc_frame frame;
    smc_expansion expansion = {0};
    if (!form)
        return SUMAC_ERROR_ARGUMENT;
    SMC_CHECK(choose_frame(form, dimension, &frame));
    const sumac_status status = lower(form, frame, &expansion);
    release_expansion(&expansion);
    return status;
}

static sumac_status study(smc_description *description)
{
    smc_frame tagging = description->frame;
    tagging.tags_names = true;
    SMC_CHECK(expand(description->form, description->frame, &description->plain));
    SMC_CHECK(expand(description->form, tagging, &description->tagged));
    SMC_CHECK(smc_describe_blocks(description));
    return smc_describe_results(description);
}

static bool has_title(const smc_result *result, const char *title)
{
    const char *const word = smc_result_word(result->kind);
    if (!smc_starts_with(title, word))
        return false;
    const char *const rest = title + strlen(word);
    return result->name ? *rest == ' ' && strcmp(rest + 1, result->name) == 0 : !*rest;
}

static sumac_status find_result(const smc_description *description, const char *title,
                                const smc_result **found)
{
    const smc_result *const all = description->results;
    size_t namesakes = 0;
    for (const smc_result *own = all; own < all + description->result_count; own++) {
        const bool is_namesake = own->name && strcmp(own->name, title) == 0;
        namesakes += is_namesake;
        if (is_namesake || has_title(own, title))
            *found = own;
        if (has_title(own, title))
            return SUMAC_OK;
    }
    if (namesakes == 1)
        return SUMAC_OK;
    smc_text titles = {0};
    for (const smc_result *own = all; own < all + description->result_count; own++)
        if (namesakes == 0 || (own->name && strcmp(own->name, title) == 0))
            smc_text_add(&titles, "%s'%s%s%s'", titles.length > 0 ? ", " : "",
                         smc_result_word(own->kind), own->name ? " " : "",
                         own->name ? own->name : "");
    smc_error_set(description->error, "%s: %s result is called '%s'; choose from %s",
                  description->form->name, namesakes > 0 ? "more than one" : "no", title,
                  smc_text_string(&titles));
    smc_text_release(&titles);
    return SUMAC_ERROR_INPUT;
}

typedef enum view { LISTING, JSON, DOT } view;

static sumac_status describe(sumac_form *form, int32_t dimension, view wanted, const char *title,
                             const char *function, const char **text)
{
    if (text)
        *text = NULL;
    if (!form)
        return SUMAC_ERROR_ARGUMENT;
    if (!text)
        return SMC_FAIL(&form->context->error, SUMAC_ERROR_ARGUMENT, "%s: text is NULL", function);
    sumac_status status = SUMAC_OK;
    smc_description description = {.form = form, .error = &form->context->error};
    const smc_result *only = NULL;
    SMC_TRY(choose_frame(form, dimension, &description.frame));
    SMC_TRY(study(&description));
    if (title)
        SMC_TRY(find_result(&description, title, &only));
    smc_text_release(&form->description);
    if (wanted == LISTING)
        smc_write_listing(&description, &form->description);
    else if (wanted == JSON)
        smc_write_json(&description, &form->description);
    else
        SMC_TRY(smc_write_dot(&description, only, &form->description));
    SMC_TRY(smc_text_status(&form->description, description.error));
    *text = smc_text_string(&form->description);
done:
    for (size_t k = 0; k < description.result_count; k++)
        free(description.results[k].uses);
    free(description.results);
    release_expansion(&description.plain);
    release_expansion(&description.tagged);
    return status;
}

sumac_status sumac_form_describe(sumac_form *form, int32_t dimension, const char **text)
{
    return describe(form, dimension, LISTING, NULL, __func__, text);
}

sumac_status sumac_form_describe_json(sumac_form *form, int32_t dimension, const char **text)
{
    return describe(form, dimension, JSON, NULL, __func__, text);
}

sumac_status sumac_form_draw(sumac_form *form, int32_t dimension, const char *result,
                             const char **text)
{
    return describe(form, dimension, DOT, result, __func__, text);
}
