/* What the "kind" of a list says, and which kinds and versions are refused. */
#pragma once

#include "io/objects/decode.h"

/* What a list says of items that name no kind: a stw_kind, or one of these. */
typedef int stw_item_kind;

enum {
    STW_ITEMS_UNUSED = STW_KIND_COUNT, /* of a kind that we skip */
    STW_ITEMS_NAME_THEIR_KIND,         /* as in a `List`, and outside any */
    STW_ITEMS_NOT_YET_TOLD             /* the list's kind may come after them */
};

/* `without_kind` is the answer for a list that names none. */
stw_item_kind stw_kind_of_items(stw_value list, stw_item_kind without_kind);

/* For a PodGroup, or a list of them, that names no API group. */
_Noreturn void stw_reject_ambiguous(stw_value object);

/* Refuses any version of stowage's own group but v1. */
void stw_check_our_version(stw_value api_version);

/* Call it before skipping a kind that is not read, which could hide a typing mistake. */
void stw_refuse_misspelt_kind(stw_value kind, stw_text api_version);
