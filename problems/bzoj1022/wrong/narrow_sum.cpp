// Keeps the xor in 8 bits.
#include <cstdio>

int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        unsigned char sum = 0;
        bool big = false;
        scanf("%d", &n);
        for (int i = 1; i <= n; i++) {
            scanf("%d", &a);
            sum ^= a;
            if (a > 1) big = true;
        }
        puts((sum != 0) == big ? "John" : "Brother");
    }
}
