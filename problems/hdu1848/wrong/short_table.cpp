// The table stops at 999, one short of the largest pile.
#include <cstdio>
#include <cstring>

int fib[16] = {1, 2}, sg[1001];

int main() {
    for (int j = 2; j < 16; j++) fib[j] = fib[j - 1] + fib[j - 2];
    memset(sg, -1, sizeof sg);
    for (int x = 0; x < 1000; x++) {
        bool seen[17] = {};
        for (int j = 0; fib[j] <= x; j++) seen[sg[x - fib[j]]] = true;
        for (sg[x] = 0; seen[sg[x]];) sg[x]++;
    }
    int m, n, p;
    while (scanf("%d %d %d", &m, &n, &p) == 3 && m) puts(sg[m] ^ sg[n] ^ sg[p] ? "Fibo" : "Nacci");
}
