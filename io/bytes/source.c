#include "io/bytes/source.h"

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <unistd.h>

enum {
    LAYER_SIZE = 64 << 10,
    SIGNATURE_SIZE = 2,
    LONG_SIGNATURE_SIZE = 5
};

typedef size_t reader(stw_source *source, char *into, size_t room);

static size_t read_descriptor(stw_source *source, char *into, size_t room)
{
    while (!source->is_final) {
        ssize_t size = read(source->descriptor, into, room);

        if (size > 0)
            return (size_t)size;
        if (size == 0)
            source->is_final = true;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            stw_fail("%s: %s", source->name, strerror(errno));
    }
    return 0;
}

static size_t read_given(stw_source *source, char *into, size_t room)
{
    size_t size = STW_MIN(room, source->given.size);

    if (size) {
        memcpy(into, source->given.bytes, size);
        source->given = stw_text_from(source->given, size);
    }
    return size;
}

static size_t read_raw(stw_source *source, char *into, size_t room)
{
    size_t size = source->descriptor >= 0 ? read_descriptor(source, into, room) : read_given(source, into, room);

    source->untold += size;
    if (source->on_progress && source->untold && pthread_equal(pthread_self(), source->progress_thread)) {
        source->on_progress(source->progress_context, source->untold);
        source->untold = 0;
    }
    return size;
}

/* Whether the layer has this many bytes, after asking the one below. */
static bool hold(stw_source *source, stw_layer *layer, reader *below, size_t wanted)
{
    if (!layer->bytes)
        layer->bytes = stw_allocate(source->arena, LAYER_SIZE, 1);
    for (size_t added = 1; added && layer->end - layer->start < wanted; layer->end += added) {
        memmove(layer->bytes, layer->bytes + layer->start, layer->end - layer->start);
        layer->end -= layer->start;
        layer->start = 0;
        added = below(source, (char *)layer->bytes + layer->end, LAYER_SIZE - layer->end);
    }
    return layer->end - layer->start >= wanted;
}

static size_t pass_on(stw_source *source, stw_layer *layer, reader *below, char *into, size_t room)
{
    size_t size = STW_MIN(room, layer->end - layer->start);

    if (!size)
        return below(source, into, room);
    memcpy(into, layer->bytes + layer->start, size);
    layer->start += size;
    return size;
}

static void *allocate_for_zlib(void *arena, unsigned count, unsigned size)
{
    return stw_allocate_or_null(arena, (size_t)count * size);
}

