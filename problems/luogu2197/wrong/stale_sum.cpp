// Never clears the xor between cases.
#include <cstdio>

int main() {
    int t, n, a, sum = 0;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            sum ^= a;
        }
        puts(sum ? "Yes" : "No");
    }
}
