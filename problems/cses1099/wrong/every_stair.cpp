// Plays Nim on every stair above the bottom one.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int sum = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            if (i > 1) sum ^= a;
        }
        puts(sum ? "first" : "second");
    }
}
