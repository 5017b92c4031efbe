#include "kernel/snapshot/families.h"

#include "kernel/state/matching.h"

static const char family_size; /* the topic of a memo */

static bool exempts(const stw_requirement *requirement)
{
    return requirement->operation == STW_NOT_IN || requirement->operation == STW_DOES_NOT_EXIST;
}

/* A namespace that a term lists is taken whatever its namespace selector says, so that one exempts nothing for sure. */
static const stw_requirement *selector_of(const stw_affinity_term *term, bool of_namespaces)
{
    if (!of_namespaces)
        return term->selector;
    return term->namespaces ? NULL : term->namespace_selector;
}

/* The term with one of its selectors changed: less one requirement, plus another. Either may be null. */
static const stw_affinity_term *amended(stw_builder *builder, stw_affinity_term term, bool of_namespaces,
                                        const stw_requirement *dropped, const stw_requirement *added)
{
    const stw_requirement **selector = of_namespaces ? &term.namespace_selector : &term.selector;
    stw_requirement *kept = STW_NEW(builder->arena, stw_requirement, STW_LENGTH(*selector) + 1);
    size_t count = 0;

    STW_EACH_OF (requirement, *selector)
        if (requirement != dropped)
            kept[count++] = *requirement;
    if (added)
        kept[count++] = *added;
    *selector = stw_intern(builder->state->interner, kept, count * sizeof *kept);
    return stw_intern(builder->state->interner, &term, sizeof term);
}

void stw_note_kin(stw_builder *builder, const stw_affinity_term *term)
{
    for (int of_namespaces = 0; of_namespaces < 2; of_namespaces++)
        STW_EACH_OF (requirement, selector_of(term, of_namespaces))
            if (exempts(requirement))
                STW_MEMO(builder, &family_size, amended(builder, *term, of_namespaces, requirement, NULL))->number++;
}

stw_split_term stw_split(stw_builder *builder, const stw_affinity_term *term)
{
    stw_split_term best = {.base = term};
    size_t largest = 1;

    for (int of_namespaces = 0; of_namespaces < 2; of_namespaces++) {
        STW_EACH_OF (requirement, selector_of(term, of_namespaces)) {
            if (!exempts(requirement))
                continue;

            const stw_affinity_term *base = amended(builder, *term, of_namespaces, requirement, NULL);
            size_t size = STW_MAP_GET(&builder->memos, &family_size, base).number;

            if (size > largest) {
                largest = size;
                best = (stw_split_term){base, requirement, of_namespaces};
            }
        }
    }
    return best;
}

const stw_affinity_term *stw_exempted_by(stw_builder *builder, stw_split_term split)
{
    /* An incoming pod's namespace selector takes every namespace if it takes one with no labels. */
    if (!split.exemption || (split.is_of_namespaces && stw_selects(split.base->namespace_selector, NULL)))
        return NULL;

    stw_requirement opposite = *split.exemption;

    opposite.operation = opposite.operation == STW_NOT_IN ? STW_IN : STW_EXISTS;
    return amended(builder, *split.base, split.is_of_namespaces, NULL, &opposite);
}

/* A null value stands for any. */
static uintptr_t exemption_of(stw_builder *builder, uintptr_t topic, const stw_affinity_term *base, bool of_namespaces,
                              stw_label label)
{
    uintptr_t selector = STW_TOKEN(builder, topic, of_namespaces ? &base->namespace_selector : &base->selector);

    return STW_TOKEN(builder, STW_TOKEN(builder, selector, label.key), label.value);
}

static bool is_first_of_its_value(const stw_str *values, const stw_str *value)
{
    while (*values != *value)
        values++;
    return values == value;
}

stw_exemptions stw_exemptions_in(stw_builder *builder, uintptr_t topic, stw_split_term split)
{
    stw_exemptions made = {0};
    stw_str key = split.exemption ? split.exemption->key : NULL;

    if (split.exemption && split.exemption->operation == STW_DOES_NOT_EXIST)
        STW_PUSH(builder->arena, made,
                 exemption_of(builder, topic, split.base, split.is_of_namespaces, (stw_label){key, NULL}));
    else if (split.exemption)
        STW_EACH_OF (value, split.exemption->values)
            if (is_first_of_its_value(split.exemption->values, value))
                STW_PUSH(builder->arena, made,
                         exemption_of(builder, topic, split.base, split.is_of_namespaces, (stw_label){key, *value}));
    return made;
}

stw_exemptions stw_exemptions_for(stw_builder *builder, uintptr_t topic, const stw_affinity_term *base,
                                  const stw_class *class)
{
    stw_exemptions fitting = {0};

    for (int of_namespaces = 0; of_namespaces < (base->namespace_selector ? 2 : 1); of_namespaces++) {
        const stw_label *labels =
            of_namespaces ? stw_namespace_labels(builder, class->shape->namespace_name) : class->labels;

        STW_EACH_OF (label, labels) {
            STW_PUSH(builder->arena, fitting, exemption_of(builder, topic, base, of_namespaces, *label));
            STW_PUSH(builder->arena, fitting,
                     exemption_of(builder, topic, base, of_namespaces, (stw_label){label->key, NULL}));
        }
    }
    return fitting;
}
