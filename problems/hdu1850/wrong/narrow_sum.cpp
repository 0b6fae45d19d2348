// Keeps the xor in 16 bits.
#include <cstdio>

int main() {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m) {
        unsigned short sum = 0;
        for (int i = 0; i < m; i++) {
            scanf("%d", &a[i]);
            sum ^= a[i];
        }
        int moves = 0;
        for (int i = 0; i < m; i++) moves += (a[i] ^ sum) < a[i];
        printf("%d\n", moves);
    }
}