static void leave_to_arena(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

static void begin_gzip_member(stw_source *source)
{
    const int gzip_only = 16 + MAX_WBITS;
    z_stream *zlib = &source->zlib;

    zlib->zalloc = allocate_for_zlib;
    zlib->zfree = leave_to_arena;
    zlib->opaque = source->arena;
    if ((zlib->state ? inflateReset(zlib) : inflateInit2(zlib, gzip_only)) != Z_OK)
        stw_fail_out_of_memory();
    source->compression.encoding = STW_GZIP;
}

/* Returns false if it needs bytes that have not come. */
static bool inflate_some(stw_source *source)
{
    stw_layer *layer = &source->compression;
    z_stream *zlib = &source->zlib;

    hold(source, layer, read_raw, 1);
    zlib->next_in = layer->bytes + layer->start;
    zlib->avail_in = (unsigned)(layer->end - layer->start);

    int status = inflate(zlib, Z_NO_FLUSH);

    layer->start = layer->end - zlib->avail_in;
    if (status == Z_MEM_ERROR)
        stw_fail_out_of_memory();
    if (status == Z_BUF_ERROR && source->is_final)
        stw_fail("%s: the gzip stream is cut short", source->name);
    if (status == Z_STREAM_END)
        layer->encoding = STW_UNDECIDED;
    else if (status != Z_OK && status != Z_BUF_ERROR)
        stw_fail("%s: the gzip stream is damaged: %s", source->name, zlib->msg ? zlib->msg : "unknown cause");
    return status != Z_BUF_ERROR;
}

static size_t read_uncompressed(stw_source *source, char *into, size_t room)
{
    stw_layer *layer = &source->compression;
    z_stream *zlib = &source->zlib;

    zlib->next_out = (unsigned char *)into;
    zlib->avail_out = (unsigned)STW_MIN(room, INT32_MAX);
    while (zlib->next_out == (unsigned char *)into) {
        if (layer->encoding == STW_UNDECIDED) {
            bool has_signature = hold(source, layer, read_raw, SIGNATURE_SIZE);

            if (has_signature && memcmp(layer->bytes + layer->start, "\x1f\x8b", SIGNATURE_SIZE) == 0)
                begin_gzip_member(source);
            else if (has_signature || source->is_final)
                layer->encoding = STW_AS_IS;
            else
                break;
        }
        if (layer->encoding == STW_AS_IS)
            return pass_on(source, layer, read_raw, into, room);
        if (!inflate_some(source))
            break;
    }
    return (size_t)((char *)zlib->next_out - into);
}

static uint32_t unit_at(const stw_layer *layer, size_t offset)
{
    const unsigned char *bytes = layer->bytes + layer->start + offset;

    return layer->encoding == STW_UTF16_BIG ? bytes[0] * 256U + bytes[1] : bytes[1] * 256U + bytes[0];
}

static size_t put_utf8(char *into, uint32_t code)
{
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;

    for (size_t index = size - 1; index; index--, code >>= 6)
        into[index] = (char)(0x80 | (code & 0x3f));
    into[0] = (char)(size == 1 ? code : 0xff00U >> size | code);
    return size;
}

/* Not iconv, which a static program cannot load. A lone surrogate comes out as bytes that are not UTF-8. */
static size_t read_utf16(stw_source *source, char *into, size_t room)
{
    stw_layer *layer = &source->text;
    size_t size = 0;

    while (size + STW_LEAST_READ <= room && hold(source, layer, read_uncompressed, 2)) {
        uint32_t code = unit_at(layer, 0);

        if (code >> 10 == 0xd800 >> 10) {
            if (!hold(source, layer, read_uncompressed, 4))
                break;
            if (unit_at(layer, 2) >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(layer, 2) & 0x3ff));
                layer->start += 2;
            }
        }
        layer->start += 2;
        size += put_utf8(into + size, code);
    }
    if (!size && source->is_final && layer->start < layer->end)
        stw_fail("%s: the UTF-16 text is cut short", source->name);
    return size;
}

/* By a byte order mark, or by the zero half of a first ASCII character. A frame of a protobuf watch starts with a zero
 * too, but its fifth byte is 10, which would begin a character of Gurmukhi or Gujarati. */
static stw_source_encoding text_encoding(const unsigned char *first, size_t size)
{
    if (size >= LONG_SIGNATURE_SIZE && !first[0] && first[4] == 10)
        return STW_AS_IS;
    if ((first[0] == 0xff && first[1] == 0xfe) || (first[0] && first[0] < 0x80 && !first[1]))
        return STW_UTF16_LITTLE;
    if ((first[0] == 0xfe && first[1] == 0xff) || (first[1] && first[1] < 0x80 && !first[0]))
        return STW_UTF16_BIG;
    return STW_AS_IS;
}

size_t stw_source_read(stw_source *source, char *into, size_t room)
{
    stw_layer *layer = &source->text;

    if (layer->encoding == STW_UNDECIDED) {
        bool has_signature = hold(source, layer, read_uncompressed, SIGNATURE_SIZE);
        bool is_clear = has_signature &&
                        (layer->bytes[layer->start] || hold(source, layer, read_uncompressed, LONG_SIGNATURE_SIZE));

        if (!is_clear && !source->is_final)
            return 0;
        layer->encoding =
            has_signature ? text_encoding(layer->bytes + layer->start, layer->end - layer->start) : STW_AS_IS;
    }
    if (layer->encoding == STW_AS_IS)
        return pass_on(source, layer, read_uncompressed, into, room);
    return read_utf16(source, into, room);
}
