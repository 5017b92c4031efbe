#include "io/bytes/utf8.h"

#include <stdint.h>

size_t stw_utf8_length(const char *text, size_t size)
{
    static const uint32_t least_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return 1;

    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7fU >> length);

    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > size)
        return 0;
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[index] & 0x3fU);
    }
    return code < least_of_length[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : length;
}
