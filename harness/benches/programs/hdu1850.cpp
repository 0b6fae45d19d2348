// The usual contest reader: a getchar over a buffer that fread fills.
#include <cstdio>

static char buffer[1 << 16], *at = buffer, *end = buffer;

static inline int next_byte() {
    if (at == end) end = (at = buffer) + fread(buffer, 1, sizeof buffer, stdin);
    return at == end ? EOF : *at++;
}

static inline int next_number() {
    int byte = next_byte(), number = 0;
    while (byte != EOF && byte < '0') byte = next_byte();
    for (; byte >= '0'; byte = next_byte()) number = number * 10 + (byte - '0');
    return number;
}

int main() {
    int piles[100];
    while (int count = next_number()) {
        int sum = 0, moves = 0;
        for (int i = 0; i < count; i++) sum ^= piles[i] = next_number();
        for (int i = 0; i < count; i++) moves += (piles[i] ^ sum) < piles[i];
        printf("%d\n", moves);
    }
}
