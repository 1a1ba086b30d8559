#include "common/base/grouped.h"

#include <inttypes.h>
#include <stdio.h>

sp_number_text sp_grouped(int64_t number) {
    char digits[21];
    int count = snprintf(digits, sizeof digits, "%" PRId64, number);
    sp_number_text grouped = {{0}};
    for (int i = 0, size = 0; i < count; i++) {
        if (i > (number < 0) && (count - i) % 3 == 0) grouped.text[size++] = ',';
        grouped.text[size++] = digits[i];
    }
    return grouped;
}
