// Buffered integer input in C++98. Output goes through <cstdio>, which buffers it.
#ifndef FASTIO_H
#define FASTIO_H

#include <cstddef>
#include <cstdio>
#include <vector>

inline int read_byte() {
    static unsigned char buffer[1 << 14];
    static std::size_t start = 0, end = 0;
    if (start == end) {
        start = 0;
        end = std::fread(buffer, 1, sizeof buffer, stdin);
        if (end == 0) return EOF;
    }
    return buffer[start++];
}

// Reads the next integer, skipping whatever comes before it. False at the end of the input.
inline bool try_read_int(int& result) {
    int byte = read_byte();
    bool negative = false;
    for (; byte < '0' || byte > '9'; byte = read_byte()) {
        if (byte == EOF) return false;
        negative = byte == '-';
    }
    // Built up below zero, where the least int fits too.
    int value = 0;
    for (; byte >= '0' && byte <= '9'; byte = read_byte()) value = value * 10 - (byte - '0');
    result = negative ? value : -value;
    return true;
}

// The end of the input reads as 0, so it stands in for a missing sentinel.
inline int read_int() {
    int value = 0;
    try_read_int(value);
    return value;
}

inline std::vector<int> read_ints(int count) {
    std::vector<int> values(count);
    for (int i = 0; i < count; ++i) values[i] = read_int();
    return values;
}

#endif
