#include "api/commands.h"
#include "io/write/groups_yaml.h"
#include "planners/answers/questions.h"

bool stw_groups_command(stw_request *request)
{
    stw_prepare(request);

    stw_group_list *list = stw_make_group_list(request->arena, request->state, &request->policy);

    stw_conclude(request, &list->warnings);
    stw_write_groups(request->output, list);
    return true;
}
