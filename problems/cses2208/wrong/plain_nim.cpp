// Plays Nim, though a move may touch several heaps.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            sum ^= a;
        }
        puts(sum ? "first" : "second");
    }
}
