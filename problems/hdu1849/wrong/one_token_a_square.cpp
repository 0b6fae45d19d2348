// Records only which squares are taken, though a square may hold several tokens.
#include <cstdio>

int main() {
    int m, k;
    while (scanf("%d", &m) == 1 && m) {
        bool taken[1001] = {};
        int sum = 0;
        while (m--) {
            scanf("%d", &k);
            if (!taken[k]) sum ^= k;
            taken[k] = true;
        }
        puts(sum ? "Rabbit Win!" : "Grass Win!");
    }
}
