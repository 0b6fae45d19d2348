// Counts taking nothing as a move, which shows when the xor is already 0.
#include <cstdio>

int main() {
    int m, a[100];
    while (scanf("%d", &m) == 1 && m) {
        int sum = 0;
        for (int i = 0; i < m; i++) {
            scanf("%d", &a[i]);
            sum ^= a[i];
        }
        int moves = 0;
        for (int i = 0; i < m; i++) moves += (a[i] ^ sum) <= a[i];
        printf("%d\n", moves);
    }
}
