/* Families of affinity terms. A term such as "any tenant but mine" takes nearly every pod, and each tenant has one of
 * its own, so a counter for each would have every pod counted in all of them. Such terms are one base, "any tenant",
 * less the few pods that each exempts, and their counts are a difference. */
#pragma once

#include "kernel/snapshot/builder.h"

typedef struct {
    const stw_affinity_term *base;    /* the term itself, if it is of no family; else interned */
    const stw_requirement *exemption; /* what the base lacks, a NotIn or a DoesNotExist; null if it is of none */
    bool is_of_namespaces;            /* that is in the term's namespace selector */
} stw_split_term;

/* Notes a term for each family that it could be of. Each distinct term is noted once, and all before any is split. */
void stw_note_kin(stw_builder *builder, const stw_affinity_term *term);

/* Splits a term for the largest of those families. */
stw_split_term stw_split(stw_builder *builder, const stw_affinity_term *term);

/* The term of the pods that an incoming pod's split term does not take, though its base does. Null if it takes all. */
const stw_affinity_term *stw_exempted_by(stw_builder *builder, stw_split_term split);

/* The holders of a family's terms are grouped by exemption: a label, or a key, of pods or of namespaces. Each is one
 * word, to be the topic of a memo. `topic` keeps apart those of different callers. */
typedef STW_LIST(uintptr_t) stw_exemptions;

/* Those that a split term makes, each once. */
stw_exemptions stw_exemptions_in(stw_builder *builder, uintptr_t topic, stw_split_term split);

/* Those that would exempt the class from a family's base. No term makes two of them. */
stw_exemptions stw_exemptions_for(stw_builder *builder, uintptr_t topic, const stw_affinity_term *base,
                                  const stw_class *class);
