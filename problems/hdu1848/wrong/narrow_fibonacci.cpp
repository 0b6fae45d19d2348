// Keeps the Fibonacci numbers in 8 bits.
#include <cstdio>

unsigned char fib[15] = {1, 2};
int sg[1001];

int main() {
    for (int j = 2; j < 15; j++) fib[j] = fib[j - 1] + fib[j - 2];
    for (int x = 1; x <= 1000; x++) {
        bool seen[17] = {};
        for (int j = 0; j < 15; j++)
            if (fib[j] <= x) seen[sg[x - fib[j]]] = true;
        while (seen[sg[x]]) sg[x]++;
    }
    int m, n, p;
    while (scanf("%d %d %d", &m, &n, &p) == 3 && m) puts(sg[m] ^ sg[n] ^ sg[p] ? "Fibo" : "Nacci");
}
