// Plays ordinary Nim, and so misses the case in which every pile is 1.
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
        puts(sum != 0 ? "John" : "Brother");
    }
}
