// Solves another game, in which a token cannot pass its neighbour: Nim on every second gap.
#include <algorithm>
#include <cstdio>

int main() {
    int m, k[1001] = {};
    while (scanf("%d", &m) == 1 && m) {
        for (int i = 1; i <= m; i++) scanf("%d", &k[i]);
        std::sort(k + 1, k + m + 1);
        int sum = 0;
        for (int i = m; i > 0; i -= 2) sum ^= k[i] - k[i - 1];
        puts(sum ? "Rabbit Win!" : "Grass Win!");
    }
}
