// Keeps the remainder in 8 bits.
#include <cstdio>

int main() {
    int c, n, m;
    scanf("%d", &c);
    while (c--) {
        scanf("%d %d", &n, &m);
        unsigned char rest = n % (m + 1);
        puts(rest ? "first" : "second");
    }
}
