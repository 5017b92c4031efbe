/* The emitter's msgpack back end. */
#include <msgpack.h>
#include <stdlib.h>

#include "io/bytes/utf8.h"
#include "io/write/emitter.h"

static int put_bytes(void *output, const char *bytes, size_t size)
{
    stw_put(output, bytes, size);
    return 0;
}

#define PACKER(emitter) (&(msgpack_packer){.data = (emitter)->output, .callback = put_bytes})

static void open_container(stw_emitter *emitter, stw_container container, size_t count)
{
    if (container == STW_MAP)
        msgpack_pack_map(PACKER(emitter), count);
    else
        msgpack_pack_array(PACKER(emitter), count);
}

static void close_container(stw_emitter *emitter, stw_container container)
{
    (void)emitter;
    (void)container;
}

/* How many bytes at the start are well-formed UTF-8. */
static size_t valid_prefix(const char *text, size_t size)
{
    size_t length = 0;

    for (size_t step = 1; step && length < size; length += step)
        step = (unsigned char)text[length] < 0x80 ? 1 : stw_utf8_length(text + length, size - length);
    return length;
}

static void put_mended_string(stw_emitter *emitter, const char *text, size_t size)
{
    size_t strays = 0;

    for (size_t done = 0; (done += valid_prefix(text + done, size - done)) < size; done++)
        strays++;
    msgpack_pack_str(PACKER(emitter), size - strays + strays * strlen(STW_REPLACEMENT));
    for (size_t done = 0; done < size; done++) {
        size_t valid = valid_prefix(text + done, size - done);

        stw_put(emitter->output, text + done, valid);
        done += valid;
        if (done < size)
            stw_put_text(emitter->output, STW_REPLACEMENT);
    }
}

static void put_string(stw_emitter *emitter, const char *text, size_t size)
{
    if (valid_prefix(text, size) < size) {
        put_mended_string(emitter, text, size);
        return;
    }
    msgpack_pack_str(PACKER(emitter), size);
    stw_put(emitter->output, text, size);
}

static void put_integer(stw_emitter *emitter, int64_t value)
{
    msgpack_pack_int64(PACKER(emitter), value);
}

static void put_decimal(stw_emitter *emitter, const char *digits)
{
    msgpack_pack_double(PACKER(emitter), strtod(digits, NULL));
}

static void put_boolean(stw_emitter *emitter, bool value)
{
    if (value)
        msgpack_pack_true(PACKER(emitter));
    else
        msgpack_pack_false(PACKER(emitter));
}

static void put_null(stw_emitter *emitter)
{
    msgpack_pack_nil(PACKER(emitter));
}

const stw_encoding stw_msgpack_encoding = {open_container, close_container, put_string,  put_string,
                                           put_integer,    put_decimal,     put_boolean, put_null};
