// Decides by the parity of the total, as if each move took one stone.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        int total = 0;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            total += a;
        }
        puts(total % 2 ? "Yes" : "No");
    }
}
