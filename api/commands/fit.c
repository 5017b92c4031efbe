#include "api/commands.h"
#include "io/write/fit_document.h"
#include "planners/answers.h"

bool stw_fit_command(stw_request *request)
{
    stw_prepare(request);

    stw_fit *fit = stw_make_fit(request->arena, request->state, &request->policy);
    stw_document *document = stw_data_document(request);

    stw_conclude(request, &fit->warnings);
    if (!document)
        stw_fail("use -o json or -o msgpack");
    stw_write_fit(document, fit);
    return true;
}
