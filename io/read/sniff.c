#include "io/read/sniff.h"

#include "io/packed/schema.h"
#include "io/syntax/json_text.h"
#include "io/syntax/msgpack_scan.h"
#include "io/syntax/parser.h"
#include "io/syntax/protobuf_scan.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What `kubectl cluster-info dump` writes beside its lists. */
#define START_OF_LOGS "==== START logs"
#define END_OF_LOGS "==== END logs"
#define CLOSING_LINE "Cluster info dumped to "

/* The size of the first line with its end; 0 if more of it may come. */
static size_t line_size(const stw_window *window)
{
    for (size_t at = 0; at < window->text.size; at++)
        if (window->text.bytes[at] == '\n' || window->text.bytes[at] == '\r')
            return at + 1;
    return stw_window_is_last(window) ? window->text.size : 0;
}

static void drop(stw_window *window, size_t size)
{
    stw_window_drop(window, size, stw_count_lines((stw_text){window->text.bytes, size}));
}

static bool holds(stw_text text, const char *part)
{
    while (text.size && !stw_text_starts(text, part))
        text = stw_text_from(text, 1);
    return text.size > 0;
}

/* Keeps the indentation of the line that follows, since YAML needs it. */
static void drop_blank_lines(stw_window *window)
{
    size_t size = stw_json_space(window->text);

    while (size && window->text.bytes[size - 1] != '\n' && window->text.bytes[size - 1] != '\r')
        size--;
    drop(window, size);
}

static stw_finding sniff_msgpack(const stw_window *window)
{
    stw_text text = window->text;

    if (stw_msgpack_token(text.bytes).type == STW_TOKEN_MAP)
        return STW_FOUND_MSGPACK;
    if (stw_text_starts(stw_text_from(text, 1), "\xae" STW_PACKED_NAME))
        return STW_FOUND_PACKED;

    bool is_clear = text.size > sizeof STW_PACKED_NAME || stw_window_is_last(window) || stw_msgpack_scan(text, 1);

    return is_clear ? STW_FOUND_MSGPACK : STW_FOUND_NOTHING;
}

/* A bracket also starts YAML's flow style, whose keys are seldom quoted. */
static stw_finding sniff_bracket(stw_sniffer *sniffer, stw_window *window, size_t indentation)
{
    stw_text rest = stw_text_from(window->text, indentation + 1);

    rest = stw_text_from(rest, stw_json_space(rest));
    if (!rest.size && !stw_window_is_last(window))
        return STW_FOUND_NOTHING;
    if (!sniffer->has_seen_json && rest.size && !strchr("\"{}[]", rest.bytes[0]))
        return STW_FOUND_YAML;
    sniffer->has_seen_json = true;
    stw_window_drop(window, indentation, 0);
    return STW_FOUND_JSON;
}

static bool is_tar(stw_text text)
{
    const size_t magic_at = 257;

    return text.size > magic_at && stw_text_starts(stw_text_from(text, magic_at), "ustar") && !text.bytes[magic_at - 1];
}

static void refuse_other_formats(const stw_window *window, stw_text line)
{
    static const struct {
        const char *start, *cause;
    } formats[] = {
        {"NAME ", "this is kubectl's table; add -o json to the kubectl command"},
        {"NAMESPACE ", "this is kubectl's table; add -o json to the kubectl command"},
        {"Name:  ", "this is the output of kubectl describe; use kubectl get with -o json"},
        {"\x28\xb5\x2f\xfd", "this is compressed with zstd; pipe it through zstd -dc"},
        {"\xfd"
         "7zXZ",
         "this is compressed with xz; pipe it through xz -dc"},
        {"BZh", "this is compressed with bzip2; pipe it through bzip2 -dc"},
        {"PK\x03\x04", "this is a zip archive; unpack it and name the folder"},
    };
    static const char *const complaints[] = {
        "Error from server", "error: ", "No resources found", "Warning: ", "The connection to the server",
        "Unable to connect"};
    const char *name = window->source->name;

    for (size_t index = 0; index < STW_COUNT_OF(formats); index++)
        if (stw_text_starts(line, formats[index].start))
            stw_fail_at(name, STW_YAML_SYNTAX, window->line, "%s", formats[index].cause);
    if (is_tar(window->text))
        stw_fail("%s: this is a tar archive; unpack it with tar -xf, and name the folder", name);
    line.size -= line.bytes[line.size - 1] == '\n' || line.bytes[line.size - 1] == '\r';
    for (size_t index = 0; index < STW_COUNT_OF(complaints); index++)
        if (stw_text_starts(line, complaints[index]))
            stw_fail_at(name, STW_YAML_SYNTAX, window->line, "this is a message from kubectl, not an object: %s",
                        stw_excerpt_of(line, 240).text);
    if (!stw_is_clean_text(line) && (window->offset || !stw_is_clean_text((stw_text){line.bytes, 1})))
        stw_fail_at(name, STW_MSGPACK_SYNTAX, window->offset,
                    "this is not JSON, YAML or a msgpack map, nor Kubernetes' protobuf");
}

stw_finding stw_sniff(stw_sniffer *sniffer, stw_window *window)
{
    for (;;) {
        drop_blank_lines(window);

        size_t indentation = stw_json_space(window->text);
        stw_text text = stw_text_from(window->text, indentation);

        if (!text.size) {
            drop(window, stw_window_is_last(window) ? indentation : 0);
            return STW_FOUND_NOTHING;
        }
        if (!sniffer->in_logs) {
            stw_token_type type = stw_msgpack_token(window->text.bytes).type;

            if (text.bytes[0] == '{' || text.bytes[0] == '[')
                return sniff_bracket(sniffer, window, indentation);
            if (type == STW_TOKEN_MAP || type == STW_TOKEN_LIST)
                return sniff_msgpack(window);
            if (stw_starts_envelope(window->text) || stw_starts_frame(window->text))
                return STW_FOUND_PROTOBUF;
            if (!text.bytes[0] && text.size < STW_PROTOBUF_SIGNATURE && !stw_window_is_last(window))
                return STW_FOUND_NOTHING;
        }
        if (stw_text_starts(window->text, BYTE_ORDER_MARK)) {
            drop(window, strlen(BYTE_ORDER_MARK));
            continue;
        }

        stw_text line = {window->text.bytes, line_size(window)};

        if (!line.size)
            return STW_FOUND_NOTHING;
        if (sniffer->in_logs || stw_text_starts(line, START_OF_LOGS)) {
            sniffer->in_logs = !holds(line, END_OF_LOGS);
        } else if (stw_text_starts(line, CLOSING_LINE)) {
            if (!window->offset)
                stw_fail("%s: kubectl wrote this dump to a folder; name the folder", window->source->name);
        } else if (text.bytes[0] != '#') {
            refuse_other_formats(window, line);
            return STW_FOUND_YAML;
        }
        drop(window, line.size);
    }
}

size_t stw_size_before_prose(stw_text text, size_t most)
{
    for (size_t at = 0; at < most;) {
        const char *end = memchr(text.bytes + at, '\n', most - at);

        if (!end)
            break;
        at = (size_t)(end - text.bytes) + 1;
        if (stw_text_starts(stw_text_from(text, at), START_OF_LOGS) ||
            stw_text_starts(stw_text_from(text, at), CLOSING_LINE))
            return at;
    }
    return 0;
}
