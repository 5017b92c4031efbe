#include "io/packed/pack.h"
#include "api/commands.h"

static void put_bytes(void *output, const void *bytes, size_t size)
{
    stw_put(output, bytes, size);
}

bool stw_pack_command(stw_request *request)
{
    stw_pack(request->state, put_bytes, request->output);
    return true;
}
