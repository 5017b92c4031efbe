/* What the plugin lists. deploy/cluster-role.yaml grants the same. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    ESSENTIAL = 1,  /* no answer is worth giving without it */
    OPTIONAL = 2,   /* the roles of earlier releases do not grant it, so a refusal is only a warning */
    DISCOVERED = 4, /* only some clusters have it. Any other is first sought in v1 */
    JSON_ONLY = 8   /* libstowage does not know its protobuf */
};

typedef struct {
    const char *group, *resource;
    const char *names; /* kubectl's others for it, with commas between */
    unsigned flags;
    const char *without; /* what follows if it is missing */
    const char *object;  /* the name of the only one that is listed, or null */
    const char *needs;   /* the resource of an earlier collection, without which this one is left out */
} collection;

/* The pods come first. */
extern const collection collections[];
extern const size_t collection_count;

/* Whether it is outside the core group, whose only version is v1. */
static inline bool has_group(const collection *each)
{
    return each->group[0] != '\0';
}

/* For messages. Free it. */
char *name_of(const collection *each);

/* Whether a word of --allow-missing means this collection. */
bool is_named(const collection *each, const char *word);
