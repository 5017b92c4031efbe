/* Node groups as YAML that reads back as the same objects. Warnings become comments. */
#pragma once

#include "io/write/output.h"
#include "planners/documents/group_list.h"

void stw_write_groups(stw_output *output, const stw_group_list *list);
