// Plays Nim on stairs 1, 3, 5, ..., as if balls could leave the bottom stair.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            if (i % 2 == 1) sum ^= a;
        }
        puts(sum ? "first" : "second");
    }
}
