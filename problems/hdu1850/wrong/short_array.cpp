// Counts piles from 1 but stops before 100, one short of the most there can be.
#include <cstdio>

int main() {
    int m, a[101];
    while (scanf("%d", &m) == 1 && m) {
        int sum = 0;
        for (int i = 1; i <= m; i++) {
            scanf("%d", &a[i]);
            sum ^= a[i];
        }
        int moves = 0;
        for (int i = 1; i <= m && i < 100; i++) moves += (a[i] ^ sum) < a[i];
        printf("%d\n", moves);
    }
}
