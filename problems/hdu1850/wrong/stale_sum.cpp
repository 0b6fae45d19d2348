// Never clears the xor between cases.
#include <cstdio>

int main() {
    int m, sum = 0, a[100];
    while (scanf("%d", &m) == 1 && m) {
        for (int i = 0; i < m; i++) {
            scanf("%d", &a[i]);
            sum ^= a[i];
        }
        int moves = 0;
        for (int i = 0; i < m; i++) moves += (a[i] ^ sum) < a[i];
        printf("%d\n", moves);
    }
}
