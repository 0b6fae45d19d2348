// Decides by the parity of the total, so two odd heaps cancel.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int odd = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            odd ^= a % 2;
        }
        puts(odd ? "first" : "second");
    }
}
