// Never clears the values seen from one pile before it finds the mex of the next.
#include <cstdio>

int fib[16] = {1, 2}, sg[1001];
bool seen[1002];

int main() {
    for (int j = 2; j < 16; j++) fib[j] = fib[j - 1] + fib[j - 2];
    for (int x = 1; x <= 1000; x++) {
        for (int j = 0; fib[j] <= x; j++) seen[sg[x - fib[j]]] = true;
        while (seen[sg[x]]) sg[x]++;
    }
    int m, n, p;
    while (scanf("%d %d %d", &m, &n, &p) == 3 && m) puts(sg[m] ^ sg[n] ^ sg[p] ? "Fibo" : "Nacci");
}
